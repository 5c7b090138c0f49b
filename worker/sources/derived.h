/* Computes formulas over a file's rows, and the columns that the methods ask of it. */
#pragma once

#include "common/study/study.h"
#include "worker/data/frame.h"

/* What a formula's names may stand for: the file's columns and their lags, `row` and vary names. */
typedef struct {
    mc_delimited *file; /* It gains the lags that the formulas use. */
    mc_decimal decimal;
    const char *target;
    const mc_scenario *scenario; /* whose inputs are known */
} mc_file_variables;

/* Reads each column that a method names as if it were an input of the request, with the same
 * checks. One with categories gets its dummies, as further derived columns. */
bool mc_derived_read_as_inputs(mc_scenario *scenario, mc_delimited *file,
                               const mc_frame_request *request, const mc_frame *rows,
                               GError **error);

/* Fills [column][row] for the listed rows of the file, which are numbered from 1. A missing
 * value, or a lag from before the first row, is NaN. */
bool mc_derive_from_file(mc_file_variables variables, const int *number, int rows, double *result,
                         GError **error);

/* Returns a formula's value in each row of the file, for the caller to free. `name` is that of the
 * column which it defines, and `operands` gains the columns that it reads, as int. Either may be
 * NULL. */
double *mc_derived_evaluate(const mc_scenario *scenario, mc_delimited *file, const char *name,
                            const mc_node *formula, GArray *operands, GError **error);

/* Refuses the target's own name in a formula that must not see it. */
bool mc_derived_check_name(const mc_derived_column *column, const char *name, const char *target,
                           GError **error);
