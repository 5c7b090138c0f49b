#include "worker/recipe/views.h"

#include "common/base/gsl.h"
#include "worker/data/least_squares.h"

/* Added to the correlations' diagonal, so that no direction is stretched more than 4.5 times. */
static const double whitening_ridge = 0.05;

struct mc_views {
    mc_model *linear;
    mc_examples *plain, *assisted;
    bool residuals;
    double residual_spread; /* of the assisted target, in the standardised one's units */
    gsl_matrix *root;       /* the assisted inputs are its inverse times the plain ones; or NULL */
    double flops;
};

static void take_residuals(mc_views *views, mc_data train)
{
    mc_scale target = views->linear->scale[train.inputs];
    g_autofree double *left = g_new(double, train.rows);
    mc_model_predict(views->linear, NULL, train, left);
    for (int row = 0; row < train.rows; row++)
        left[row] = (train.y[row] - left[row]) / target.spread;
    mc_scale scale = mc_scale_of(left, 1, train.rows);
    views->residual_spread = scale.constant ? 0 : scale.spread;
    for (int row = 0; row < train.rows; row++)
        mc_examples_row(views->assisted, row)[train.inputs] =
            (float)mc_scale_apply(scale, left[row]);
}

/* By Cholesky's root of the correlations. */
static void whiten(mc_views *views)
{
    size_t inputs = (size_t)views->plain->inputs;
    int rows = views->plain->count;
    gsl_matrix *root = views->root = gsl_matrix_calloc(inputs, inputs);
    for (int row = 0; row < rows; row++) {
        const float *x = mc_examples_row(views->plain, row);
        for (size_t i = 0; i < inputs; i++)
            for (size_t j = 0; j <= i; j++)
                root->data[i * inputs + j] += (double)x[i] * x[j];
    }
    gsl_matrix_scale(root, 1.0 / rows);
    gsl_matrix_add_diagonal(root, whitening_ridge);
    gsl_linalg_cholesky_decomp1(root);
    for (int row = 0; row < rows; row++) {
        float *x = mc_examples_row(views->assisted, row);
        for (size_t i = 0; i < inputs; i++) {
            double rest = x[i];
            for (size_t j = 0; j < i; j++)
                rest -= root->data[i * inputs + j] * x[j];
            x[i] = (float)(rest / root->data[i * inputs + i]);
        }
    }
    views->flops += (2.0 * rows + (double)inputs / 3) * (double)(inputs * inputs);
}

/* Makes the first layer take the plain inputs. */
static void unwhiten(const gsl_matrix *root, mc_network *network)
{
    int inputs = network->layer[0].inputs;
    for (int unit = 0; unit < network->layer[0].units; unit++)
        for (int i = inputs - 1; i >= 0; i--) {
            double rest = *mc_network_weight(network, 0, unit, i);
            for (int j = i + 1; j < inputs; j++)
                rest -= gsl_matrix_get(root, j, i) * *mc_network_weight(network, 0, unit, j);
            *mc_network_weight(network, 0, unit, i) = (float)(rest / gsl_matrix_get(root, i, i));
        }
}

mc_views *mc_views_new(mc_data train, bool residuals, bool whitening)
{
    mc_model *linear = mc_model_for(train, MC_STANDARDIZE_BOTH);
    mc_least_squares(train, linear->scale, linear->slopes);
    mc_views *views = g_new(mc_views, 1);
    *views = (mc_views){.linear = linear,
                        .plain = mc_standardised_examples(linear->scale, train),
                        .assisted = mc_standardised_examples(linear->scale, train),
                        .residuals = residuals,
                        .residual_spread = 1,
                        .flops = mc_least_squares_flops(train)};
    if (residuals)
        take_residuals(views, train);
    if (whitening)
        whiten(views);
    return views;
}

void mc_views_free(mc_views *views)
{
    if (!views)
        return;
    mc_model_free(views->linear);
    mc_examples_free(views->plain);
    mc_examples_free(views->assisted);
    gsl_matrix_free(views->root);
    g_free(views);
}

const mc_examples *mc_views_examples(const mc_views *views, bool assisted)
{
    return assisted ? views->assisted : views->plain;
}

double mc_views_flops(const mc_views *views)
{
    return views->flops;
}

static double spread_of(const mc_views *views, const mc_trainee *trainee)
{
    return trainee->examples == views->assisted ? views->residual_spread : 1;
}

double mc_views_error(const mc_views *views, const mc_trainee *trainee)
{
    double spread = spread_of(views, trainee) * views->linear->scale[views->linear->inputs].spread;
    return trainee->mse * spread * spread;
}

mc_model *mc_views_combine(const mc_views *views, mc_trainee *trainees, int count,
                           double network_share)
{
    int inputs = views->linear->inputs, sound = 0;
    mc_model *model =
        mc_model_new(inputs, g_memdup2(views->linear->scale, (inputs + 1) * sizeof(mc_scale)));
    for (int k = 0; k < count; k++)
        sound += trainees[k].status == MC_OK;
    double linear_share = sound ? 1 - network_share : 1;
    for (int k = 0; k < count; k++) {
        mc_trainee *trainee = &trainees[k];
        if (trainee->status != MC_OK)
            continue;
        bool assisted = trainee->examples == views->assisted;
        double share = network_share / sound;
        if (assisted && views->root)
            unwhiten(views->root, trainee->network);
        linear_share += assisted && views->residuals ? share : 0;
        mc_model_add(model, g_steal_pointer(&trainee->network), share * spread_of(views, trainee));
    }
    for (int i = 0; i < inputs; i++)
        model->slopes[i] = linear_share * views->linear->slopes[i];
    return model;
}
