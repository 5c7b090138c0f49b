#include "coordinator/aggregate/tally.h"

#include "coordinator/aggregate/estimates.h"

#include <math.h>

static const double test_levels[] = {0.10, 0.05, 0.01};

typedef struct {
    int by_status[MC_STATUSES];
    GArray *loss[MC_LOSSES];
    double flops;
} method_tally;

typedef struct {
    GArray *differences, *ratios;
    int method_unsound, baseline_unsound, wins;
    int tests, rejections[G_N_ELEMENTS(test_levels)];
} comparison_tally;

struct mc_tally {
    const mc_scenario *scenario;
    int methods, comparisons;
    method_tally *method;
    comparison_tally *comparison;
    GPtrArray *arrays;
};

static GArray *new_doubles(mc_tally *tally)
{
    GArray *array = g_array_new(FALSE, FALSE, sizeof(double));
    g_ptr_array_add(tally->arrays, array);
    return array;
}

static double *doubles(const GArray *array)
{
    return (double *)(void *)array->data;
}

mc_tally *mc_tally_new(const mc_study *study, int scenario)
{
    int methods = mc_names_count(study->methods), comparisons = mc_names_count(study->comparisons);
    mc_tally *tally = g_new(mc_tally, 1);
    *tally = (mc_tally){.scenario = &study->scenario[scenario],
                        .methods = methods,
                        .comparisons = comparisons,
                        .method = g_new0(method_tally, methods),
                        .comparison = g_new0(comparison_tally, comparisons),
                        .arrays = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref)};
    for (int m = 0; m < methods; m++)
        for (int loss = 0; loss < MC_LOSSES; loss++)
            tally->method[m].loss[loss] = new_doubles(tally);
    for (int c = 0; c < comparisons; c++) {
        tally->comparison[c].differences = new_doubles(tally);
        tally->comparison[c].ratios = new_doubles(tally);
    }
    return tally;
}

void mc_tally_free(mc_tally *tally)
{
    if (!tally)
        return;
    g_ptr_array_unref(tally->arrays);
    g_free(tally->method);
    g_free(tally->comparison);
    g_free(tally);
}

static double loss_of(const mc_fit_row *fit, mc_loss loss)
{
    return loss == MC_LOSS_SQUARED ? fit->mse : loss == MC_LOSS_ABSOLUTE ? fit->mae : fit->risk;
}

static const mc_fit_row *fit_of(const mc_tally *tally, const mc_rows *rows, int m)
{
    const mc_method *method = tally->scenario->method[m];
    return method ? mc_rows_of(rows, MC_FITS, method->name, NULL) : NULL;
}

static void add_fit(method_tally *tally, const mc_fit_row *fit)
{
    tally->by_status[mc_status_from_name(fit->status)]++;
    tally->flops += fit->flops;
    for (int loss = 0; loss < MC_LOSSES; loss++)
        g_array_append_vals(tally->loss[loss], &(double){loss_of(fit, loss)}, 1);
}

static void add_pair(comparison_tally *tally, mc_loss loss, const mc_fit_row *method,
                     const mc_fit_row *baseline)
{
    double ours = loss_of(method, loss), theirs = loss_of(baseline, loss),
           difference = theirs - ours;
    ours = isnan(ours) ? INFINITY : ours;
    theirs = isnan(theirs) ? INFINITY : theirs;
    double ratio = ours == theirs ? 1 : ours / theirs;
    g_array_append_val(tally->differences, difference);
    g_array_append_val(tally->ratios, ratio);
    tally->wins += ours < theirs;
    tally->method_unsound += mc_status_from_name(method->status) != MC_OK;
    tally->baseline_unsound += mc_status_from_name(baseline->status) != MC_OK;
}

static void add_test(comparison_tally *tally, const mc_test_row *test)
{
    tally->tests += !isnan(test->p_value);
    for (size_t level = 0; level < G_N_ELEMENTS(test_levels); level++)
        tally->rejections[level] += test->p_value < test_levels[level];
}

