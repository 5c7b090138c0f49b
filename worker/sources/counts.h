/* The counts of rows of a source that makes its own. */
#pragma once

#include "common/study/source.h"

/* Returns a copy of a source's node, or of its split, in which each count that is a formula in the
 * vary names has become a number; or NULL with an error. */
const mc_node *mc_counts_resolve(const mc_node *source, const mc_vary_point *point, GError **error);

/* Computes a formula in the vary names, for a key whose value must be whole. */
bool mc_count_evaluate(const char *key, const mc_node *formula, const mc_vary_point *point,
                       double *count, GError **error);

/* Writes `test: 0` into a source that needs no test rows and does not count them. */
void mc_counts_complete(mc_node *source, bool has_predictors);

/* Refuses a sample that would be too large. */
bool mc_counts_check(const mc_node *source, int rows, int inputs, GError **error);
