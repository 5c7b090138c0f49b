#include "worker/task/method_rows.h"

#include <math.h>

mc_objective mc_sample_objective(const mc_sample *sample, mc_objective objective)
{
    if (objective.kind == MC_LOGISTIC)
        objective.classes = sample->class_names ? (int)g_strv_length(sample->class_names) : 2;
    return objective;
}

mc_data_copy mc_method_rows(const mc_scenario *scenario, const mc_method *method,
                            const mc_sample *sample)
{
    mc_data all = {sample->train + sample->test,
                   sample->inputs,
                   sample->x,
                   sample->y,
                   scenario->input_names,
                   scenario->target_name,
                   sample->has_missing,
                   .group = sample->group,
                   .objective = mc_sample_objective(sample, method->objective),
                   .class_names = (const char *const *)sample->class_names};
    if (!method->spec.formulas)
        return mc_data_pick_columns(all, method->column, method->inputs, method->input_names);
    size_t rows = (size_t)all.rows, inputs = (size_t)method->inputs;
    mc_data_copy copy = {all, g_new(double, rows *inputs)};
    for (size_t row = 0; row < rows; row++)
        for (size_t i = 0; i < inputs; i++)
            copy.x[row * inputs + i] = sample->derived[method->column[i] * rows + row];
    copy.data.x = copy.x;
    copy.data.inputs = method->inputs;
    copy.data.input_names = method->input_names;
    copy.data.has_missing = false;
    return copy;
}

bool mc_method_check_targets(const mc_method *method, const mc_sample *sample, GError **error)
{
    mc_data all = {sample->train + sample->test, .y = sample->y,
                   .objective = mc_sample_objective(sample, method->scored_by)};
    int classes = sample->class_names ? (int)g_strv_length(sample->class_names) : 0;
    if (classes > 2 && (method->objective.kind != MC_LOGISTIC || method->spec.formulas))
        return mc_refuse(error,
                         "%s predicts one number, and the target has %d classes; use `kind: glm`, "
                         "or keep it to other sources with `only`",
                         method->name, classes);
    int row = mc_data_unfit_target(all);
    if (row < 0)
        return true;
    return all.objective.kind == MC_POISSON
               ? mc_refuse(error, "a count cannot be negative, and the target is %g in row %d",
                           all.y[row], sample->number[row])
               : mc_refuse(error,
                           "the target is %g in row %d, and this method needs 0 or 1; for other "
                           "classes, give the source `objective: logistic`",
                           all.y[row], sample->number[row]);
}

static bool check_formulas(const mc_sample *sample, mc_data rows, GError **error)
{
    for (size_t row = (size_t)sample->train; row < (size_t)rows.rows; row++)
        for (int i = 0; i < rows.inputs; i++)
            if (isnan(rows.x[row * rows.inputs + i]))
                return mc_fail(error,
                               "the formula has no value in test row %d; look for a missing value, "
                               "a lag from before the first row, or a function outside its domain",
                               sample->number[row]);
    return true;
}

char *mc_method_rows_problem(const mc_scenario *scenario, const mc_method *method,
                             const mc_sample *sample, mc_data rows)
{
    g_autoptr(GError) error = NULL;
    bool usable = mc_method_check_targets(method, sample, &error);
    if (usable && method->spec.formulas)
        usable = check_formulas(sample, rows, &error);
    else if (usable && !scenario->source->forecasting.window) /* Each window has its own check. */
        usable = mc_data_check_classes(mc_data_slice(rows, 0, sample->train), method->spec.folds,
                                       &error);
    return usable ? NULL : g_strdup(error->message);
}
