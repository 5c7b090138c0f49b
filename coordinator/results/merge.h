/* The loader behind resuming, extending and merging. */
#pragma once

#include "coordinator/results/results.h"

typedef struct {
    bool retry_failed; /* leave out failed rows, and what rests on them */
    bool mix_numerics;
} mc_merge_options;

/* Moves the rows of `part` into `whole`, whose study may have grown since. Fits that a longer list
 * of candidates supersedes are left out. Equal repeats collapse. It refuses unequal ones, and any
 * change that would alter or discard rows; both results are then only fit to be freed. */
bool mc_results_merge(mc_results *whole, mc_results *part, mc_merge_options how, GError **error);
