/* Prints a table as text, CSV, Markdown, LaTeX or HTML. Whatever is in a cell comes out as text. */
#pragma once

#include "cli/print/escape.h"
#include "common/base/file.h"

/* Where printed things go, and in which form. It borrows the file. */
typedef struct {
    FILE *file;
    mc_format format;
    bool has_decimals; /* Otherwise each column has as many as its figures need. */
    int decimals;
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

/* Sets a heading over the columns that follow, or none if it is NULL. CSV and Markdown have one row
 * of titles, so there the heading and `joint` go before each title. */
void mc_writer_group(mc_table_writer *writer, const char *heading, const char *joint);

/* These fill the next cell, row by row. A figure asks for some digits, and all those of a column
 * then get the same number of decimals. */
void mc_writer_put(mc_table_writer *writer, const char *text);
void mc_writer_printf(mc_table_writer *writer, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* To so many significant digits, but in full in CSV. NaN leaves a dash, or nothing in CSV. */
void mc_writer_number(mc_table_writer *writer, double value, int digits);
/* "1.234 (0.056)": the error to two digits, and the value to match. */
void mc_writer_estimate(mc_table_writer *writer, double value, double error);

/* The same with at least three decimals, as a rate of 0 or 1 has no error to go by. */
void mc_writer_rate(mc_table_writer *writer, double rate, double error);
/* "0.91 to 0.99". */
void mc_writer_range(mc_table_writer *writer, double low, double high, int digits);
/* To so many decimals, with a star for each of 10%, 5% and 1% that the p-value is below. */
void mc_writer_starred(mc_table_writer *writer, double value, int decimals, double p_value);

/* Prose between tables. CSV has none, and LaTeX has it as comments. */
void mc_print_heading(mc_output out, const char *text);
void mc_print_paragraph(mc_output out, const char *text);
