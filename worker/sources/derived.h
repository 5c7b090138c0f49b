/* The derived columns of a source that has a file of rows. */
#pragma once

#include "common/data/delimited.h"
#include "common/study/study.h"

/* What a formula's names may stand for: the file's columns and their lags, `row` and vary names. */
typedef struct {
    const mc_delimited *file;
    mc_decimal decimal;
    const char *target;
    const char *group;           /* the column at whose changes lags stop, or NULL */
    const mc_scenario *scenario; /* whose inputs are known */
} mc_file_variables;

/* Returns [column][row] for the listed rows of the file, which are numbered from 1. A missing
 * value, or a lag from before the first row, is NaN. The caller frees the result. */
double *mc_derive_from_file(mc_file_variables variables, const int *number, int rows,
                            GError **error);

/* Refuses the target's own name in a formula that must not see it. */
bool mc_derived_check_name(const mc_derived_column *column, const char *name, const char *target,
                           GError **error);
