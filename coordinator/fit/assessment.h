/* One estimator fitted to all rows of a file, and cross-validated as a whole beside OLS. */
#pragma once

#include "worker/estimators/estimator.h"

typedef struct {
    const mc_estimator *estimator;
    const mc_candidate *candidate;
    mc_data data;
    int folds; /* 0 for none */
    mc_key key;
    const mc_tools *tools;
    int threads;
} mc_assignment;

typedef struct {
    mc_fit fit;
    /* For each row, in a shuffled order. The predictions are from fits that did not see the row;
     * where one was not sound enough to have any, they are NaN. */
    double *observed, *predicted, *by_ols;
    int unsound_folds;
} mc_assessment;

/* It shows its progress. The results do not depend on the threads. */
mc_assessment mc_assess(const mc_assignment *assignment);
void mc_assessment_clear(mc_assessment *assessment);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(mc_assessment, mc_assessment_clear)
