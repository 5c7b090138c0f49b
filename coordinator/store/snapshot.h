/* The results file in HDF5. */
#pragma once

#include "coordinator/summaries/summaries.h"

#define MC_SURPLUS_GROUP "provenance/surplus"

/* Writes a whole new file, in place. */
bool mc_snapshot_write(const mc_summaries *summaries, const char *path, GError **error);

/* Sets the bytes that each table would take in the file, without the surplus. */
void mc_snapshot_measure(const mc_summaries *summaries, double bytes[MC_TABLES]);

/* Reads the study, the scenarios' shapes and the provenance, and indexes the computed rows. The
 * caller releases the results. It returns NULL with an error if the file is unreadable, foreign or
 * damaged. `known` is a study with its shapes, which the results share if theirs is the same, or
 * NULL. */
mc_results *mc_snapshot_read(const char *path, const mc_catalogue *catalogue, mc_study *known,
                             GError **error);

/* Replaces the rows of some results with those of a file that was just written from them. */
bool mc_snapshot_take_rows(const char *path, mc_results *results, GError **error);

/* Stored results and their summaries. It owns both. */
typedef struct {
    mc_results *results;
    mc_summaries *summaries;
} mc_stored;

void mc_stored_clear(mc_stored *stored);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(mc_stored, mc_stored_clear)

/* Opens a complete file, and reads its summaries as they are stored. It returns all zeros unless
 * this release wrote the file and all is sound. */
mc_stored mc_snapshot_read_summaries(const char *path, const mc_catalogue *catalogue);

/* Whether the file at least opens as one of netcarlo's results files. */
bool mc_snapshot_is_ours(const char *path);

const char *mc_snapshot_library(void);
