/* Which rows belong together, as in a cluster. They need not be adjacent. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* All zeros stand for no labels. */
typedef struct {
    int count;
    int *of_row; /* from 0, which it owns */
} mc_labels;

/* Numbers the distinct values in rising order. None may be NaN. NULL gives no labels. */
mc_labels mc_labels_of(const double *values, int rows);
void mc_labels_clear(mc_labels *labels);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(mc_labels, mc_labels_clear)

/* Whether the rows of each inner label share one outer label. Both must have labels. */
bool mc_labels_are_nested(mc_labels inner, mc_labels outer, int rows);

/* The units that a split or a resample keeps whole. Unit u has row[start[u]] up to before
 * row[start[u + 1]], in rising order. It owns both arrays. */
typedef struct {
    int count;
    int *start, *row;
} mc_units;

/* Without labels, each row is a unit. */
mc_units mc_units_of(mc_labels labels, int rows);
void mc_units_clear(mc_units *units);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(mc_units, mc_units_clear)

/* How many units of one size would give a mean as precise, if each unit's rows were all equal. */
double mc_units_worth(mc_units units);
