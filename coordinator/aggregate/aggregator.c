#include "coordinator/aggregate/aggregator.h"

#include "common/statistics/monte_carlo.h"

#include <gsl/gsl_sort_double.h>
#include <math.h>

static const double test_levels[] = {0.10, 0.05, 0.01};

typedef struct {
    int fits, by_status[MC_STATUSES];
    GArray *loss[MC_LOSSES];
    double flops;
    mc_names *measures;        /* in the order in which they first came */
    GPtrArray *measure_values; /* an array of doubles for each */
} method_totals;

typedef struct {
    GArray *differences, *ratios, *p_values;
    int method_unsound, baseline_unsound, failed, wins;
} comparison_totals;

struct mc_aggregator {
    const mc_scenario *scenario;
    int methods, comparisons;
    method_totals *method;
    comparison_totals *comparison;
    GPtrArray *arrays;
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

mc_aggregator *mc_aggregator_new(const mc_study *study, int scenario)
{
    int methods = mc_names_count(study->methods), comparisons = mc_names_count(study->comparisons);
    mc_aggregator *aggregator = g_new(mc_aggregator, 1);
    *aggregator =
        (mc_aggregator){.scenario = &study->scenario[scenario],
                        .methods = methods,
                        .comparisons = comparisons,
                        .method = g_new0(method_totals, methods),
                        .comparison = g_new0(comparison_totals, comparisons),
                        .arrays = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref)};
    for (int m = 0; m < methods; m++) {
        for (int loss = 0; loss < MC_LOSSES; loss++)
            aggregator->method[m].loss[loss] = new_doubles(aggregator);
        aggregator->method[m].measures = mc_names_new();
        aggregator->method[m].measure_values = g_ptr_array_new();
    }
    for (int c = 0; c < comparisons; c++) {
        aggregator->comparison[c].differences = new_doubles(aggregator);
        aggregator->comparison[c].ratios = new_doubles(aggregator);
        aggregator->comparison[c].p_values = new_doubles(aggregator);
    }
    return aggregator;
}

