/* How well an estimator does over replications: the measures of Morris, White and Crowther (2019),
 * each with its Monte Carlo standard error. What cannot be estimated is NaN. */
#pragma once

#include "common/statistics/monte_carlo.h"

/* One estimand in one sample. All but the estimate itself may be NaN. */
typedef struct {
    double truth, estimate, se, low, high, statistic, p_value;
} mc_estimate;

typedef struct {
    double truth; /* its mean, where it differs between replications */
    mc_mean mean, median_bias, bias, empirical_se, model_se, rmse, length;
    mc_proportion coverage, rejection;
} mc_performance;

/* A test rejects where its p-value is at most 1 - `level`. Each measure is over the estimates that
 * have what it needs. */
mc_performance mc_performance_of(const mc_estimate *estimates, int count, double level);

/* Fills in the statistic, the interval and the two-sided p-value from the standard error, by
 * Student's t. With infinite degrees of freedom that is the normal distribution. */
void mc_estimate_infer(mc_estimate *value, double hypothesis, double level, double freedom);
