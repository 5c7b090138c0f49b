/* A text file of delimited values, as R, pandas, Excel and Stata save one. */
#pragma once

#include "common/data/reading.h"

typedef struct {
    char *path; /* for messages */
    const mc_reading *reading;
    char delimiter; /* ' ' for columns aligned with spaces */
    int columns, rows;
    int header_line; /* or that of the first row, if there is no header */
    char **name;     /* "" for a column without one */
    GString *text;
    GArray *cell_at, *line; /* guint32: offsets into the text, and each row's line */
    GArray
        *joined_lines; /* an mc_line_range for each row with a cell that seems to hold other rows */
} mc_delimited;

typedef enum {
    MC_TO_TRAIN,   /* there are at least two columns, and empty rows do not count */
    MC_TO_PREDICT, /* a row of empty cells counts, or later predictions would shift unseen */
} mc_purpose;

/* The header is found by a `column` that it must have. The result borrows the reading. */
mc_delimited *mc_delimited_parse(const char *path, GBytes *bytes, const mc_reading *reading,
                                 const char *column, mc_purpose purpose, GError **error);
void mc_delimited_free(mc_delimited *file);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(mc_delimited, mc_delimited_free)

static inline const char *mc_delimited_cell(const mc_delimited *file, int row, int column)
{
    return file->text->str +
           g_array_index(file->cell_at, guint32, (size_t)row * file->columns + column);
}

static inline bool mc_delimited_is_missing(const mc_delimited *file, int row, int column)
{
    return mc_reading_is_missing(file->reading, mc_delimited_cell(file, row, column));
}

static inline int mc_delimited_line(const mc_delimited *file, int row)
{
    return (int)g_array_index(file->line, guint32, row);
}

/* Returns the position of the one column of this name, or -1 with an error. */
int mc_delimited_find(const mc_delimited *file, const char *name, GError **error);

/* Sets an error that starts with the cell's line and column; row -1 is the header. Always false. */
bool mc_delimited_refuse(const mc_delimited *file, int row, int column, GError **error,
                         const char *format, ...) G_GNUC_PRINTF(5, 6);
