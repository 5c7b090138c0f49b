#include "coordinator/aggregate/aggregator.h"

#include "common/statistics/monte_carlo.h"
#include "coordinator/aggregate/pairs.h"

#include <math.h>
#include <string.h>

typedef struct {
    int fits, by_status[MC_STATUSES];
    GArray *loss[MC_FIT_LOSSES];
    bool unknowable[MC_FIT_LOSSES]; /* A sound fit lacks it, as one of many classes lacks an MSE. */
    double flops;
    GHashTable *widths; /* how many fits have each */
    const char *commonest_widths;
    int commonest_count;
    GPtrArray *estimates;      /* of a procedure: an array of mc_estimate_row for each estimand */
    mc_names *measures;        /* in the order in which they first came */
    GPtrArray *measure_values; /* an array of doubles for each */
    GArray *set_p_values;
    int times_in_set;
} method_totals;

struct mc_aggregator {
    const mc_scenario *scenario;
    int methods, comparisons;
    method_totals *method;
    mc_pair_totals *comparison;
    GPtrArray *arrays;
    mc_failure_row failure[MC_MOST_FAILURES_LISTED];
    int failures;
};

static GArray *new_doubles(mc_aggregator *aggregator)
{
    GArray *array = g_array_new(FALSE, FALSE, sizeof(double));
    g_ptr_array_add(aggregator->arrays, array);
    return array;
}

static double *doubles(const GArray *array)
{
    return (double *)(void *)array->data;
}

void mc_show_measures_of_fits(const mc_names *methods, mc_rows *rows)
{
    const mc_schema *schema = &mc_schemas[MC_FITS];
    GArray *measures = rows->table[MC_MEASURES];
    guint next = 0;
    for (int i = 0; i < mc_rows_count(rows, MC_FITS); i++) {
        const mc_fit_row *fit = mc_rows_at(rows, MC_FITS, i);
        while (next < measures->len &&
               mc_names_find(methods, g_array_index(measures, mc_measure_row, next).method) <
                   mc_names_find(methods, fit->method))
            next++;
        for (const mc_column *column = schema->column; column < schema->column + schema->columns;
             column++) {
            mc_measure_row row = {fit->method, column->name,
                                  column->measure ? mc_column_get(column, fit).real : NAN};
            if (!isnan(row.value))
                g_array_insert_val(measures, next++, row);
        }
    }
}

mc_aggregator *mc_aggregator_new(const mc_study *study, int scenario)
{
    int methods = mc_names_count(study->methods), comparisons = mc_names_count(study->comparisons);
    mc_aggregator *aggregator = g_new(mc_aggregator, 1);
    *aggregator =
        (mc_aggregator){.scenario = &study->scenario[scenario],
                        .methods = methods,
                        .comparisons = comparisons,
                        .method = g_new0(method_totals, methods),
                        .comparison = g_new0(mc_pair_totals, comparisons),
                        .arrays = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref)};
    for (int m = 0; m < methods; m++) {
        for (int loss = 0; loss < MC_FIT_LOSSES; loss++)
            aggregator->method[m].loss[loss] = new_doubles(aggregator);
        aggregator->method[m].set_p_values = new_doubles(aggregator);
        aggregator->method[m].widths = g_hash_table_new(g_str_hash, g_str_equal);
        aggregator->method[m].commonest_widths = "";
        aggregator->method[m].measures = mc_names_new();
        aggregator->method[m].measure_values = g_ptr_array_new();
        aggregator->method[m].estimates =
            g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
        const mc_procedure *procedure = aggregator->scenario->procedure[m];
        for (int e = 0; procedure && e < procedure->estimands; e++)
            g_ptr_array_add(aggregator->method[m].estimates,
                            g_array_new(FALSE, FALSE, sizeof(mc_estimate_row)));
    }
    for (int c = 0; c < comparisons; c++)
        aggregator->comparison[c] =
            (mc_pair_totals){new_doubles(aggregator), new_doubles(aggregator),
                             new_doubles(aggregator), new_doubles(aggregator)};
    return aggregator;
}

void mc_aggregator_free(mc_aggregator *aggregator)
{
    if (!aggregator)
        return;
    for (int m = 0; m < aggregator->methods; m++) {
        g_hash_table_unref(aggregator->method[m].widths);
        mc_names_free(aggregator->method[m].measures);
        g_ptr_array_unref(aggregator->method[m].measure_values);
        g_ptr_array_unref(aggregator->method[m].estimates);
    }
    g_ptr_array_unref(aggregator->arrays);
    g_free(aggregator->method);
    g_free(aggregator->comparison);
    g_free(aggregator);
}

