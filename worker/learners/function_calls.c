#include "worker/learners/function_calls.h"

#include "worker/external/rows_file.h"
#include "worker/sources/source_functions.h"
#include "worker/task/workspace.h"

#include <string.h>

/* A procedure's learner does not forecast, whatever its source. */
static bool forecasts(const mc_work *work)
{
    return work->scenario->source->forecasting.window && mc_method_predicts(work->method);
}

static mc_offer offer_of(mc_predicting_function own, mc_objective objective, mc_pairs *constants)
{
    static const char *const all_inputs[2][5] = {{"history", "data", "test"},
                                                 {"history", "data", "test", "prepared"}};
    static const char *const of_objectives[] = {"objective", "classes", "quantile"};
    const mc_work *work = own.context->programs->work;
    const char *const *inputs = all_inputs[mc_source_prepares_for(
        work->scenario->source, mc_language_of(own.function->call->text))];
    mc_request_add_objective(objective, constants);
    for (size_t i = 0; i < G_N_ELEMENTS(of_objectives); i++)
        if (!mc_pairs_get(constants, of_objectives[i]))
            mc_pairs_add(constants, of_objectives[i], "null");
    mc_pairs_add(constants, "level", "%.17g", own.level);
    if (forecasts(work))
        mc_pairs_add(constants, "horizon", "%d",
                     mc_forecasting_delay(&work->scenario->source->forecasting));
    return (mc_offer){&work->scenario->point, forecasts(work) ? inputs : inputs + 1, constants};
}

bool mc_predicting_function_takes_history(mc_predicting_function own)
{
    return mc_function_names(own.function, "history", own.context->programs);
}

bool mc_predicting_function_check(mc_predicting_function own, GError **error)
{
    if (mc_predicting_function_takes_history(own) && !forecasts(own.context->programs->work))
        return mc_refuse(error, "%s takes a `history`, which only a forecast under a `window` has",
                         own.function->call->text);
    g_autoptr(mc_pairs) constants = mc_pairs_new();
    return mc_function_check(own.function, offer_of(own, (mc_objective){0}, constants),
                             own.context->programs, error);
}

static void take_rows(mc_steps *steps, const char *as, mc_data rows)
{
    g_autoptr(GString) names = g_string_new(NULL);
    for (int i = 0; i < mc_data_columns(rows); i++) {
        g_autofree char *name = mc_data_column_name(rows, i);
        mc_steps_name_column(names, name, NULL);
    }
    mc_data_write_columns(rows,
                          mc_steps_take(steps, as, names->str, mc_data_columns(rows), rows.rows));
}

/* A row of the sample pairs its inputs with the target `horizon` rows later. The history gives each
 * row its own target instead, from the window's start to the origin. The first such targets are
 * known only if they are inputs too, so without that the history starts later. */
static void take_history(mc_steps *steps, const mc_work *work, int first, int forecast)
{
    const mc_scenario *scenario = work->scenario;
    const mc_sample *sample = mc_work_sample(work);
    const mc_columns *inputs = &work->method->inputs;
    int horizon = scenario->source->forecasting.horizon, as_input = -1;
    const char *lead = scenario->target_name;
    g_autofree char *target =
        g_strndup(lead, horizon ? (size_t)(g_strrstr(lead, "_lead") - lead) : strlen(lead));
    for (int i = 0; i < sample->inputs; i++)
        as_input = g_str_equal(scenario->input_names[i], target) ? i : as_input;
    g_autoptr(GString) names = g_string_new(NULL);
    for (int i = 0; i < inputs->count; i++)
        if (inputs->position[i] != as_input)
            mc_steps_name_column(names, inputs->name[i], NULL);
    mc_steps_name_column(names, target, NULL);
    size_t end = (size_t)forecast + (horizon > 0);
    size_t start = MIN(end, (size_t)(as_input < 0 ? MAX(first, horizon) : first));
    int count = inputs->count + (mc_columns_find(inputs, as_input) < 0);
    double *to = mc_steps_take(steps, "history", names->str, count, (int)(end - start));
    for (int i = 0; i < inputs->count; i++)
        for (size_t row = start; inputs->position[i] != as_input && row < end; row++)
            *to++ = sample->x[row * sample->inputs + inputs->position[i]];
    for (size_t row = start; row < end; row++)
        *to++ = row < (size_t)horizon ? sample->x[row * sample->inputs + as_input]
                                      : sample->y[row - horizon];
}

json_t *mc_predicting_function_ask(mc_predicting_function own, mc_data train, mc_data test,
                                   mc_key key, GError **error)
{
    const mc_programs *programs = own.context->programs;
    g_autoptr(mc_steps) steps = mc_steps_new(mc_language_of(own.function->call->text));
    g_autoptr(mc_pairs) constants = mc_pairs_new();
    int slot =
        mc_steps_define(steps, own.function, offer_of(own, test.objective, constants), programs);
    if (mc_function_names(own.function, "prepared", programs))
        mc_source_add_preparation(
            steps, mc_workspace_request(programs->work->workspace, programs->work->item), programs);
    take_rows(steps, "data", train);
    take_rows(steps, "test", test);
    if (mc_predicting_function_takes_history(own))
        take_history(steps, programs->work, train.first, test.first);
    int call = mc_steps_call(steps, MC_CALL, slot, key, NULL);
    mc_source_send(steps, own.context);
    json_t *answer = mc_steps_at(steps, call)->answer;
    mc_answer_note(answer, own.context);
    g_autoptr(GError) cause = NULL;
    if (answer && mc_answer_check_error(answer, &cause))
        return json_incref(answer);
    mc_error_set(error,
                 json_is_true(json_object_get(answer, "unreadable")) ? MC_BAD_INPUT : MC_FAILED,
                 "%s", cause ? cause->message : "the fit was cancelled");
    return NULL;
}
