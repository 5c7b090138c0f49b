#include "worker/learning/predictor.h"

#include "common/base/text.h"

#include <math.h>

mc_predictor *mc_predictor_new(void)
{
    mc_predictor *predictor = g_new(mc_predictor, 1);
    *predictor = (mc_predictor){.parameters = NAN};
    return predictor;
}

void mc_predictor_free(mc_predictor *predictor)
{
    if (!predictor)
        return;
    if (predictor->type)
        predictor->type->free(predictor->state);
    if (predictor->interval) {
        mc_predictor_free(predictor->interval->center);
        mc_predictor_free(predictor->interval->spread);
        g_free(predictor->interval);
    }
    mc_pairs_free(predictor->chosen);
    g_free(predictor->fill);
    g_clear_pointer(&predictor->measures, g_array_unref);
    g_clear_pointer(&predictor->own_intervals, g_array_unref);
    g_clear_pointer(&predictor->starts, g_array_unref);
    g_clear_pointer(&predictor->history, g_array_unref);
    g_free(predictor);
}

void mc_predictor_give_up(mc_predictor *predictor, mc_status status, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *clipped = mc_text_clip(message, MC_MAX_MESSAGE_BYTES);
    g_strlcpy(predictor->message, clipped, sizeof predictor->message);
    predictor->status = status;
}

void mc_predictor_note(mc_predictor *predictor, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_vsnprintf(predictor->message, sizeof predictor->message, format, arguments);
    va_end(arguments);
}

static bool predict_by_model(const void *model, mc_data rows, mc_context *context,
                             double *predicted, G_GNUC_UNUSED GError **error)
{
    mc_model_predict(model, context->kernel, rows, predicted);
    return true;
}

static void free_model(void *model)
{
    mc_model_free(model);
}

static const mc_predictor_type model_type = {predict_by_model, free_model};

void mc_predictor_set_model(mc_predictor *predictor, mc_model *model)
{
    predictor->type = &model_type;
    predictor->state = model;
    predictor->objective = model->objective;
    predictor->parameters = mc_model_parameters(model);
    predictor->flops_a_row = mc_model_flops_to_predict(model);
}

static void clear_past_model(gpointer past)
{
    mc_model_free(((mc_past_model *)past)->model);
}

void mc_predictor_remember(mc_predictor *predictor, int epoch, mc_model *model)
{
    if (!predictor->history) {
        predictor->history = g_array_new(FALSE, FALSE, sizeof(mc_past_model));
        g_array_set_clear_func(predictor->history, clear_past_model);
    }
    g_array_append_vals(predictor->history, &(mc_past_model){epoch, model}, 1);
}

static bool predict_links(const void *state, mc_data rows, mc_context *context, double *predicted,
                          G_GNUC_UNUSED GError **error)
{
    const GPtrArray *models = state;
    for (size_t i = 0; i < models->len; i++)
        mc_model_links(models->pdata[i], context->kernel, rows,
                       predicted + i * mc_model_outputs(models->pdata[i]) * rows.rows);
    return true;
}

static void free_models(void *models)
{
    g_ptr_array_unref(models);
}

void mc_predictor_set_links_of(mc_predictor *predictor, GPtrArray *models)
{
    static const mc_predictor_type links_type = {predict_links, free_models,
                                                 MC_TRAINING_ROWS_NEVER};
    predictor->type = &links_type;
    predictor->state = models;
    for (guint i = 0; i < models->len; i++)
        predictor->flops_a_row += mc_model_flops_to_predict(models->pdata[i]);
}

mc_model *mc_predictor_model(const mc_predictor *predictor)
{
    return predictor->type == &model_type ? predictor->state : NULL;
}

mc_examples *mc_predictor_examples(const mc_predictor *predictor, mc_data rows)
{
    g_auto(mc_data_copy) whole = mc_data_impute(rows, predictor->fill);
    return mc_model_examples(mc_predictor_model(predictor), whole.data);
}

void mc_predictor_note_left_out(mc_predictor *predictor, int unsound, int members)
{
    if (unsound > 0)
        mc_predictor_note(predictor, "left out %d of %d networks as unsound", unsound, members);
}

void mc_predictor_note_dropped(mc_predictor *predictor, int dropped, int inputs)
{
    if (dropped > 0)
        mc_predictor_note(predictor, "dropped %d direction%s of %d as constant or collinear",
                          dropped, mc_plural(dropped), inputs);
}

bool mc_interval_rule_locate(const mc_interval_rule *rule, mc_data rows, mc_context *context,
                             double *center, double *spread, GError **error)
{
    /* Far from the training rows, the spread's networks could say anything. */
    static const double most_spread = 100;
    if (!mc_predictor_predict(rule->center, rows, context, center, error) ||
        (rule->spread && !mc_predictor_predict(rule->spread, rows, context, spread, error)))
        return false;
    for (int row = 0; row < rows.rows; row++)
        spread[row] = rule->spread ? CLAMP(spread[row], 1 / most_spread, most_spread) : 1;
    return true;
}

/* An interval is widened to hold a predicted mean, which can only add to its coverage. */
static bool predict_interval(const mc_predictor *predictor, mc_data rows, mc_context *context,
                             double *predicted, GError **error)
{
    const mc_interval_rule *rule = predictor->interval;
    double *low = predicted + rows.rows, *high = low + rows.rows;
    if (!mc_interval_rule_locate(rule, rows, context, low, high, error))
        return false;
    for (int row = 0; row < rows.rows; row++) {
        double center = low[row], spread = high[row];
        low[row] = center + rule->below * spread;
        high[row] = center + rule->above * spread;
        if (predictor->objective.kind != MC_QUANTILE) {
            low[row] = MIN(predicted[row], low[row]);
            high[row] = MAX(predicted[row], high[row]);
        }
        if (predictor->objective.kind == MC_POISSON)
            low[row] = MAX(0, low[row]);
    }
    return true;
}

bool mc_predictor_predict(const mc_predictor *predictor, mc_data rows, mc_context *context,
                          double *predicted, GError **error)
{
    if (!predictor->type)
        return mc_fail(error, "%s", predictor->message);
    if (rows.has_missing && !predictor->fill)
        return mc_fail(error, "these rows may have missing inputs, and the training rows had none");
    g_autofree double *imputed = rows.has_missing ? mc_data_impute(rows, predictor->fill).x : NULL;
    rows.x = imputed ? imputed : rows.x;
    rows.has_missing = false;
    rows.y = NULL; /* The targets must not be seen. */
    rows.objective = predictor->objective;
    return predictor->type->predict(predictor->state, rows, context, predicted, error) &&
           (!predictor->interval || predict_interval(predictor, rows, context, predicted, error));
}

bool mc_predictions_check(mc_objective objective, const double *predicted, int rows, GError **error)
{
    int outputs = mc_objective_outputs(objective);
    for (int row = 0; mc_objective_has_link(objective) && row < rows; row++) {
        double sum = 0;
        for (size_t k = 0; k < (size_t)outputs; k++) {
            double value = predicted[k * rows + row];
            if (value < 0 || (objective.kind == MC_LOGISTIC && value > 1))
                return mc_fail(error,
                               "prediction %d is %g, which cannot be %s; for any number, give the "
                               "method `objective: squared`",
                               row + 1, value,
                               objective.kind == MC_LOGISTIC ? "a probability" : "a mean count");
            sum += value;
        }
        if (outputs > 1 && fabs(sum - 1) > 0.005)
            return mc_fail(error, "the probabilities of row %d add up to %g", row + 1, sum);
    }
    return true;
}
