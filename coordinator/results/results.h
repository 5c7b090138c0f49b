/* A study and its computed rows. The rows stay on disk, and are loaded an excerpt at a time.
 *
 * A failure to load is kept, as a stream keeps its error, and later excerpts are empty. So whoever
 * has read rows calls mc_results_check before relying on them. */
#pragma once

#include "common/message/protocol.h"
#include "coordinator/results/excerpt.h"

/* An excerpt that the results size themselves has about this much, or else one replication. */
enum { MC_EXCERPT_BYTES = 2 << 20 };

/* One place that has rows, such as a results file or a journal. */
typedef struct {
    /* About how many bytes it has in a span. It may be NULL, and so may `free`. */
    double (*weigh)(const void *state, mc_span span);
    /* Adds its rows to those that earlier layers have put in the excerpt. It ignores what a journal
     * has past so many bytes. Two threads may call it at once. */
    bool (*load)(const void *state, mc_excerpt *excerpt, gint64 journaled, GError **error);
    GDestroyNotify free;
} mc_layer_type;

typedef struct mc_results_reader mc_results_reader;

typedef struct mc_results {
    mc_study *study;
    char generation[37];           /* a UUID that ties a journal to its results file */
    mc_rows *runs;                 /* provenance: rows of MC_RUNS */
    mc_method_time *times;         /* provenance: totals, as [scenario][method] */
    int last_replication;          /* None after it has rows. */
    gint64 journaled;              /* the bytes of a journal that they cover */
    _Atomic double give_up_at;     /* by mc_clock_wall; after that, loading fails with MC_STOPPED */
    bool has_rows_only_in_journal; /* among those that have been loaded */
    bool has_retired_rows;         /* It may have, as files of formats 1 and 2 do. */
    /* The rest are the results' own. */
    GArray *layers;
    mc_results_reader *reader;
    struct mc_results *original; /* of a frozen copy */
} mc_results;

/* Takes the study over, and starts a new generation. */
mc_results *mc_results_new(mc_study *study);
mc_results *mc_results_ref(mc_results *results);
void mc_results_unref(mc_results *results);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(mc_results, mc_results_unref)

/* Returns the results as they are now, which another thread can read while a run adds to them. */
mc_results *mc_results_freeze(mc_results *results);

/* Takes the state over. The layer has no rows past `last_replication`. */
void mc_results_add_layer(mc_results *results, const mc_layer_type *type, void *state,
                          int last_replication);

/* Adds a copy of one sound record, which stays in memory. */
void mc_results_add(mc_results *results, const mc_record *record);

/* Adds to a method's total. It passes over a scenario or a method that the study lacks. */
void mc_results_add_time(mc_results *results, mc_method_time time);

static inline mc_method_time *mc_results_time(const mc_results *results, int scenario, int m)
{
    return &results->times[(size_t)scenario * mc_names_count(results->study->methods) + m];
}

/* Removes all rows. No frozen copy may exist meanwhile. */
void mc_results_clear(mc_results *results);

/* Fails if loading has, or if the time is up. */
bool mc_results_check(const mc_results *results, GError **error);

double mc_results_weigh(const mc_results *results, mc_span span);

/* Returns the whole span, for the caller to free. */
mc_excerpt *mc_results_load(const mc_results *results, mc_span span);

/* Does the same for as much of the span's start as fits in MC_EXCERPT_BYTES. */
mc_excerpt *mc_results_load_start(const mc_results *results, mc_span span);

/* Replaces `rows` with an item's, as mc_excerpt_read does. Their text lasts until the next call, or
 * for a search as long as the results. To go through many replications, a walk is quicker. */
void mc_results_read(const mc_results *results, mc_work_item item, mc_rows *rows);

/* The shard that all runs so far have computed, or else the whole, which is shard 1 of 1. */
mc_shard mc_results_shard(const mc_results *results);
