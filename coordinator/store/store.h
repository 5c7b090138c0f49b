/* A results file with its journal and its lock.
 *
 * The HDF5 file is only ever replaced whole. A run starts by writing one with all that is known,
 * journals each task, and ends by writing another and removing the journal. */
#pragma once

#include "coordinator/results/merge.h"
#include "coordinator/store/journal.h"
#include "coordinator/store/snapshot.h"

/* Returns all that is stored at `path`, even while a run writes there, or NULL with an error. It
 * changes no file. The caller releases the results. `known` is as for mc_snapshot_read. */
mc_results *mc_store_read(const char *path, const mc_catalogue *catalogue, mc_study *known,
                          GError **error);

/* Does the same, and has their summaries too. It returns all zeros with an error. */
mc_stored mc_store_read_and_summarise(const char *path, const mc_catalogue *catalogue,
                                      GError **error);

/* Does the same for a large and finished file, whose stored summaries spare most of the time.
 * It returns all zeros for any other file. */
mc_stored mc_store_read_finished(const char *path, const mc_catalogue *catalogue);

/* Returns text to free, such as "process 12 on node3", if a run is writing there, and otherwise
 * NULL. */
char *mc_store_writer(const char *path);

/* Merges what is stored at `path` into `results` as mc_store_open does, and refuses what that
 * would. It takes no lock and changes no file. */
bool mc_store_preview(const char *path, mc_results *results, bool overwrite, mc_merge_options how,
                      GError **error);

typedef struct mc_store mc_store;

/* Takes the lock, and merges what is stored at `path` into `results`, unless that is to be
 * overwritten. It borrows the results. Nothing stored changes before the next call. */
mc_store *mc_store_open(const char *path, mc_results *results, bool overwrite, mc_merge_options how,
                        GError **error);
void mc_store_free(mc_store *store);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(mc_store, mc_store_free)

/* Before an update drops the stale rows, this copies the file to FILE.before-update, with any
 * journal, and lists those rows. */
bool mc_store_keep_copy(const mc_store *store, const mc_stale_rows *stale, GError **error);

/* Writes the first snapshot and starts the journal, which lasts as long as the store. */
mc_journal *mc_store_begin(mc_store *store, GError **error);

/* Call it often. It writes snapshots in the background, in at most 5% of the time. */
bool mc_store_tend(mc_store *store, GError **error);

/* About how long a snapshot would take now. */
double mc_store_snapshot_seconds(const mc_store *store);

/* Writes the last snapshot and removes the journal. Returns the summaries that it wrote, for the
 * caller to free. After a failure, or past the results' `give_up_at`, the journal stays and it
 * returns NULL. */
mc_summaries *mc_store_finish(mc_store *store, GError **error);

/* After mc_store_finish has failed, this says where the rows are, as in "kept in FILE and its
 * journal". If the journal is gone, it first saves them among the temporary files. The caller frees
 * the text. */
char *mc_store_rescue(const mc_store *store);
