#include "worker/task/procedure_rows.h"

#include "worker/task/method_rows.h"

#include <gsl/gsl_sort_int.h>
#include <math.h>

typedef struct {
    const mc_scenario *scenario;
    const mc_sample *sample;
    const size_t *order; /* the sample's row for each of the procedure's */
    const double *fill;  /* for the missing values of each input, or NULL */
    GPtrArray *arrays;
    GError *missing; /* the first value that was found missing */
} view;

static void *allocate(view *v, size_t count, size_t size)
{
    void *array = g_malloc_n(count + 1, size);
    g_ptr_array_add(v->arrays, array);
    return array;
}

/* A split shuffles the rows, and groups are gathered, and either would spoil a time series. */
static const size_t *order_by_number(view *v)
{
    size_t rows = (size_t)v->sample->train, *order = allocate(v, rows, sizeof *order);
    bool is_sorted = true;
    for (size_t row = 0; row < rows; row++) {
        order[row] = row;
        is_sorted = is_sorted && (row == 0 || v->sample->number[row - 1] < v->sample->number[row]);
    }
    if (!is_sorted)
        gsl_sort_int_index(order, v->sample->number, 1, rows);
    return order;
}

static void copy_values(const view *v, const double *from, size_t from_stride, double *to,
                        size_t stride)
{
    for (size_t row = 0; row < (size_t)v->sample->train; row++)
        to[row * stride] = from[v->order[row] * from_stride];
}

static void copy_derived(view *v, int column, double *to, size_t stride)
{
    const mc_sample *sample = v->sample;
    const double *values = sample->derived + (size_t)column * (sample->train + sample->test);
    copy_values(v, values, 1, to, stride);
    for (int row = 0; row < sample->train && !v->missing; row++)
        if (!(fabs(values[row]) <= MC_MAX_MAGNITUDE))
            mc_error_set(&v->missing, MC_FAILED,
                         "%.60s has no finite value in row %d; look for a missing value, or a "
                         "function outside its domain",
                         v->scenario->derived.column[column].formula->text, sample->number[row]);
}

static mc_data columns_of(view *v, mc_column_list list)
{
    const mc_sample *sample = v->sample;
    size_t rows = (size_t)sample->train, count = (size_t)list.count;
    double *x = allocate(v, rows * count, sizeof *x);
    for (size_t i = 0; i < count; i++) {
        int position = list.position[i];
        if (position >= sample->inputs) {
            copy_derived(v, position - sample->inputs, x + i, count);
            continue;
        }
        copy_values(v, sample->x + position, (size_t)sample->inputs, x + i, count);
        for (size_t row = 0; v->fill && row < rows; row++)
            x[row * count + i] = isnan(x[row * count + i]) ? v->fill[position] : x[row * count + i];
    }
    return (mc_data){sample->train, list.count, x, .input_names = list.name};
}

static const double *derived_values(view *v, int column)
{
    double *values =
        column == MC_NO_COLUMN ? NULL : allocate(v, (size_t)v->sample->train, sizeof *values);
    if (values)
        copy_derived(v, column, values, 1);
    return values;
}

static const double *sample_values(view *v, const double *from)
{
    double *values = from ? allocate(v, (size_t)v->sample->train, sizeof *values) : NULL;
    if (values)
        copy_values(v, from, 1, values, 1);
    return values;
}

static mc_labels labels_of(view *v, const double *values)
{
    mc_labels labels = mc_labels_of(v->missing ? NULL : values, v->sample->train);
    g_ptr_array_add(v->arrays, labels.of_row);
    return labels;
}

/* Summing the differences from the first row keeps a constant exact. */
static double mean_over_rows(const double *values, int rows)
{
    double sum = 0;
    for (int row = 0; values && row < rows; row++)
        sum += values[row] - values[0];
    return values ? values[0] + sum / rows : NAN;
}

static mc_procedure_data data_of(view *v, const mc_procedure *procedure)
{
    const mc_sample *sample = v->sample;
    int *number = allocate(v, (size_t)sample->train, sizeof *number);
    for (int row = 0; row < sample->train; row++)
        number[row] = sample->number[v->order[row]];
    mc_procedure_data data = {columns_of(v, procedure->inputs), number, procedure->is_endogenous};
    data.rows.y = sample_values(v, sample->y);
    data.rows.target_name = v->scenario->target_name;
    data.rows.class_names = (const char *const *)sample->class_names;
    data.rows.objective =
        mc_sample_objective(sample, mc_procedure_objective(procedure, v->scenario->source));
    data.instruments = columns_of(v, procedure->instruments);
    data.cluster = labels_of(v, derived_values(v, procedure->cluster));
    data.absorbed = labels_of(v, derived_values(v, procedure->absorb));
    data.group = labels_of(v, sample_values(v, sample->group));
    for (mc_role role = 0; role < MC_ROLES; role++)
        for (int arm = 0; arm < MC_ARMS && procedure->formulas[role][arm].count; arm++)
            data.formulas[role][arm] = columns_of(v, procedure->formulas[role][arm]);
    return data;
}

bool mc_procedure_rows_make(mc_procedure_rows *rows, mc_workspace *workspace, mc_work_item item,
                            int method, GError **error)
{
    const mc_scenario *scenario = &workspace->study->scenario[item.index];
    const mc_procedure *procedure = scenario->procedure[method];
    const mc_sample *sample = mc_workspace_sample(workspace, item);
    view v = {scenario, sample, .arrays = g_ptr_array_new_full(16, g_free)};
    *rows = (mc_procedure_rows){.truth = allocate(&v, (size_t)procedure->estimands, sizeof(double)),
                                .arrays = v.arrays};
    for (int e = 0; e < procedure->estimands; e++)
        rows->truth[e] = NAN;
    if (sample->problem)
        return mc_fail(error, "%s", sample->problem);
    g_autofree double *fill =
        sample->has_missing
            ? mc_data_known_means((mc_data){sample->train, sample->inputs, sample->x})
            : NULL;
    v.fill = fill;
    v.order = order_by_number(&v);
    double *hypothesis = allocate(&v, (size_t)procedure->estimands, sizeof *hypothesis);
    for (int e = 0; e < procedure->estimands; e++) {
        rows->truth[e] = mean_over_rows(derived_values(&v, procedure->truth[e]), sample->train);
        hypothesis[e] =
            isnan(procedure->spec.hypothesis) ? rows->truth[e] : procedure->spec.hypothesis;
    }
    mc_key key = mc_replication_key(mc_workspace_request(workspace, item));
    rows->job = (mc_estimation){.spec = &procedure->spec,
                                .data = data_of(&v, procedure),
                                .estimated = procedure->estimated,
                                .hypothesis = hypothesis,
                                .key = mc_workspace_method_key(workspace, item, method),
                                .shared_key = mc_key_with_text(key, "procedures"),
                                .context = &workspace->context};
    if (v.missing)
        g_propagate_error(error, v.missing);
    return !v.missing;
}

void mc_procedure_rows_clear(mc_procedure_rows *rows)
{
    g_clear_pointer(&rows->arrays, g_ptr_array_unref);
}
