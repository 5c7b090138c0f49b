/* What some results add up to: the rows of /summaries and of the other tables of each scenario, and
 * how much is done. */
#pragma once

#include "coordinator/results/results.h"
#include "coordinator/summaries/table_size.h"

typedef struct {
    mc_rows *rows;
    int wanted; /* replications. Under a precision, it is the most until the scenario stops. */
    int done;
} mc_scenario_summaries;

/* It borrows the results, which must not change meanwhile. Under a precision, the replications past
 * a scenario's stop are its surplus, and count for nothing here. */
typedef struct {
    const mc_results *results;
    mc_scenario_summaries *scenario;
    GStringChunk *text; /* of the rows of all scenarios */
    int searches_done;
    const char *failing_method; /* one whose results have all failed, or NULL */
    /* These are of the rows of the work items. */
    mc_table_size size[MC_TABLES], surplus_size[MC_TABLES];
} mc_summaries;

/* They are wrong unless mc_results_check then passes. */
mc_summaries *mc_summaries_new(const mc_results *results);

/* Returns summaries without any rows, for a reader to fill from a file. */
mc_summaries *mc_summaries_new_empty(const mc_results *results);

void mc_summaries_free(mc_summaries *summaries);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(mc_summaries, mc_summaries_free)

/* The work items that have anything to compute, and those of them that are done. */
typedef struct {
    gint64 all, done;
    mc_item_count count;
} mc_completion;

mc_completion mc_summaries_completion(const mc_summaries *summaries);

/* The same, but a shard is judged by its own share. */
mc_completion mc_summaries_own_completion(const mc_summaries *summaries);

static inline bool mc_summaries_are_complete(const mc_summaries *summaries)
{
    mc_completion items = mc_summaries_completion(summaries);
    return items.done == items.all;
}

/* Whether a run of these results has nothing left to do, and no method has only ever failed. */
bool mc_summaries_are_finished(const mc_summaries *summaries);

/* Fails if a method has only ever failed. */
bool mc_summaries_check_methods(const mc_summaries *summaries, GError **error);
