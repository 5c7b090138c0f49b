/* The key `split` of a source whose rows come as a table: which of them test. */
#pragma once

#include "worker/data/splits.h"
#include "worker/sources/source_type.h"

typedef struct {
    enum { MC_SPLIT_RANDOM, MC_SPLIT_LAST, MC_SPLIT_LISTED } kind;
    double test;                    /* a share of the rows, or from 1 up their number */
    const mc_node *node;            /* the value under `test`, `last` or `rows` */
    const mc_listed_splits *listed; /* The source reads these when it is bound. */
} mc_split;

/* Writes a split without test rows into a source that needs none and has no split. */
void mc_split_complete(mc_node *source, bool has_predictors);

/* It reads the source's `horizon` too. */
bool mc_split_read(mc_split *split, mc_source *source, const mc_vary_point *point, GError **error);

/* Settles the default, now that it is known whether the rows are a series, and sets the scenario's
 * counts of rows. `table` is for messages. */
bool mc_split_bind(mc_split *split, mc_scenario *scenario, const mc_frame *frame, const char *table,
                   GError **error);

/* Returns the frame's rows in the sample's order, for the caller to free. `test` says how many
 * should test, and gets how many do. `group` numbers each row's from 0, or is NULL. */
int *mc_split_rows(const mc_split *split, mc_sample_request request, int rows, const double *group,
                   int *test);

/* Warns of a split that trains on rows which come after the test rows. */
void mc_split_review(const mc_split *split, const mc_scenario *scenario, const mc_log *log);
