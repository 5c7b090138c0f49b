/* The results file in HDF5. One thread uses it at a time. */
#pragma once

#include "coordinator/aggregate/tables.h"

#define MC_SURPLUS_GROUP "provenance/surplus"

/* Writes a whole new file, in place. */
bool mc_snapshot_write(const mc_tables *tables, const char *path, GError **error);

/* Reads the study, the computed rows, the scenarios' shapes and the provenance. The caller frees
 * the results. It returns NULL with an error if the file is unreadable, foreign or damaged. */
mc_results *mc_snapshot_read(const char *path, const mc_catalogue *catalogue, GError **error);

/* Reads the aggregates of a complete file as they are stored, and no row of any replication. It
 * returns NULL unless this release wrote the file and they are sound. */
mc_tables *mc_snapshot_read_aggregates(const char *path, const mc_catalogue *catalogue);

/* Whether the file at least opens as one of netcarlo's results files. */
bool mc_snapshot_is_ours(const char *path);

const char *mc_snapshot_library(void);
