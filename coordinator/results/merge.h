/* The loader behind resuming, extending, updating and merging. */
#pragma once

#include "coordinator/results/results.h"
#include "coordinator/results/stale_rows.h"

typedef struct {
    bool retry_failed; /* leave out failed rows, and what rests on them */
    /* If this is given, the rows that no longer hold are left out and counted here. */
    mc_stale_rows *stale;
    bool accept_edits; /* keep the rows of code that has been edited */
    GArray *edits;     /* If this is given, it gains each such mc_edit, accepted or not. */
} mc_merge_options;

/* Gives `target` the rows of `input`, whose study may have changed since. It keeps a reference to
 * the input, where the rows stay. Fits that a longer list of candidates supersedes are left out.
 * Without `how.stale`, it refuses any change that would alter or discard rows. */
bool mc_results_merge(mc_results *target, mc_results *input, mc_merge_options how, GError **error);

/* Equal repeats of a row collapse. This refuses unequal ones, which several inputs may have. */
bool mc_results_check_repeats(const mc_results *results, GError **error);
