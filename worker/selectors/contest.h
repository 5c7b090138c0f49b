/* One method's candidates in one replication, and the fits that can be asked of them. */
#pragma once

#include "worker/data/sample.h"
#include "worker/estimators/estimator.h"

typedef struct {
    const mc_method *method;
    const mc_tools *tools;
    mc_key key;
    GArray *candidates; /* of mc_candidate, by rising number */
    const mc_scenario *scenario;
} mc_contest;

/* `warnings`, if given, gains text to free. It fails only for a study that was not reviewed. */
mc_contest *mc_contest_new(const mc_study *study, int scenario, int replication, int method,
                           const mc_tools *tools, GPtrArray *warnings, GError **error);
void mc_contest_free(mc_contest *contest);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(mc_contest, mc_contest_free)

/* NULL if there is none with that number. */
const mc_candidate *mc_contest_candidate(const mc_contest *contest, int number);

/* The sample's first `rows`, in the columns that the method sees. */
mc_division mc_contest_divide(const mc_contest *contest, const mc_sample *sample, int rows,
                              mc_fold held);

typedef struct {
    mc_fit fit;
    double mse, mae, risk, train_mse;
} mc_outcome;

void mc_outcome_clear(mc_outcome *outcome);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(mc_outcome, mc_outcome_clear)

/* Fits on all the training rows, and predicts the test rows. */
mc_outcome mc_contest_fit(const mc_contest *contest, const mc_sample *sample,
                          const mc_candidate *candidate);

/* Fills in the trial's status, errors and flops by k-fold cross-validation on the training rows,
 * for its share of the epochs. */
void mc_contest_cross_validate(const mc_contest *contest, const mc_sample *sample,
                               const mc_candidate *candidate, mc_trial_row *trial);