static const mc_fit_row *fit_of(const mc_aggregator *aggregator, const mc_rows *rows, int m)
{
    const mc_method *method = aggregator->scenario->method[m];
    return method ? mc_rows_of(rows, MC_FITS, method->name, NULL) : NULL;
}

/* Of equally common widths, the first to get there count as the commonest. */
static void count_widths(method_totals *totals, const char *widths)
{
    int count = GPOINTER_TO_INT(g_hash_table_lookup(totals->widths, widths)) + 1;
    g_hash_table_insert(totals->widths, (char *)widths, GINT_TO_POINTER(count));
    if (count > totals->commonest_count) {
        totals->commonest_widths = widths;
        totals->commonest_count = count;
    }
}

static void add_fit(method_totals *totals, const mc_fit_row *fit)
{
    totals->by_status[fit->status]++;
    totals->flops += fit->flops;
    totals->fits++;
    if (*fit->widths)
        count_widths(totals, fit->widths);
    if (fit->status == MC_FIT_FAILED)
        return;
    for (int loss = 0; loss < MC_FIT_LOSSES; loss++) {
        g_array_append_val(totals->loss[loss], fit->loss[loss]);
        totals->unknowable[loss] |= mc_status_has_loss(fit->status) && isnan(fit->loss[loss]);
    }
}

static void add_to_set(method_totals *totals, const mc_confidence_set_row *row)
{
    if (!row || isnan(row->p_value))
        return;
    g_array_append_val(totals->set_p_values, row->p_value);
    totals->times_in_set += row->included != 0;
}

static void add_measures(mc_aggregator *aggregator, method_totals *method,
                         const mc_measure_row *row, int count)
{
    for (int i = 0; i < count; i++) {
        if (mc_names_add(method->measures, row[i].measure))
            g_ptr_array_add(method->measure_values, new_doubles(aggregator));
        GArray *values =
            method->measure_values->pdata[mc_names_find(method->measures, row[i].measure)];
        if (!isnan(row[i].value))
            g_array_append_val(values, row[i].value);
    }
}

static void add_estimates(method_totals *totals, const mc_procedure *procedure, const mc_rows *rows)
{
    for (int e = 0; e < procedure->estimands; e++) {
        const mc_estimate_row *row =
            mc_rows_estimate(rows, procedure->name, procedure->estimand[e].name);
        g_array_append_vals(totals->estimates->pdata[e], row, row != NULL);
    }
}

static void add_failure(mc_aggregator *aggregator, mc_failure_row failure)
{
    for (int i = 0; i < aggregator->failures; i++)
        if (strcmp(aggregator->failure[i].message, failure.message) == 0)
            return;
    if (aggregator->failures < MC_MOST_FAILURES_LISTED)
        aggregator->failure[aggregator->failures++] = failure;
}

static void add_failures(mc_aggregator *aggregator, int replication, const mc_rows *rows)
{
    for (int i = 0; i < mc_rows_count(rows, MC_ESTIMATES); i++) {
        const mc_estimate_row *row = mc_rows_at(rows, MC_ESTIMATES, i);
        if (row->status == MC_FIT_FAILED)
            add_failure(aggregator, (mc_failure_row){row->method, replication, row->message});
    }
    for (int i = 0; i < mc_rows_count(rows, MC_FITS); i++) {
        const mc_fit_row *row = mc_rows_at(rows, MC_FITS, i);
        if (row->status == MC_FIT_FAILED)
            add_failure(aggregator, (mc_failure_row){row->method, replication, row->message});
    }
}

void mc_aggregator_add(mc_aggregator *aggregator, int replication, const mc_rows *rows)
{
    add_failures(aggregator, replication, rows);
    for (int m = 0; m < aggregator->methods; m++) {
        const mc_fit_row *fit = fit_of(aggregator, rows, m);
        const mc_procedure *procedure = aggregator->scenario->procedure[m];
        if (fit && aggregator->scenario->confidence_set)
            add_to_set(&aggregator->method[m],
                       mc_rows_of(rows, MC_CONFIDENCE_SETS, fit->method, NULL));
        if (fit)
            add_fit(&aggregator->method[m], fit);
        else if (procedure)
            add_estimates(&aggregator->method[m], procedure, rows);
        else
            continue;
        int count = 0;
        const mc_measure_row *measures =
            mc_rows_of(rows, MC_MEASURES, fit ? fit->method : procedure->name, &count);
        add_measures(aggregator, &aggregator->method[m], measures, count);
    }
    for (int c = 0; c < aggregator->comparisons; c++) {
        const mc_comparison *comparison = aggregator->scenario->comparison[c];
        if (!comparison)
            continue;
        const mc_fit_row *method = fit_of(aggregator, rows, comparison->method);
        const mc_fit_row *baseline = fit_of(aggregator, rows, comparison->baseline);
        const mc_test_row *test = mc_rows_of(rows, MC_TESTS, comparison->name, NULL);
        if (method && baseline)
            mc_pair_totals_add(&aggregator->comparison[c], comparison->loss, method, baseline,
                               test);
    }
}

