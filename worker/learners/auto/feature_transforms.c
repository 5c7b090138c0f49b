#include "worker/learners/auto/feature_transforms.h"

#include "common/base/gsl.h"
#include "worker/learners/learner.h"

#include <string.h>

/* Added to the correlations' diagonal, so that no direction is stretched more than 4.5 times. */
static const double whitening_ridge = 0.05;

struct mc_transforms {
    mc_model *constant, *linear; /* which have the same scales */
    mc_examples *plain, *adjusted;
    bool residuals;
    double residual_spread; /* of the adjusted target, in the standardised one's units */
    gsl_matrix *root;       /* the adjusted inputs are its inverse times the plain ones; or NULL */
    double flops;
};

static void take_residuals(mc_transforms *transforms, mc_data train, const mc_kernel *kernel)
{
    mc_scale target = transforms->linear->scale[train.inputs];
    g_autofree double *left = g_new(double, train.rows);
    mc_model_predict(transforms->linear, kernel, train, left);
    for (int row = 0; row < train.rows; row++)
        left[row] = (train.y[row] - left[row]) / target.spread;
    mc_scale scale = mc_scale_of(left, 1, train.rows);
    transforms->residual_spread = scale.constant ? 0 : scale.spread;
    for (int row = 0; row < train.rows; row++)
        mc_examples_row(transforms->adjusted, row)[train.inputs] =
            (float)mc_scale_apply(scale, left[row]);
}

static void take_offsets(mc_transforms *transforms, mc_data train, const mc_kernel *kernel)
{
    size_t outputs = (size_t)mc_model_outputs(transforms->linear);
    g_autofree double *link = g_new(double, outputs *train.rows);
    mc_model_links(transforms->linear, kernel, train, link);
    for (int row = 0; row < train.rows; row++)
        for (size_t k = 0; k < outputs; k++)
            mc_examples_offsets(transforms->adjusted, row)[k] = (float)mc_scale_apply(
                transforms->linear->scale[train.inputs], link[k * train.rows + row]);
}

/* Whitening divides the inputs by the Cholesky factor of their correlations. */
static void whiten(mc_transforms *transforms)
{
    size_t inputs = (size_t)transforms->plain->inputs;
    int rows = transforms->plain->count;
    gsl_matrix *root = transforms->root = gsl_matrix_calloc(inputs, inputs);
    for (int row = 0; row < rows; row++) {
        const float *x = mc_examples_row(transforms->plain, row);
        for (size_t i = 0; i < inputs; i++)
            for (size_t j = 0; j <= i; j++)
                root->data[i * inputs + j] += (double)x[i] * x[j];
    }
    gsl_matrix_scale(root, 1.0 / rows);
    gsl_matrix_add_diagonal(root, whitening_ridge);
    gsl_linalg_cholesky_decomp1(root);
    for (int row = 0; row < rows; row++) {
        float *x = mc_examples_row(transforms->adjusted, row);
        for (size_t i = 0; i < inputs; i++) {
            double rest = x[i];
            for (size_t j = 0; j < i; j++)
                rest -= root->data[i * inputs + j] * x[j];
            x[i] = (float)(rest / root->data[i * inputs + i]);
        }
    }
    transforms->flops += (2.0 * rows + (double)inputs / 3) * (double)(inputs * inputs);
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

/* Classes often separate, so the objectives with a link get a ridge penalty. */
static void fit_linear_part(mc_transforms *transforms, mc_data train, mc_context *context)
{
    mc_learner learner = {mc_objective_has_link(train.objective) ? &mc_learner_ridge
                                                                 : &mc_learner_glm};
    g_autoptr(mc_predictor) predictor = mc_predictor_new();
    learner.type->fit(&learner, train, (mc_key){0}, context, predictor);
    transforms->flops = (double)predictor->fit_flops;
    transforms->linear = mc_model_for(train, MC_STANDARDIZE_BOTH);
    /* The scales of least squares may differ in the last bit from those that networks have. */
    const mc_model *fitted = mc_predictor_model(predictor);
    if (!fitted)
        return;
    size_t outputs = (size_t)mc_model_outputs(fitted);
    memcpy(transforms->linear->intercepts, fitted->intercepts, outputs * sizeof(double));
    memcpy(transforms->linear->slopes, fitted->slopes, outputs * train.inputs * sizeof(double));
}

mc_transforms *mc_transforms_new(mc_data train, bool residuals, bool whitening, mc_context *context)
{
    mc_model *constant = mc_model_for(train, MC_STANDARDIZE_BOTH);
    mc_transforms *transforms = g_new(mc_transforms, 1);
    *transforms = (mc_transforms){.constant = constant,
                                  .plain = mc_model_examples(constant, train),
                                  .adjusted = mc_model_examples(constant, train),
                                  .residuals = residuals,
                                  .residual_spread = 1};
    fit_linear_part(transforms, train, context);
    if (residuals)
        (train.objective.kind == MC_SQUARED ? take_residuals : take_offsets)(transforms, train,
                                                                             context->kernel);
    if (whitening)
        whiten(transforms);
    return transforms;
}

void mc_transforms_free(mc_transforms *transforms)
{
    if (!transforms)
        return;
    mc_model_free(transforms->constant);
    mc_model_free(transforms->linear);
    mc_examples_free(transforms->plain);
    mc_examples_free(transforms->adjusted);
    gsl_matrix_free(transforms->root);
    g_free(transforms);
}

const mc_examples *mc_transforms_examples(const mc_transforms *transforms, bool adjusted)
{
    return adjusted ? transforms->adjusted : transforms->plain;
}

double mc_transforms_flops(const mc_transforms *transforms)
{
    return transforms->flops;
}

static double spread_of(const mc_transforms *transforms, const mc_training_job *job)
{
    return job->examples == transforms->adjusted ? transforms->residual_spread : 1;
}

double mc_transforms_error(const mc_transforms *transforms, const mc_training_job *job)
{
    double spread =
        spread_of(transforms, job) * transforms->linear->scale[transforms->linear->inputs].spread;
    return job->loss * spread * (transforms->linear->objective.kind == MC_SQUARED ? spread : 1);
}

mc_model *mc_transforms_combine(const mc_transforms *transforms, mc_training_job *jobs, int count,
                                mc_blend blend)
{
    const mc_model *linear = transforms->linear;
    int inputs = linear->inputs, sound = 0;
    mc_model *model = mc_model_new(inputs, linear->objective,
                                   g_memdup2(linear->scale, (inputs + 1) * sizeof(mc_scale)));
    for (int k = 0; k < count; k++)
        sound += jobs[k].status == MC_OK;
    double linear_share = sound ? blend.confidence * (1 - blend.network_share) : 1;
    for (int k = 0; k < count; k++) {
        mc_training_job *job = &jobs[k];
        if (job->status != MC_OK)
            continue;
        bool adjusted = job->examples == transforms->adjusted;
        double share = blend.confidence * blend.network_share / sound;
        if (adjusted && transforms->root)
            unwhiten(transforms->root, job->network);
        linear_share += adjusted && transforms->residuals ? share : 0;
        mc_model_add(model, g_steal_pointer(&job->network), share * spread_of(transforms, job));
    }
    for (int i = 0; i < inputs * mc_model_outputs(model); i++)
        model->slopes[i] = linear_share * linear->slopes[i];
    for (int k = 0; k < mc_model_outputs(model); k++)
        model->intercepts[k] = linear_share * linear->intercepts[k] +
                               (1 - linear_share) * transforms->constant->intercepts[k];
    return model;
}