void mc_aggregator_free(mc_aggregator *aggregator)
{
    if (!aggregator)
        return;
    for (int m = 0; m < aggregator->methods; m++) {
        mc_names_free(aggregator->method[m].measures);
        g_ptr_array_unref(aggregator->method[m].measure_values);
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

static void add_fit(method_totals *totals, const mc_fit_row *fit)
{
    totals->by_status[fit->status]++;
    totals->flops += fit->flops;
    totals->fits++;
    if (fit->status == MC_FIT_FAILED)
        return;
    for (int loss = 0; loss < MC_LOSSES; loss++)
        g_array_append_val(totals->loss[loss], fit->loss[loss]);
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

/* Two spellings of one model differ by rounding, which makes neither the winner. */
static bool is_tie(double ours, double theirs, const mc_test_row *test)
{
    return ours == theirs || fabs(ours - theirs) <= 1e-12 * fmin(ours, theirs) ||
           (test && test->difference == 0);
}

/* A fit that diverged is infinitely bad. One that failed to run says nothing of accuracy. */
static void add_pair(comparison_totals *totals, mc_loss loss, const mc_fit_row *method,
                     const mc_fit_row *baseline, const mc_test_row *test)
{
    totals->method_unsound += method->status != MC_OK;
    totals->baseline_unsound += baseline->status != MC_OK;
    if (method->status == MC_FIT_FAILED || baseline->status == MC_FIT_FAILED) {
        totals->failed++;
        return;
    }
    double ours = method->loss[loss], theirs = baseline->loss[loss], difference = theirs - ours;
    ours = isnan(ours) ? INFINITY : ours;
    theirs = isnan(theirs) ? INFINITY : theirs;
    bool tie = is_tie(ours, theirs, test);
    double ratio = tie ? 1 : ours / theirs;
    difference = tie && !isnan(difference) ? 0 : difference;
    g_array_append_val(totals->differences, difference);
    g_array_append_val(totals->ratios, ratio);
    totals->wins += !tie && ours < theirs;
    if (test && !tie && !isnan(test->p_value))
        g_array_append_val(totals->p_values, test->p_value);
}

void mc_aggregator_add(mc_aggregator *aggregator, const mc_rows *rows)
{
    for (int m = 0; m < aggregator->methods; m++) {
        const mc_fit_row *fit = fit_of(aggregator, rows, m);
        if (!fit)
            continue;
        add_fit(&aggregator->method[m], fit);
        int count = 0;
        const mc_measure_row *measures = mc_rows_of(rows, MC_MEASURES, fit->method, &count);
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
            add_pair(&aggregator->comparison[c], comparison->loss, method, baseline, test);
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
                          .flops_mean = totals->fits ? totals->flops / totals->fits : NAN};
    for (int loss = 0; loss < MC_LOSSES; loss++) {
        mc_mean mean = mc_estimate_mean(doubles(totals->loss[loss]), count);
        bool unknowable = loss == MC_LOSS_RISK && !scenario->source->has_truth;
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

static mc_interval ratio_interval(const mc_shape *shape, const double *sorted, int pairs)
{
    switch (shape->sampling) {
    case MC_FRESH_SAMPLES:
        return mc_interval_for_median(sorted, pairs);
    case MC_FRESH_SPLITS:
        return mc_interval_for_resampled_ratios(sorted, pairs, (double)shape->test / shape->train);
    default: /* one split is one observation, however many random starts it has had */
        return (mc_interval){NAN, NAN};
    }
}

static void summarise_tests(const GArray *p_values, mc_comparison_row *row)
{
    int tests = (int)p_values->len;
    for (size_t level = 0; level < G_N_ELEMENTS(test_levels); level++) {
        int rejections = 0;
        for (int i = 0; i < tests; i++)
            rejections += doubles(p_values)[i] < test_levels[level];
        row->reject[level] = mc_estimate_proportion(rejections, tests);
    }
    row->p_value_median = mc_estimate_median(doubles(p_values), tests);
}

static mc_comparison_row summarise_comparison(const mc_scenario *scenario, int c,
                                              const comparison_totals *totals)
{
    const mc_comparison *comparison = scenario->comparison[c];
    int pairs = (int)totals->ratios->len;
    mc_mean difference = mc_estimate_mean(doubles(totals->differences), pairs);
    double median = mc_estimate_median(doubles(totals->ratios), pairs);
    gsl_sort(doubles(totals->ratios), 1, (size_t)pairs);
    mc_interval ratio = ratio_interval(&scenario->shape, doubles(totals->ratios), pairs);
    mc_comparison_row row = {
        .comparison = comparison->name,
        .method = scenario->method[comparison->method]->name,
        .baseline = scenario->method[comparison->baseline]->name,
        .loss = comparison->loss,
        .pairs = pairs,
        .method_unsound = totals->method_unsound,
        .baseline_unsound = totals->baseline_unsound,
        .difference_mean = difference.mean,
        .difference_mcse = difference.mcse,
        .ratio_median = median,
        .ratio_low = ratio.low,
        .ratio_high = ratio.high,
        .win = mc_estimate_proportion(totals->wins, pairs),
        .ratio = median,
        .failed_pairs = totals->failed,
        .verdict = ratio.high < 1  ? MC_BETTER
                   : ratio.low > 1 ? MC_WORSE
                                   : MC_UNDECIDED,
    };
    if (scenario->shape.sampling == MC_FRESH_SPLITS && !isnan(ratio.low))
        row.ratio = sqrt(ratio.low) * sqrt(ratio.high); /* the geometric mean */
    summarise_tests(totals->p_values, &row);
    return row;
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
        }
    for (int c = 0; c < aggregator->comparisons; c++)
        if (scenario->comparison[c]) {
            mc_comparison_row row = summarise_comparison(scenario, c, &aggregator->comparison[c]);
            mc_rows_add(rows, MC_COMPARISONS, &row);
        }
    return rows;
}
