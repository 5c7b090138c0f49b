#include "worker/inspection/repeated_fit.h"

#include "worker/measures/registry.h"

#include "worker/methods/prediction/predictions.h"

bool mc_repeated_fit_make(mc_repeated_fit *again, mc_work *work, int piece, int history_steps,
                          GError **error)
{
    *again = (mc_repeated_fit){work->method, mc_work_sample(work), {*mc_prediction_data(work)}};
    const mc_method_data *data = &again->rows.data;
    if (data->problem)
        return mc_fail(error, "this replication has no rows to fit: %s", data->problem);
    if (piece > 0) {
        again->rows = mc_window_rows_at(work, piece);
        again->window_candidates = mc_window_candidates(work, &again->rows, error);
    }
    const mc_candidate_set *set =
        piece > 0 ? again->window_candidates : mc_prediction_candidates(work);
    if (!set)
        return false;
    work->context->history_steps = history_steps;
    again->made = mc_final_fit_make(set, data, piece > 0 ? NULL : work->rows, work->context);
    work->context->history_steps = 0;
    return true;
}

double mc_repeated_fit_measure(const mc_repeated_fit *again, const char *name)
{
    if (!mc_final_fit_has_loss(&again->made))
        return NAN;
    const mc_sample *sample = again->sample;
    mc_measured_fit fit =
        mc_final_fit_to_measure(&again->made, again->method, &again->rows.data,
                                sample->mean + sample->train + again->rows.forecasts.first);
    return mc_fit_measure(name)->of_fit(&fit);
}

static bool has_no_weights(const mc_network *network, int l, int unit)
{
    for (int input = 0; input < network->layer[l].inputs; input++)
        if (*mc_network_weight(network, l, unit, input) != 0)
            return false;
    return true;
}

/* `auto` pads its narrower networks with empty units, which do not count. */
GArray *mc_repeated_fit_count_units(const mc_repeated_fit *again, const mc_model *model,
                                    const mc_kernel *kernel)
{
    g_auto(mc_data_copy) train =
        mc_data_impute(again->rows.data.train, again->made.fit.predictor->fill);
    g_autoptr(mc_examples) examples = mc_model_examples(model, train.data);
    g_autofree float *outputs = g_new0(float, (size_t)examples->count *mc_model_outputs(model));
    GArray *layers = g_array_new(FALSE, TRUE, sizeof(mc_unit_count));
    bool is_padded = mc_learner_type_of(again->method->learner->learner) == &mc_learner_auto;
    for (int n = 0; n < model->networks; n++) {
        const mc_network *network = model->network[n];
        g_autofree bool *is_dead = g_new0(bool, mc_network_padded_units(network));
        mc_network_predict(kernel, network, examples, outputs, is_dead);
        g_array_set_size(layers, (guint)network->depth);
        for (int l = 0, at = 0; l < network->depth; l++)
            for (int unit = 0; unit < network->layer[l].units; unit++, at++) {
                bool counts = !is_padded || !has_no_weights(network, l, unit);
                g_array_index(layers, mc_unit_count, l).units += counts;
                g_array_index(layers, mc_unit_count, l).dead += counts && is_dead[at];
            }
    }
    return layers;
}

double mc_repeated_fit_loss_on(const mc_repeated_fit *again, const mc_model *model, mc_data rows,
                               const mc_kernel *kernel)
{
    mc_objective scored_by = again->rows.data.scored_by;
    g_auto(mc_data_copy) whole = mc_data_impute(rows, again->made.fit.predictor->fill);
    g_autofree double *predicted = g_new0(double, (size_t)rows.rows *mc_model_outputs(model));
    mc_model_predict(model, kernel, whole.data, predicted);
    return mc_mean_loss(mc_objective_loss(scored_by),
                        (mc_predictions){predicted, (size_t)rows.rows, scored_by}, rows.y,
                        rows.rows);
}

bool mc_repeated_fit_has_predictions_of(const mc_repeated_fit *again, const mc_rows *stored)
{
    const mc_method_data *data = &again->rows.data;
    g_autofree double *theirs =
        mc_predictions_recall(stored, again->method->name, again->sample, data->scored_by);
    const double *ours = again->made.fit.predicted;
    for (size_t k = 0; theirs && k < (size_t)mc_objective_outputs(data->scored_by); k++)
        for (size_t row = 0; row < (size_t)data->test.rows; row++)
            if (!ours || ours[k * data->test.rows + row] !=
                             theirs[k * again->sample->test + again->rows.forecasts.first + row])
                return false;
    return true;
}

void mc_repeated_fit_clear(mc_repeated_fit *again)
{
    mc_final_fit_clear(&again->made);
    g_clear_pointer(&again->window_candidates, mc_candidate_set_free);
    mc_window_rows_clear(&again->rows);
}
