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
    int blocks; /* the tables and paragraphs so far, which empty lines keep apart */
} mc_output;

/* Sets `out` to standard output in the format of this name, or in text if the name is NULL. */
bool mc_output_parse(const char *name, mc_output *out, GError **error);

typedef struct mc_table_writer mc_table_writer;

/* The heading may be NULL. A table without columns prints nothing, and neither its heading. */
mc_table_writer *mc_writer_new(mc_output *out, const char *heading, ...) G_GNUC_PRINTF(2, 3);

/* Prints the rest, then any legend, and frees the writer. CSV goes out row by row; the others wait
 * to be aligned. */
void mc_writer_finish(mc_table_writer *writer, const char *legend);

typedef void mc_put_rows(mc_table_writer *writer, const void *data);

/* Prints all of a table's rows while holding only one. `put_rows` must put the same rows each time:
 * it is called to choose the decimals, to measure the widths and to print, or once for CSV. */
void mc_writer_stream(mc_table_writer *writer, mc_put_rows *put_rows, const void *data);

/* Starts a row. All rows have the same cells, and the first row gives the columns their titles. */
void mc_writer_row(mc_table_writer *writer);

/* Adds a column ahead of the rows, for a table that must have its titles even without any. Its
 * cells then need none. */
void mc_writer_column(mc_table_writer *writer, const char *title, bool is_numeric);

/* Sets a heading over the cells that follow in this row, or none if it is NULL. CSV and Markdown
 * have one row of titles, so there the heading and `joint` go before each title. */
void mc_writer_group(mc_table_writer *writer, const char *heading, const char *joint);

/* Leaves the cells empty up to the next group or row, whatever is put in them. */
void mc_writer_skip_group(mc_table_writer *writer);

/* These fill the next cell. Text is aligned to the left, and all else to the right. */
void mc_put_text(mc_table_writer *writer, const char *title, const char *text);
void mc_put_figure(mc_table_writer *writer, const char *title, const char *format, ...)
    G_GNUC_PRINTF(3, 4);
void mc_put_count(mc_table_writer *writer, const char *title, gint64 count);
/* The shortest decimal that reads back as the value. */
void mc_put_exact(mc_table_writer *writer, const char *title, double value);

/* These ask for some digits, and all those of a column then get the same number of decimals. CSV
 * has them in full. NaN leaves a dash, or nothing in CSV. */
void mc_put_number(mc_table_writer *writer, const char *title, double value, int digits);
/* "1.234 (0.056)": the error to two digits, and the value to match. */
void mc_put_estimate(mc_table_writer *writer, const char *title, double value, double error);
/* The same with at least three decimals, as a rate of 0 or 1 has no error to go by. */
void mc_put_rate(mc_table_writer *writer, const char *title, double rate, double error);
/* "0.91 to 0.99". */
void mc_put_range(mc_table_writer *writer, const char *title, double low, double high, int digits);
/* To so many decimals, with a star for each of 10%, 5% and 1% that the p-value is below. */
void mc_put_starred(mc_table_writer *writer, const char *title, double value, int decimals,
                    double p_value);

/* Prose between tables. CSV has none, and LaTeX has it as comments. */
void mc_print_paragraph(mc_output *out, const char *format, ...) G_GNUC_PRINTF(2, 3);
