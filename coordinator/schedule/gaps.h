/* Which work items some results still lack. */
#pragma once

#include "coordinator/results/results.h"

/* Some items that are not complete. Either all of them have rows already, or none has. */
typedef struct {
    mc_block block;
    bool is_begun;
    gint64 pieces; /* that they have finished, in all */
} mc_gap;

/* Returns the gaps among a shard's replications of a scenario up to `last`, or among its searches.
 * They are in order, in an array for the caller to free. */
GArray *mc_find_gaps(const mc_results *results, mc_shard shard, int scenario, int last);
