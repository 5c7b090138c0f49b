/* Average marginal effects, and Breiman's (2001) permutation importance. */
#include "common/statistics/loss.h"
#include "worker/explain/explanation.h"
#include "worker/random/order.h"

#include <math.h>
#include <string.h>

/* The rows are summed in a fixed number of blocks, so that the threads change no bit. */
enum { BLOCKS = 32 };

typedef struct {
    const mc_explainer *explainer;
    const mc_model *model;
    mc_context *context;
    size_t outputs, effects;
    double *slope_sums; /* [block][input][output] */
    double loss;        /* before any shuffle */
    mc_effect *effect;  /* [input][output] */
} averaging;

/* A value that was imputed has no slope of its own. */
static void sum_slopes(int block, void *data)
{
    const averaging *a = data;
    mc_data rows = a->explainer->rows;
    mc_fold own = mc_fold_at(rows.rows, BLOCKS, block);
    g_autofree double *gradient = g_new0(double, a->effects);
    double *sum = a->slope_sums + block * a->effects;
    for (size_t row = (size_t)own.first; row < (size_t)own.end && !mc_is_cancelled(a->context);
         row++) {
        mc_model_gradient(a->model, rows.x + row * rows.inputs, gradient);
        for (size_t i = 0; i < a->effects; i++)
            sum[i] +=
                isnan(a->explainer->frame->x[row * rows.inputs + i / a->outputs]) ? 0 : gradient[i];
    }
}

static void average_slopes(const averaging *a, int input)
{
    const mc_frame *frame = a->explainer->frame;
    int known = 0;
    for (size_t row = 0; row < (size_t)frame->rows; row++)
        known += !isnan(frame->x[row * frame->inputs + input]);
    for (size_t i = input * a->outputs; i < (input + 1) * a->outputs; i++) {
        for (size_t block = 0; block < BLOCKS; block++)
            a->effect[i].effect += a->slope_sums[block * a->effects + i];
        a->effect[i].effect = known ? a->effect[i].effect / known : NAN;
    }
}

/* A category is set against the first, and a missing number against the one that fills it in. */
static void contrast(const averaging *a, int column)
{
    const mc_explainer *e = a->explainer;
    int first = e->frame->first_input[column], count = e->frame->first_input[column + 1] - first;
    bool is_number = !e->saved->encoding.column[column].categories;
    g_autofree double *values = g_new0(double, (size_t)count + 1);
    double base[MC_MAX_CLASSES], mean[MC_MAX_CLASSES];
    values[0] = is_number ? e->saved->predictor->fill[first] : 0;
    mc_explainer_mean_at(e, e->rows, column, values, a->context, base);
    for (int i = is_number; i < count && !mc_is_cancelled(a->context); i++) {
        values[i] = 1;
        mc_explainer_mean_at(e, e->rows, column, values, a->context, mean);
        values[i] = 0;
        for (size_t k = 0; k < a->outputs; k++)
            a->effect[(first + i) * a->outputs + k].effect = mean[k] - base[k];
    }
}

static bool is_zero_or_one(const mc_frame *frame, int input)
{
    bool any = false;
    for (size_t row = 0; row < (size_t)frame->rows; row++) {
        double value = frame->x[row * frame->inputs + input];
        if (value != 0 && value != 1 && !isnan(value))
            return false;
        any = any || !isnan(value);
    }
    return any;
}

/* Between 0 and 1 such an input has no data, so its slope would say nothing of its effect. */
static void contrast_zero_and_one(const averaging *a, int column)
{
    const mc_explainer *e = a->explainer;
    double base[MC_MAX_CLASSES], mean[MC_MAX_CLASSES];
    mc_explainer_mean_at(e, e->rows, column, (double[]){0, 0}, a->context, base);
    mc_explainer_mean_at(e, e->rows, column, (double[]){1, 0}, a->context, mean);
    for (size_t k = 0; k < a->outputs; k++)
        a->effect[e->frame->first_input[column] * a->outputs + k].effect = mean[k] - base[k];
}

