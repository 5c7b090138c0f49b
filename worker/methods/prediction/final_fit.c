#include "worker/methods/prediction/final_fit.h"

#include "worker/learning/conformal.h"

mc_final_fit mc_final_fit_failure(const char *method, const char *message)
{
    mc_predictor *predictor = mc_predictor_new();
    mc_predictor_give_up(predictor, MC_FIT_FAILED, "%s", message);
    return (mc_final_fit){.fit.predictor = predictor,
                          .row = {.method = method,
                                  .status = MC_FIT_FAILED,
                                  .message = predictor->message,
                                  .widths = "",
                                  .settings = "{}",
                                  .cv_mse = NAN,
                                  .cv_mae = NAN,
                                  .cv_loss = NAN,
                                  .parameters = NAN},
                          .train_mse = NAN};
}

static double train_mse(const mc_fit *fit, const mc_method_data *data)
{
    mc_predictions fitted = {fit->fitted, (size_t)data->train.rows, data->scored_by};
    return fit->fitted && mc_status_has_loss(fit->predictor->status)
               ? mc_mean_loss(MC_LOSS_SQUARED, fitted, data->train.y, data->train.rows)
               : NAN;
}

/* The calibration rows must be new to an interval's center, so it has a selection of its own. */
static mc_selection_state select_center(const mc_candidate_set *set, const mc_method_data *data,
                                        const mc_candidate *winner, mc_context *context)
{
    double level = set->spec->interval;
    if (level == 0 || set->candidates->len == 1 || data->problem ||
        !mc_conformal_check(data->train, level, NULL))
        return (mc_selection_state){winner};
    mc_data fitted = mc_conformal_fitted_rows(data->train, level);
    return mc_selection_finish(set, &fitted, NULL, context);
}

/* Puts the ends of the predictor's own intervals after its predictions, if each row has one. */
static bool add_own_intervals(const mc_candidate_set *set, mc_fit *fit, size_t rows,
                              const mc_log *log)
{
    const GArray *own = fit->predictor->own_intervals;
    if (!fit->predicted || !own || own->len != rows)
        return false;
    if (set->spec->interval > 0) {
        mc_warn(log, "%s returns `low` and `high`, which its `interval` replaces", set->name);
        return false;
    }
    fit->predicted = g_renew(double, fit->predicted, 3 * rows);
    for (size_t row = 0; row < rows; row++) {
        fit->predicted[rows + row] = g_array_index(own, mc_interval_ends, row).low;
        fit->predicted[2 * rows + row] = g_array_index(own, mc_interval_ends, row).high;
    }
    return true;
}

mc_final_fit mc_final_fit_make(const mc_candidate_set *set, const mc_method_data *data,
                               const mc_rows *stored, mc_context *context)
{
    int history_steps = context->history_steps;
    context->history_steps = 0;
    mc_selection_state selection =
        mc_selection_finish(set, data->problem ? NULL : &data->train, stored, context);
    const mc_candidate *winner = selection.winner;
    mc_selection_state center = select_center(set, data, winner, context);
    context->history_steps = history_steps;
    if (!winner || !center.winner)
        return mc_final_fit_failure(set->name, "the fit was cancelled");
    mc_interval_plan interval = {&winner->learner, &center.winner->learner, set->spec->interval};
    mc_learner learner = mc_interval_learner(&interval);
    mc_fit fit = data->problem ? mc_final_fit_failure(set->name, data->problem).fit
                               : mc_fit_and_predict(&learner, data->train, data->test, MC_FINAL_FIT,
                                                    mc_candidate_final_key(set, winner), context);
    bool has_own_intervals = add_own_intervals(set, &fit, (size_t)data->test.rows, &context->log);
    const mc_predictor *predictor = fit.predictor;
    char *settings =
        predictor->chosen ? mc_variant_settings(winner->variant, predictor->chosen) : NULL;
    return (mc_final_fit){fit,
                          {.method = set->name,
                           .status = predictor->status,
                           .message = predictor->message,
                           .widths = winner->widths,
                           .settings = settings ? settings : winner->settings,
                           .cv_mse = selection.cv_mse,
                           .cv_mae = selection.cv_mae,
                           .cv_loss = selection.cv_loss,
                           .parameters = predictor->parameters,
                           .dead_units = predictor->dead_units,
                           .flops = selection.flops + center.flops + mc_fit_flops(&fit)},
                          train_mse(&fit, data),
                          settings,
                          .has_own_intervals = has_own_intervals};
}

mc_measured_fit mc_final_fit_to_measure(const mc_final_fit *made, const mc_method *method,
                                        const mc_method_data *data, const double *true_mean)
{
    const double *predicted = made->fit.predicted;
    size_t test = (size_t)data->test.rows;
    bool has_intervals = method->level > 0 || made->has_own_intervals;
    return (mc_measured_fit){.train = data->train,
                             .test = data->test,
                             .train_mse = made->train_mse,
                             .predicted = {predicted, test, data->scored_by},
                             .low = has_intervals ? predicted + test : NULL,
                             .high = has_intervals ? predicted + 2 * test : NULL,
                             .true_mean = true_mean,
                             .predictor = made->fit.predictor};
}

void mc_final_fit_clear(mc_final_fit *made)
{
    mc_fit_clear(&made->fit);
    g_clear_pointer(&made->settings, g_free);
    g_clear_pointer(&made->origins, mc_rows_free);
}
