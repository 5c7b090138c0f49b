/* Estimates over replications, with the Monte Carlo standard errors of Morris, White and Crowther
 * (2019). What cannot be estimated is NaN. */
#pragma once

#include <stdbool.h>

enum { MC_FEWEST_PAIRS = 6 }; /* for an interval */

typedef struct {
    double mean, mcse;
} mc_mean;

typedef struct {
    double rate, mcse;
} mc_proportion;

/* The mean leaves NaNs out. */
mc_mean mc_estimate_mean(const double *values, int count);

mc_proportion mc_estimate_proportion(int hits, int count);

/* Reorders the values, of which NaNs become +infinity. */
double mc_estimate_median(double *values, int count);

typedef struct {
    double low, high;
} mc_interval;

/* Wilson's 95% interval, which has a width even at a rate of 0 or 1. The number of trials is
 * recovered from the standard error, and `count` serves where that is 0. */
mc_interval mc_interval_for_proportion(mc_proportion rate, int count);

/* The distribution-free interval for the median of sorted values: two order statistics that cover
 * it with at least 95%. That takes 6 values. */
mc_interval mc_interval_for_median(const double *sorted, int count);

/* Student's 95% interval for a mean, with Nadeau and Bengio's (2003) variance s^2 (1 / count + test
 * / train) for splits of one data set. Independent values pass 0. It too takes 6, all finite. */
mc_interval mc_interval_for_mean(const double *values, int count, double test_over_train);

/* The same for the geometric mean of positive ratios. */
mc_interval mc_interval_for_resampled_ratios(const double *ratios, int count,
                                             double test_over_train);

/* Rounds a rough figure, which must be at least 1. */
double mc_round_to_two_digits(double value);
