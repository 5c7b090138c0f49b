/* Prints a table as text, CSV, Markdown, LaTeX or HTML. Whatever is in a cell comes out as text. */
#pragma once

#include "common/base/file.h"

typedef enum {
    MC_FORMAT_TEXT,
    MC_FORMAT_CSV,
    MC_FORMAT_MARKDOWN,
    MC_FORMAT_LATEX,
    MC_FORMAT_HTML /* only for the report */
} mc_format;

/* Where printed things go, and in which form. It borrows the file. */
typedef struct {
    FILE *file;
    mc_format format;
} mc_output;

static inline mc_output mc_stdout(mc_format format)
{
    return (mc_output){stdout, format};
}

/* Sets `out` to standard output in the format of this name, or in text if the name is NULL. */
bool mc_output_parse(const char *name, mc_output *out, GError **error);

typedef struct mc_table_writer mc_table_writer;

mc_table_writer *mc_writer_new(mc_output out);

/* Prints the rest, and frees the writer. CSV goes out row by row; the others wait to be aligned. */
void mc_writer_finish(mc_table_writer *writer);

/* All columns come before the first cell. Numbers are aligned to the right. */
void mc_writer_text_column(mc_table_writer *writer, const char *title);
void mc_writer_number_column(mc_table_writer *writer, const char *title);

/* These fill the next cell, row by row. */
void mc_writer_put(mc_table_writer *writer, const char *text);
void mc_writer_printf(mc_table_writer *writer, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* To so many significant digits, but in full in CSV. NaN leaves a dash, or nothing in CSV. */
void mc_writer_number(mc_table_writer *writer, double value, int digits);
/* "1.234 (0.056)": the error to two digits, and the value to match. */
void mc_writer_estimate(mc_table_writer *writer, double value, double error);

/* Prose between tables. CSV has none. */
void mc_print_heading(mc_output out, const char *text);
void mc_print_paragraph(mc_output out, const char *text);
