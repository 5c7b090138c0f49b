/* A text file of delimited values, as R, pandas, Excel and Stata save one.
 * Only this module knows libcsv. */
#pragma once

#include "common/base/error.h"

typedef struct {
    char *path;     /* for messages */
    char delimiter; /* ' ' for columns aligned with spaces */
    int columns, rows;
    int header_line;
    char **name; /* "" for a column without one */
    GString *text;
    GArray *cell_at, *line; /* guint32: offsets into the text, and each row's line */
} mc_delimited;

typedef enum {
    MC_TO_TRAIN,   /* there are at least two columns, and empty rows do not count */
    MC_TO_PREDICT, /* a row of empty cells counts, or later predictions would shift unseen */
} mc_purpose;

/* The header is the first row that has the column `anchor` and fits the row after it, which settles
 * the delimiter and passes over any title. */
mc_delimited *mc_delimited_parse(const char *path, GBytes *bytes, const char *anchor,
                                 mc_purpose purpose, GError **error);
void mc_delimited_free(mc_delimited *file);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(mc_delimited, mc_delimited_free)

static inline const char *mc_delimited_cell(const mc_delimited *file, int row, int column)
{
    return file->text->str +
           g_array_index(file->cell_at, guint32, (size_t)row * file->columns + column);
}

/* Sets an error that starts with the cell's line and column; row -1 is the header. Always false. */
bool mc_delimited_refuse(const mc_delimited *file, int row, int column, GError **error,
                         const char *format, ...) G_GNUC_PRINTF(5, 6);
