/* Rows of inputs with their targets, and the folds that they are cut into. */
#pragma once

#include <glib.h>

/* It borrows its arrays. */
typedef struct {
    int rows, inputs;
    const double *x; /* [row][input] */
    const double *y; /* NULL where the targets are not to be seen */
} mc_data;

static inline mc_data mc_data_slice(mc_data data, int first, int rows)
{
    return (mc_data){rows, data.inputs, data.x + (size_t)first * data.inputs,
                     data.y ? data.y + first : NULL};
}

/* The rows from `first` to before `end` are held out. */
typedef struct {
    int first, end;
} mc_fold;

/* Fold `index`, from 0, of contiguous ones. The earlier folds take the spare rows. */
mc_fold mc_fold_at(int rows, int folds, int index);

/* A copy of some rows and columns, for a fit. It lacks the held-out targets. */
typedef struct {
    mc_data train, test;
    double *x, *y;
} mc_division;

/* `column` lists the `inputs` to keep, or is NULL for all. */
mc_division mc_data_divide(mc_data data, mc_fold held, const int *column, int inputs);
void mc_division_clear(mc_division *division);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(mc_division, mc_division_clear)

double mc_mean_squared_error(const double *a, const double *b, int count);
double mc_mean_absolute_error(const double *a, const double *b, int count);
