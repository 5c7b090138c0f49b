/* Reads the rows of one table of a results file. Columns are found by name.
 *
 *     for (mc_table_reader_seek(reader, first, end); mc_table_reader_next(reader);)
 *         mc_table_reader_encode(reader, bytes); */
#pragma once

#include "common/hdf5/handles.h"
#include "coordinator/results/table_columns.h"

typedef struct {
    mc_table table;
    gint64 rows;
    size_t row_size; /* as the file has it */
    /* What the row at hand belongs to. Its replication is 0 for a scenario as a whole. */
    mc_work_item item;
    bool is_damaged;
    /* The rest are the reader's own. */
    int version;
    mc_table_columns *columns;
    size_t *offset; /* of each column in a row, and then the row's size */
    mc_handle dataset, type;
    guint8 *buffer, *row, *buffer_end;
    gint64 next, end; /* the rows that are yet to be read into the buffer */
    guint8 *scenario; /* the columns that name that of `item`, to spare most rows the look-up */
} mc_table_reader;

/* Whether a group must have the table, or has it though it need not. `version` is that of the
 * file's format. */
bool mc_table_is_stored(mc_handle group, int version, const mc_study *study, mc_table table);

/* Returns NULL if the table is missing or damaged. */
mc_table_reader *mc_table_reader_open(mc_handle group, int version, const mc_study *study,
                                      mc_table table);
void mc_table_reader_free(mc_table_reader *reader);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(mc_table_reader, mc_table_reader_free)

void mc_table_reader_seek(mc_table_reader *reader, gint64 first, gint64 end);

/* Returns false at the end, and at damage. */
bool mc_table_reader_next(mc_table_reader *reader);

/* Appends the bytes of the row at hand, in this release's layout. Its text is not checked. */
void mc_table_reader_encode(const mc_table_reader *reader, GByteArray *bytes);

/* Adds a copy of the row at hand. Returns false if it is damaged. */
bool mc_table_reader_take(const mc_table_reader *reader, mc_rows *rows);
