/* The verdict on a comparison, over all its replications. */
#pragma once

#include "common/study/study.h"
#include "common/table/schema.h"

/* How many pairs in all would give an 80% chance of a verdict, if the pairs so far are typical.
 * The count is infinite if no number would do. */
double mc_pairs_for_a_verdict(const mc_comparison_row *comparison, const mc_shape *shape);
