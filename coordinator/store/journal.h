/* The journal, FILE.journal: a header with the study, and then the records of one run. A task is
 * done once its record is synced here. */
#pragma once

#include "coordinator/results/results.h"

char *mc_journal_path(const char *results_path);

/* Whether there is a file here that starts as a journal does. */
bool mc_journal_is_at(const char *path);

typedef struct mc_journal mc_journal;

/* Replaces any earlier journal in one step, so the results file must hold its rows by then. */
mc_journal *mc_journal_start(const char *path, const mc_results *results, GError **error);
void mc_journal_free(mc_journal *journal);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(mc_journal, mc_journal_free)

/* Appends whole records, and returns once they are on the disk. */
bool mc_journal_commit(mc_journal *journal, const guint8 *records, size_t length, GError **error);

typedef struct {
    bool foreign;   /* it is not this file's journal, or its header is unreadable */
    size_t damaged; /* bytes that had to be skipped, not counting a torn tail */
} mc_replay;

/* Adds a journal's rows to `*results`, or makes the results from it alone if that is NULL. */
bool mc_journal_replay(GBytes *journal, const mc_catalogue *catalogue, mc_results **results,
                       mc_replay *replay, GError **error);
