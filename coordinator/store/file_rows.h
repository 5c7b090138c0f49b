/* The computed rows of a results file, as a layer of some results. */
#pragma once

#include "common/hdf5/handles.h"
#include "coordinator/results/results.h"

/* Reads through the tables once, which verifies their checksums, and indexes them. They stay open,
 * so it does no harm if a run replaces the file later. `version` is that of the file's format. */
bool mc_file_rows_add(mc_results *results, mc_handle file, int version, const char *path,
                      GError **error);

/* Refuses a file that is damaged in a place, such as a table, unless the cause lay outside it.
 * Always false. */
bool mc_file_refuse_damage(const char *path, const char *place, GError **error);