void mc_tally_add(mc_tally *tally, const mc_rows *rows)
{
    for (int m = 0; m < tally->methods; m++) {
        const mc_fit_row *fit = fit_of(tally, rows, m);
        if (fit)
            add_fit(&tally->method[m], fit);
    }
    for (int c = 0; c < tally->comparisons; c++) {
        const mc_comparison *comparison = tally->scenario->comparison[c];
        if (!comparison)
            continue;
        const mc_fit_row *method = fit_of(tally, rows, comparison->method);
        const mc_fit_row *baseline = fit_of(tally, rows, comparison->baseline);
        const mc_test_row *test = mc_rows_of(rows, MC_TESTS, comparison->name, NULL);
        if (method && baseline)
            add_pair(&tally->comparison[c], comparison->loss, method, baseline);
        if (test)
            add_test(&tally->comparison[c], test);
    }
}

static mc_summary_row summarise_method(const mc_scenario *scenario, int m,
                                       const method_tally *tally)
{
    int count = (int)tally->loss[0]->len;
    mc_summary_row row = {.method = scenario->method[m]->name,
                          .replications = count,
                          .collapsed = tally->by_status[MC_COLLAPSED],
                          .diverged = tally->by_status[MC_DIVERGED],
                          .failed = tally->by_status[MC_FIT_FAILED],
                          .flops_mean = count ? tally->flops / count : NAN};
    for (int loss = 0; loss < MC_LOSSES; loss++) {
        mc_mean mean = mc_estimate_mean(doubles(tally->loss[loss]), count);
        bool unknowable = loss == MC_LOSS_RISK && !scenario->source->generated;
        double median = unknowable ? NAN : mc_estimate_median(doubles(tally->loss[loss]), count);
        row.loss[loss] = (mc_loss_summary){mean.mean, mean.mcse, median};
    }
    return row;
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

static mc_comparison_row summarise_comparison(const mc_scenario *scenario, int c,
                                              const comparison_tally *tally)
{
    const mc_comparison *comparison = scenario->comparison[c];
    int pairs = (int)tally->ratios->len;
    mc_mean difference = mc_estimate_mean(doubles(tally->differences), pairs);
    double median = mc_estimate_median(doubles(tally->ratios), pairs);
    mc_interval ratio = ratio_interval(&scenario->shape, doubles(tally->ratios), pairs);
    mc_comparison_row row = {
        .comparison = comparison->name,
        .method = scenario->method[comparison->method]->name,
        .baseline = scenario->method[comparison->baseline]->name,
        .loss = mc_loss_names[comparison->loss],
        .pairs = pairs,
        .method_unsound = tally->method_unsound,
        .baseline_unsound = tally->baseline_unsound,
        .difference_mean = difference.mean,
        .difference_mcse = difference.mcse,
        .ratio_median = median,
        .ratio_low = ratio.low,
        .ratio_high = ratio.high,
        .win = mc_estimate_rate(tally->wins, pairs),
        .verdict = ratio.high < 1  ? "better"
                   : ratio.low > 1 ? "worse"
                                   : "undecided",
    };
    for (size_t level = 0; level < G_N_ELEMENTS(test_levels); level++)
        row.reject[level] = mc_estimate_rate(tally->rejections[level], tally->tests);
    return row;
}

mc_rows *mc_tally_finish(mc_tally *tally)
{
    const mc_scenario *scenario = tally->scenario;
    const mc_shape *shape = &scenario->shape;
    mc_rows *rows = mc_rows_new();
    mc_rows_add(rows, MC_SCENARIOS,
                &(mc_scenario_row){shape->inputs, shape->train, shape->test,
                                   mc_sampling_names[shape->sampling]});
    for (int m = 0; m < tally->methods; m++)
        if (scenario->method[m]) {
            mc_summary_row row = summarise_method(scenario, m, &tally->method[m]);
            mc_rows_add(rows, MC_SUMMARY, &row);
        }
    for (int c = 0; c < tally->comparisons; c++)
        if (scenario->comparison[c]) {
            mc_comparison_row row = summarise_comparison(scenario, c, &tally->comparison[c]);
            mc_rows_add(rows, MC_COMPARISONS, &row);
        }
    return rows;
}
