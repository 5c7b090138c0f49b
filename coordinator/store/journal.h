/* The journal, FILE.journal: a header with the study, and then the records of one run. A task is
 * done once its records are synced here. */
#pragma once

#include "common/base/file.h"
#include "coordinator/results/results.h"

char *mc_journal_path(const char *results_path);

/* Whether there is a file here that starts as a journal does. */
bool mc_journal_is_at(const char *path);

typedef struct mc_journal mc_journal;

/* Replaces any earlier journal in one step, so the results file must hold its rows by then. The new
 * one becomes a layer of the results, which must outlast it. */
mc_journal *mc_journal_start(const char *path, mc_results *results, GError **error);
void mc_journal_free(mc_journal *journal);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(mc_journal, mc_journal_free)

/* Appends sound records, and returns once they are on the disk. */
bool mc_journal_commit(mc_journal *journal, mc_frames frames, GError **error);

/* Lets the results see all that is committed, which another thread may have done. */
void mc_journal_reveal(const mc_journal *journal, mc_results *results);

typedef struct {
    bool foreign;   /* it is not this file's journal, or its header is unreadable */
    size_t damaged; /* bytes that had to be skipped, not counting a torn tail */
} mc_replay;

/* Indexes the journal that is open at `path`, and makes it a layer of `*results`. If that is NULL,
 * it makes the results from the journal alone. */
bool mc_journal_replay(FILE *file, const char *path, const mc_catalogue *catalogue,
                       mc_results **results, mc_replay *replay, GError **error);