static mc_summary_row summarise_method(const mc_scenario *scenario, int m,
                                       const method_totals *totals)
{
    int count = (int)totals->loss[0]->len;
    mc_summary_row row = {.method = scenario->method[m]->name,
                          .replications = totals->fits,
                          .collapsed = totals->by_status[MC_COLLAPSED],
                          .diverged = totals->by_status[MC_DIVERGED],
                          .failed = totals->by_status[MC_FIT_FAILED],
                          .flops_mean = totals->fits ? totals->flops / totals->fits : NAN,
                          .commonest_widths = totals->commonest_widths,
                          .commonest_count = totals->commonest_count};
    for (int loss = 0; loss < MC_FIT_LOSSES; loss++) {
        mc_mean mean = mc_estimate_mean(doubles(totals->loss[loss]), count);
        bool unknowable =
            totals->unknowable[loss] || (loss == MC_LOSS_RISK && !scenario->source->has_truth);
        double median = unknowable ? NAN : mc_estimate_median(doubles(totals->loss[loss]), count);
        row.loss[loss] = (mc_location){mean.mean, mean.mcse, median};
    }
    return row;
}

static void summarise_measures(const char *method, const method_totals *totals, mc_rows *rows)
{
    for (int i = 0; i < mc_names_count(totals->measures); i++) {
        const GArray *values = totals->measure_values->pdata[i];
        int count = (int)values->len;
        mc_mean mean = mc_estimate_mean(doubles(values), count);
        mc_location value = {mean.mean, mean.mcse, mc_estimate_median(doubles(values), count)};
        mc_rows_add(
            rows, MC_MEASURE_SUMMARY,
            &(mc_measure_summary_row){method, mc_names_list(totals->measures)[i], count, value});
    }
}

static void summarise_set(const char *method, const method_totals *totals, mc_rows *rows)
{
    int count = (int)totals->set_p_values->len;
    mc_rows_add(rows, MC_CONFIDENCE_SUMMARY,
                &(mc_confidence_summary_row){
                    method, count, mc_estimate_proportion(totals->times_in_set, count),
                    mc_estimate_median(doubles(totals->set_p_values), count)});
}

static void summarise_procedure(const mc_procedure *procedure, const method_totals *totals,
                                mc_rows *rows)
{
    for (int e = 0; e < procedure->estimands; e++) {
        const GArray *all = totals->estimates->pdata[e];
        g_autofree mc_estimate *sound = g_new(mc_estimate, all->len + 1);
        int count = 0;
        for (guint i = 0; i < all->len; i++)
            if (g_array_index(all, mc_estimate_row, i).status == MC_OK)
                sound[count++] = g_array_index(all, mc_estimate_row, i).value;
        mc_rows_add(rows, MC_PERFORMANCE,
                    &(mc_performance_row){procedure->name, procedure->estimand[e].name,
                                          (int)all->len, (int)all->len - count,
                                          mc_performance_of(sound, count, procedure->spec.level)});
    }
    summarise_measures(procedure->name, totals, rows);
}

mc_rows *mc_aggregator_finish(mc_aggregator *aggregator)
{
    const mc_scenario *scenario = aggregator->scenario;
    const mc_shape *shape = &scenario->shape;
    mc_rows *rows = mc_rows_new();
    mc_rows_add(rows, MC_SCENARIOS,
                &(mc_scenario_row){shape->inputs, shape->train, shape->test, shape->sampling});
    for (int m = 0; m < aggregator->methods; m++)
        if (scenario->method[m]) {
            mc_summary_row row = summarise_method(scenario, m, &aggregator->method[m]);
            mc_rows_add(rows, MC_SUMMARY, &row);
            summarise_measures(row.method, &aggregator->method[m], rows);
            if (scenario->confidence_set)
                summarise_set(row.method, &aggregator->method[m], rows);
        } else if (scenario->procedure[m]) {
            summarise_procedure(scenario->procedure[m], &aggregator->method[m], rows);
        }
    for (int c = 0; c < aggregator->comparisons; c++)
        if (scenario->comparison[c]) {
            mc_comparison_row row = mc_pair_totals_finish(&aggregator->comparison[c], scenario, c);
            mc_rows_add(rows, MC_COMPARISONS, &row);
        }
    for (int i = 0; i < aggregator->failures; i++)
        mc_rows_add(rows, MC_FAILURES, &aggregator->failure[i]);
    return rows;
}
