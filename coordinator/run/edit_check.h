/* What --accept-edits does to see that an edit has changed no result. */
#pragma once

#include "coordinator/results/edits.h"
#include "coordinator/results/results.h"

/* Repeats stored replications of what was edited for a few seconds, and at least one in each such
 * scenario. It refuses if any row comes out otherwise. */
bool mc_edits_check(const mc_results *results, const GArray *edits, GError **error);
