/* The pairs of fits of one comparison in one scenario, and what they add up to. */
#pragma once

#include "common/study/study.h"

/* It borrows its arrays of doubles. */
typedef struct {
    GArray *differences; /* the baseline's loss less the method's; NaN if either diverged */
    GArray *gains;       /* the same, with the worst possible loss for a fit that diverged */
    GArray *ratios, *p_values;
    int method_unsound, baseline_unsound, failed, wins;
    bool any_zero_loss;
} mc_pair_totals;

/* `test` is NULL if the replication was stopped before it. */
void mc_pair_totals_add(mc_pair_totals *totals, mc_loss loss, const mc_fit_row *method,
                        const mc_fit_row *baseline, const mc_test_row *test);

/* This reorders the arrays. The row borrows its text from the scenario. */
mc_comparison_row mc_pair_totals_finish(const mc_pair_totals *totals, const mc_scenario *scenario,
                                        int comparison);
