#include "common/statistics/performance.h"

#include <glib.h>
#include <gsl/gsl_cdf.h>
#include <gsl/gsl_sort_double.h>
#include <math.h>

static const mc_mean unknown = {NAN, NAN};

/* The root of a mean of squares, with its error by the delta method. */
static mc_mean root_mean_square(const double *values, int count)
{
    g_autofree double *squares = g_new(double, count + 1);
    for (int i = 0; i < count; i++)
        squares[i] = values[i] * values[i];
    mc_mean square = mc_estimate_mean(squares, count);
    double root = sqrt(square.mean);
    return (mc_mean){root, root > 0 ? square.mcse / (2 * root) : square.mcse};
}

/* Its error is that which the distribution-free 95% interval implies. It sorts the values. */
static mc_mean median_of(double *values, int count)
{
    gsl_sort(values, 1, (size_t)count);
    mc_interval range = mc_interval_for_median(values, count);
    return (mc_mean){mc_estimate_median(values, count),
                     (range.high - range.low) / (2 * gsl_cdf_ugaussian_Pinv(0.975))};
}

static void rate_intervals(const mc_estimate *estimates, int count, double level,
                           mc_performance *result)
{
    g_autofree double *lengths = g_new(double, count + 1);
    int intervals = 0, covering = 0, tests = 0, rejecting = 0;
    bool any_endless = false;
    for (int i = 0; i < count; i++) {
        mc_estimate own = estimates[i];
        lengths[i] = own.high - own.low;
        any_endless = any_endless || isinf(lengths[i]);
        intervals += !isnan(lengths[i]) && !isnan(own.truth);
        covering += own.low <= own.truth && own.truth <= own.high;
        tests += !isnan(own.p_value);
        rejecting += own.p_value <= (1 - level) * (1 + 1e-12); /* 1 - 0.9 is below 0.1. */
    }
    result->length = any_endless ? (mc_mean){INFINITY, NAN} : mc_estimate_mean(lengths, count);
    result->coverage = mc_estimate_proportion(covering, intervals);
    result->rejection = mc_estimate_proportion(rejecting, tests);
}

mc_performance mc_performance_of(const mc_estimate *estimates, int count, double level)
{
    g_autofree double *values = g_new0(double, count + 1);
    mc_performance result = {.median_bias = unknown};
    for (int i = 0; i < count; i++)
        values[i] = estimates[i].truth - estimates[0].truth; /* A constant stays exact. */
    result.truth = count ? estimates[0].truth + mc_estimate_mean(values, count).mean : NAN;
    for (int i = 0; i < count; i++)
        values[i] = estimates[i].se;
    result.model_se = root_mean_square(values, count);
    for (int i = 0; i < count; i++)
        values[i] = estimates[i].estimate;
    result.mean = mc_estimate_mean(values, count);
    for (int i = 0; i < count; i++)
        values[i] -= estimates[i].truth;
    result.bias = mc_estimate_mean(values, count);
    result.rmse = root_mean_square(values, count);
    if (!isnan(result.truth))
        result.median_bias = median_of(values, count);
    double spread = (isnan(result.truth) ? result.mean : result.bias).mcse * sqrt(count);
    result.empirical_se = count > 1 ? (mc_mean){spread, spread / sqrt(2.0 * (count - 1))} : unknown;
    rate_intervals(estimates, count, level, &result);
    return result;
}

/* Finding Student's quantile takes longer than a small regression, which asks for the same one in
 * every replication. */
static double critical_value(double level, double freedom)
{
    static _Thread_local struct {
        double level, freedom, value;
    } last;
    if (last.level != level || last.freedom != freedom)
        last.value = isinf(freedom) ? gsl_cdf_ugaussian_Qinv((1 - level) / 2)
                                    : gsl_cdf_tdist_Qinv((1 - level) / 2, freedom);
    last.level = level;
    last.freedom = freedom;
    return last.value;
}

void mc_estimate_infer(mc_estimate *value, double hypothesis, double level, double freedom)
{
    double margin = critical_value(level, freedom) * value->se;
    value->low = value->estimate - margin;
    value->high = value->estimate + margin;
    value->statistic = (value->estimate - hypothesis) / value->se;
    double size = fabs(value->statistic);
    value->p_value = !isfinite(size)  ? 1 / size
                     : isinf(freedom) ? 2 * gsl_cdf_ugaussian_Q(size)
                                      : 2 * gsl_cdf_tdist_Q(size, freedom);
}