/* Rows without a target do not count. */
static double mean_loss(const averaging *a, const double *x)
{
    mc_data rows = a->explainer->rows;
    g_autofree double *predicted = g_new0(double, rows.rows * a->outputs);
    mc_model_predict(a->model, a->context->kernel, (mc_data){rows.rows, rows.inputs, x}, predicted);
    mc_predictions predictions = {predicted, (size_t)rows.rows, a->model->objective};
    double sum = 0, known = 0;
    for (int row = 0; row < rows.rows; row++)
        if (!isnan(rows.y[row])) {
            sum +=
                mc_loss_of(mc_objective_loss(a->model->objective), predictions, row, rows.y[row]);
            known++;
        }
    return known ? sum / known : NAN;
}

static double importance(const averaging *a, int column)
{
    const mc_explainer *e = a->explainer;
    size_t rows = (size_t)e->rows.rows, inputs = (size_t)e->rows.inputs;
    const int *first = e->frame->first_input + column;
    g_autofree double *x = g_memdup2(e->rows.x, rows * inputs * sizeof *x);
    mc_key key = mc_key_with_number(mc_key_with_text(mc_key_from_seed(e->seed), "shuffles"),
                                    (uint64_t)column);
    double sum = 0;
    for (int repeat = 0; repeat < e->repeats && !mc_is_cancelled(a->context); repeat++) {
        g_autofree int *order =
            mc_random_order(mc_key_with_number(key, (uint64_t)repeat), (int)rows);
        for (size_t row = 0; row < rows; row++)
            memcpy(x + row * inputs + first[0], e->rows.x + order[row] * inputs + first[0],
                   (first[1] - first[0]) * sizeof *x);
        sum += mean_loss(a, x) - a->loss;
    }
    return sum / e->repeats;
}

static void explain_column(int column, void *data)
{
    const averaging *a = data;
    const mc_explainer *e = a->explainer;
    const mc_frame_column *own = &e->saved->encoding.column[column];
    if (mc_is_cancelled(a->context))
        return;
    if (!own->categories && is_zero_or_one(e->frame, e->frame->first_input[column]))
        contrast_zero_and_one(a, column);
    else if (!own->categories)
        average_slopes(a, e->frame->first_input[column]);
    if (own->categories || own->has_indicator)
        contrast(a, column);
    double growth = e->rows.y ? importance(a, column) : NAN;
    for (size_t i = e->frame->first_input[column] * a->outputs;
         i < e->frame->first_input[column + 1] * a->outputs; i++)
        a->effect[i].importance = growth;
    if (a->context->progress)
        a->context->progress(1.0 / e->saved->encoding.columns, a->context->progress_data);
}

GArray *mc_explain_effects(const mc_explainer *explainer, mc_context *context)
{
    const mc_model *model = mc_predictor_model(explainer->saved->predictor);
    int outputs = mc_model_outputs(model);
    GArray *effects = g_array_new(FALSE, FALSE, sizeof(mc_effect));
    for (int i = 0; i < model->inputs; i++)
        for (int k = 0; k < outputs; k++)
            g_array_append_vals(
                effects,
                &(mc_effect){explainer->frame->name[i], mc_class_of_output(explainer->saved, k)},
                1);
    g_autofree double *slope_sums = g_new0(double, (size_t)BLOCKS * effects->len);
    averaging a = {explainer,
                   model,
                   context,
                   (size_t)outputs,
                   effects->len,
                   slope_sums,
                   .effect = (void *)effects->data};
    a.loss = explainer->rows.y ? mean_loss(&a, explainer->rows.x) : NAN;
    mc_parallel_for(context->threads, BLOCKS, sum_slopes, &a);
    mc_parallel_for(context->threads, explainer->saved->encoding.columns, explain_column, &a);
    return effects;
}
