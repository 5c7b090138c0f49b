/* Where a scenario stops under `precision`: at the first of a fixed series of checkpoints whose
 * replications are all complete and meet every target. That depends on the rows alone. */
#pragma once

#include "coordinator/results/results.h"

typedef struct {
    int checkpoint; /* the next to be judged, or the one that it stops at */
    int passed;     /* the last that was judged, or 0 */
    bool has_stopped;
} mc_stopping_rule;

/* Takes a rule, which starts as zeros, as far as the rows allow. It stops at `replications` at the
 * latest. */
void mc_stopping_rule_advance(mc_stopping_rule *rule, const mc_results *results, int scenario);

/* Adds the rows of /precision to a scenario's other summaries, which are of so many replications.
 */
void mc_precision_add(const mc_study *study, int replications, bool has_stopped,
                      mc_rows *summaries);
