#include "common/statistics/monte_carlo.h"

#include "common/statistics/scale.h"

#include <glib.h>
#include <gsl/gsl_cdf.h>
#include <gsl/gsl_randist.h>
#include <gsl/gsl_statistics_double.h>
#include <math.h>

mc_mean mc_estimate_mean(const double *values, int count)
{
    g_autofree double *known = g_new(double, count + 1);
    int n = 0;
    for (int i = 0; i < count; i++)
        if (!isnan(values[i]))
            known[n++] = values[i];
    if (n == 0)
        return (mc_mean){NAN, NAN};
    mc_scale scale = mc_scale_of(known, 1, n);
    double spread = scale.constant ? 0 : scale.spread;
    double cubes = 0;
    for (int i = 0; !scale.constant && i < n; i++) {
        double z = mc_scale_apply(scale, known[i]);
        cubes += z * z * z;
    }
    return (mc_mean){scale.center, n > 1 ? spread / sqrt(n - 1) : NAN, cubes / n};
}

mc_proportion mc_estimate_proportion(int hits, int count)
{
    if (count == 0)
        return (mc_proportion){NAN, NAN};
    double rate = (double)hits / count;
    return (mc_proportion){rate, sqrt(rate * (1 - rate) / count)};
}

double mc_estimate_median(double *values, int count)
{
    for (int i = 0; i < count; i++)
        values[i] = isnan(values[i]) ? INFINITY : values[i];
    return count ? gsl_stats_median(values, 1, (size_t)count) : NAN;
}

double mc_critical_value(int intervals)
{
    return gsl_cdf_ugaussian_Qinv(mc_tail_for(intervals));
}

mc_interval mc_interval_for_proportion(mc_proportion rate, int count, int intervals)
{
    double p = rate.rate, n = rate.mcse > 0 ? p * (1 - p) / (rate.mcse * rate.mcse) : count;
    double z = mc_critical_value(intervals), pull = z * z / n;
    double margin = z * sqrt((p * (1 - p) + pull / 4) / n);
    return (mc_interval){(p + pull / 2 - margin) / (1 + pull),
                         (p + pull / 2 + margin) / (1 + pull)};
}

/* The most values that can be left out at each end: P(Binomial(count, 1/2) <= that) <= 2.5%. Six
 * standard deviations out, the tail is too small to matter. */
static int outside_of_interval(int count)
{
    int next = (int)fmax(0, count / 2.0 - 3 * sqrt(count));
    for (double tail = 0;
         (tail += gsl_ran_binomial_pdf((unsigned)next, 0.5, (unsigned)count)) <= 0.025;)
        next++;
    return next - 1;
}

/* Selecting a value leaves the smaller ones before it, and so the second search is shorter. */
static mc_interval move_ends_aside(double *values, int count, int outside)
{
    double low = gsl_stats_select(values, 1, (size_t)count, (size_t)outside);
    return (mc_interval){low, gsl_stats_select(values + outside, 1, (size_t)(count - outside),
                                               (size_t)(count - 2 * outside - 1))};
}

mc_interval mc_interval_for_median(double *values, int count)
{
    return count < MC_FEWEST_PAIRS ? (mc_interval){NAN, NAN}
                                   : move_ends_aside(values, count, outside_of_interval(count));
}

mc_interval mc_interval_for_mean(const double *values, int count, double test_over_train)
{
    bool usable = count >= MC_FEWEST_PAIRS;
    for (int i = 0; i < count; i++)
        usable = usable && isfinite(values[i]);
    if (!usable)
        return (mc_interval){NAN, NAN};
    mc_mean mean = mc_estimate_mean(values, count);
    double margin =
        gsl_cdf_tdist_Pinv(0.975, count - 1) * mean.mcse * sqrt(1 + count * test_over_train);
    return (mc_interval){mean.mean - margin, mean.mean + margin};
}

mc_interval mc_interval_for_resampled_ratios(const double *ratios, int count,
                                             double test_over_train)
{
    g_autofree double *logs = g_new(double, count + 1);
    for (int i = 0; i < count; i++)
        logs[i] = log(ratios[i]);
    g_autofree double *ranked = g_memdup2(logs, count * sizeof *logs);
    double median = count >= MC_FEWEST_PAIRS ? mc_estimate_median(ranked, count) : NAN;
    if (!isfinite(median))
        return (mc_interval){exp(median), exp(median)};
    for (int i = 0; i < count; i++)
        logs[i] = CLAMP(logs[i], median - M_LN10, median + M_LN10);
    mc_interval range = mc_interval_for_mean(logs, count, test_over_train);
    return (mc_interval){exp(range.low), exp(range.high)};
}

mc_mean mc_statistic_mean(double *values, int count)
{
    double endless = 0; /* Infinities of both signs leave NaN. */
    for (int i = 0; i < count; i++)
        endless += isinf(values[i]) ? values[i] : 0;
    return endless != 0 ? (mc_mean){endless, NAN} : mc_estimate_mean(values, count);
}

mc_mean mc_statistic_rate(double *values, int count)
{
    int hits = 0;
    for (int i = 0; i < count; i++)
        hits += values[i] != 0;
    mc_proportion rate = mc_estimate_proportion(hits, count);
    return (mc_mean){rate.rate, rate.mcse};
}

mc_mean mc_statistic_median(double *values, int count)
{
    if (count < MC_FEWEST_PAIRS)
        return (mc_mean){mc_estimate_median(values, count), NAN};
    int outside = outside_of_interval(count);
    mc_interval range = move_ends_aside(values, count, outside);
    return (mc_mean){mc_estimate_median(values + outside, count - 2 * outside),
                     (range.high - range.low) / (2 * mc_critical_value(1))};
}

/* A sample's variance has the relative variance (kurtosis - (n - 3) / (n - 1)) / n. */
mc_mean mc_statistic_sd(double *values, int count)
{
    mc_mean mean = mc_estimate_mean(values, count);
    double spread = mean.mcse * sqrt(count), kurtosis = 0;
    if (!(spread > 0))
        return (mc_mean){spread, spread};
    for (int i = 0; i < count; i++) {
        double z = (values[i] - mean.mean) / spread;
        values[i] = z * z;
        kurtosis += values[i] * values[i] * count / ((count - 1.0) * (count - 1.0));
    }
    return (mc_mean){spread, spread / 2 * sqrt((kurtosis - (count - 3.0) / (count - 1)) / count),
                     mc_estimate_mean(values, count).skewness};
}

mc_mean mc_statistic_root_mean_square(double *values, int count)
{
    for (int i = 0; i < count; i++)
        values[i] *= values[i];
    mc_mean square = mc_estimate_mean(values, count);
    double root = sqrt(square.mean);
    return (mc_mean){root, root > 0 ? square.mcse / (2 * root) : square.mcse, square.skewness};
}

double mc_round_to_two_digits(double value)
{
    double unit = fmax(1, pow(10, floor(log10(value)) - 1));
    return unit * round(value / unit);
}
