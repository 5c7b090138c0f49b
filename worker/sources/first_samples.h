/* A function does not say which columns and categories it will give, and built-in methods need the
 * same inputs in all replications. So a scenario's first samples decide. They are the same however
 * long the study is, and a later sample that does not fit them fails. */
#pragma once

#include "worker/sources/tabular.h"

typedef struct {
    const mc_frame
        *frame;           /* of the first, without its values. Its encoding has the target's too. */
    const char **columns; /* the only ones that a sample may have; or NULL if `inputs` lists them */
    int count;            /* of those columns */
} mc_first_samples;

/* Returns a replication's table for the caller to free, or NULL with an error. */
typedef mc_delimited *mc_table_drawer(mc_sample_request request, mc_context *context,
                                      GError **error);

/* Describes the scenario's columns too. The study owns the result. */
bool mc_first_samples_read(mc_first_samples *first, mc_study *study, mc_scenario *scenario,
                           mc_table_drawer *draw, mc_context *context, GError **error);

/* Refuses a table with a column that would have been an input, had the first sample had it. */
bool mc_first_samples_check_columns(const mc_first_samples *first, const mc_delimited *table,
                                    GError **error);
