/* Diebold and Mariano's (1995) test that one fitted model predicts better than another, which is
 * eqs. 22-24 of Calvo-Pardo, Mancini and Olmo, and Clark and West's (2007) for nested models. */
#pragma once

#include "common/statistics/loss.h"
#include "common/statistics/test_options.h"
#include "worker/data/dataset.h"

typedef struct {
    double difference, statistic, p_value;
} mc_test_result;

/* The lags of a test on these rows, which are 0 if it has none. */
int mc_test_lags(mc_test_options options, int rows);

/* `gain` is the baseline's loss less the method's, for each test row. Without lags, dependent rows
 * get the t test of contrasts.h, whose p-value comes from flipped signs if the groups are few and
 * very unequal. No variance gives NaN. */
mc_test_result mc_diebold_mariano(const double *gain, mc_data rows, mc_test_options options);

typedef struct {
    const double *actual;
    mc_predictions by_method, by_baseline;
    mc_data rows; /* of which only the number and the dependence are read */
} mc_paired_predictions;

/* The same test, from the predictions. There is no test where the gain varies by no more than the
 * rounding of the predictions could make it, and a difference that is no larger than that is 0.
 * Clark and West's adjustment enters the statistic, and not the difference. */
mc_test_result mc_test_predictions(mc_paired_predictions pair, mc_loss loss,
                                   mc_test_options options);
