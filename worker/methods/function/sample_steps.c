#include "worker/methods/function/sample_steps.h"

#include "common/base/text.h"
#include "common/settings/variable.h"

#include <gsl/gsl_sort_int.h>

void mc_function_request_variables(mc_scenario *scenario)
{
    const mc_node *let = mc_node_get(scenario->source->node, "let");
    for (int i = 0; let && i < let->count; i++) {
        const mc_node *range = mc_name_expand(let->key[i], NULL);
        for (int n = 0; n < (range ? range->count : 1); n++)
            mc_derived_add(
                &scenario->derived,
                (mc_derived_column){range ? range->item[n] : let->key[i], MC_FOR_FUNCTIONS});
    }
}

const char *const *mc_function_inputs(const mc_scenario *scenario)
{
    static const char *const inputs[] = {"truth", "data", NULL};
    return scenario->source->estimands ? inputs : inputs + 1;
}

static size_t rows_of(const mc_scenario *scenario, const mc_sample *sample)
{
    return (size_t)sample->train + (scenario->source->procedures_see_all ? sample->test : 0);
}

/* A split shuffles the rows, and groups are gathered. This returns the sample's row for each in
 * their own order, for the caller to free; or NULL if they are in it. */
static size_t *own_order(const mc_sample *sample, size_t rows)
{
    size_t rising = 1;
    while (rising < rows && sample->number[rising - 1] < sample->number[rising])
        rising++;
    size_t *order = rising < rows ? g_new(size_t, rows) : NULL;
    if (order)
        gsl_sort_int_index(order, sample->number, 1, rows);
    return order;
}

static const double *derived_column(const mc_sample *sample, int column)
{
    return sample->derived + (size_t)column * (sample->train + sample->test);
}

typedef struct {
    const double *first;
    size_t stride;
} column;

typedef struct {
    GArray *columns;
    GString *names;
} frame;

static void add_column(frame to, const char *name, const char *const *levels, column values)
{
    g_array_append_val(to.columns, values);
    mc_steps_name_column(to.names, name, levels);
}

/* Classes that are numbers stay numbers. This returns them, or NULL if they are text. */
static double *class_values(const mc_sample *sample, size_t rows)
{
    double value[MC_MAX_CLASSES];
    for (int k = 0; sample->class_names[k]; k++)
        if (!mc_text_to_number(sample->class_names[k], &value[k]))
            return NULL;
    double *y = g_new(double, rows);
    for (size_t row = 0; row < rows; row++)
        y[row] = value[(int)sample->y[row]];
    return y;
}

static void list_variables(frame to, const mc_scenario *scenario, const mc_sample *sample)
{
    for (int i = 0; i < sample->inputs; i++)
        add_column(to, scenario->input_names[i], NULL,
                   (column){sample->x + i, (size_t)sample->inputs});
    for (int c = 0; c < scenario->derived.count; c++) {
        const char *name = scenario->derived.column[c].formula->text;
        if (scenario->derived.column[c].role == MC_FOR_FUNCTIONS &&
            g_strcmp0(name, scenario->target_name) != 0 &&
            !g_strv_contains(scenario->input_origins, name))
            add_column(to, name, NULL, (column){derived_column(sample, c), 1});
    }
}

bool mc_function_add_sample(mc_steps *steps, mc_workspace *workspace, mc_work_item item,
                            GError **error)
{
    const mc_scenario *scenario = mc_item_scenario(workspace->study, item);
    const mc_sample *sample = mc_workspace_sample(workspace, item);
    if (sample->problem)
        return mc_fail(error, "%s", sample->problem);
    size_t rows = rows_of(scenario, sample);
    g_autoptr(GArray) columns = g_array_new(FALSE, FALSE, sizeof(column));
    g_autoptr(GString) names = g_string_new(NULL);
    list_variables((frame){columns, names}, scenario, sample);
    g_autofree double *numbers = sample->class_names ? class_values(sample, rows) : NULL;
    if (scenario->target_name)
        add_column((frame){columns, names}, scenario->target_name,
                   numbers ? NULL : (const char *const *)sample->class_names,
                   (column){numbers ? numbers : sample->y, 1});
    g_autofree size_t *order = own_order(sample, rows);
    double *to = mc_steps_take(steps, "data", names->str, (int)columns->len, (int)rows);
    for (guint c = 0; c < columns->len; c++) {
        column from = g_array_index(columns, column, c);
        for (size_t row = 0; row < rows; row++)
            *to++ = from.first[(order ? order[row] : row) * from.stride];
    }
    return true;
}

/* It is summed as for a procedure, so that both have the same truth. */
void mc_function_find_truths(mc_workspace *workspace, mc_work_item item, const mc_columns *truths,
                             int estimands, double *truth)
{
    const mc_sample *sample = mc_workspace_sample(workspace, item);
    size_t rows = rows_of(mc_item_scenario(workspace->study, item), sample);
    g_autofree size_t *order = sample->problem ? NULL : own_order(sample, rows);
    for (int e = 0; e < estimands; e++) {
        truth[e] = NAN;
        if (!truths->names || sample->problem)
            continue;
        const double *values = derived_column(sample, truths->derived[e]);
        double first = values[order ? order[0] : 0], sum = 0;
        for (size_t row = 0; row < rows; row++)
            sum += values[order ? order[row] : row] - first;
        if (isfinite(sum))
            truth[e] = first + sum / (double)rows;
    }
}
