/* Writes the rows of one table of a results file, a chunk at a time. Creating and closing
 * need a turn in HDF5, and writing takes its own. */
#pragma once

#include "common/hdf5/handles.h"
#include "common/study/work_item.h"
#include "coordinator/summaries/table_size.h"

typedef struct mc_stored_table mc_stored_table;

/* The bytes of one row in the file. */
size_t mc_stored_row_size(const mc_study *study, mc_table table, const mc_table_size *size);

mc_stored_table *mc_stored_table_create(mc_handle group, const mc_study *study, mc_table table,
                                        const mc_table_size *size);

/* Writes the table's among some rows, which belong to an item or to its scenario. */
void mc_stored_table_write(mc_stored_table *stored, mc_work_item item, const mc_rows *rows,
                           bool will_repeat);

bool mc_stored_table_has_rows_at_hand(const mc_stored_table *stored);

/* Writes the same rows again for another replication, with the real numbers that they have now. */
void mc_stored_table_repeat(mc_stored_table *stored, int replication);

/* Frees it. Returns errno, -1 for a failure without one, or 0. */
int mc_stored_table_close(mc_stored_table *stored);
