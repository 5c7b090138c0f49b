/* A table on its way to standard output. Whatever is in a cell comes out as text. */
#pragma once

#include "common/base/error.h"

typedef enum {
    MC_FORMAT_TEXT,
    MC_FORMAT_CSV,
    MC_FORMAT_MARKDOWN,
    MC_FORMAT_LATEX,
    MC_FORMAT_HTML /* only for the report */
} mc_format;

/* NULL stands for text. */
bool mc_format_parse(const char *name, mc_format *format, GError **error);

typedef struct mc_sheet mc_sheet;

mc_sheet *mc_sheet_new(mc_format format);

/* Prints the rest, and frees the sheet. CSV goes out row by row; the others wait to be aligned. */
void mc_sheet_finish(mc_sheet *sheet);

/* All columns come before the first cell. Numbers are aligned to the right. */
void mc_sheet_text_column(mc_sheet *sheet, const char *title);
void mc_sheet_number_column(mc_sheet *sheet, const char *title);

/* These fill the next cell, row by row. */
void mc_sheet_put(mc_sheet *sheet, const char *text);
void mc_sheet_printf(mc_sheet *sheet, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* To so many significant digits, but in full in CSV. NaN leaves a dash, or nothing in CSV. */
void mc_sheet_number(mc_sheet *sheet, double value, int digits);
/* "1.234 (0.056)": the error to two digits, and the value to match. */
void mc_sheet_estimate(mc_sheet *sheet, double value, double error);

/* Prose between sheets. CSV has none. */
void mc_print_heading(mc_format format, const char *text);
void mc_print_paragraph(mc_format format, const char *text);
