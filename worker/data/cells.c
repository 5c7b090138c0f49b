#include "worker/data/cells.h"

#include "common/base/limits.h"
#include "common/base/text.h"
#include "worker/data/numeral.h"

const char *mc_cells_text(const mc_cells *cells, int row)
{
    if (cells->file)
        return mc_delimited_cell(cells->file, mc_cells_place(cells, row), cells->column);
    double value = cells->values[mc_cells_place(cells, row)];
    return cells->categories
               ? cells->categories[(int)value]
               : mc_document_keep(cells->document, mc_text_from_number(value + 0).text);
}

bool mc_cell_is_numeric(const char *text, mc_decimal decimal)
{
    double value = 0;
    if (mc_numeral_read(text, decimal, &value))
        return true;
    g_autoptr(GString) bare = g_string_new(NULL);
    for (const char *c = text; *c; c = g_utf8_next_char(c)) {
        gunichar symbol = g_utf8_get_char(c);
        if (symbol == 0x2212 || symbol == 0x2013) /* a typeset minus or dash */
            g_string_append_c(bare, '-');
        else if (g_unichar_type(symbol) != G_UNICODE_CURRENCY_SYMBOL &&
                 !g_unichar_isspace(symbol) && !g_utf8_strchr("%()'\u2019=\"", -1, symbol))
            g_string_append_unichar(bare, symbol);
    }
    return mc_numeral_read(bare->str, MC_DECIMAL_POINT, &value) ||
           mc_numeral_read(bare->str, MC_DECIMAL_COMMA, &value);
}

bool mc_cells_are_text(const mc_cells *cells)
{
    if (!mc_cells_are_written(cells))
        return cells->categories;
    for (int row = 0; row < cells->rows; row++)
        if (!mc_cell_is_missing(cells, row) &&
            mc_cell_is_numeric(mc_cells_text(cells, row), cells->decimal))
            return false;
    return true;
}

static bool refuse_text(const mc_cells *cells, int row, const char *advice, GError **error)
{
    const char *text = mc_cells_text(cells, row);
    if (cells->file->is_from_command)
        return mc_cells_refuse(cells, row, error, "\"%.40s\" is not a number", text);
    return mc_cells_refuse(
        cells, row, error,
        "\"%.60s\" is not a number; write a plain one, list it under "
        "`missing_values` if it marks a gap, or leave the line out with `lines`%s",
        text, advice);
}

bool mc_cells_read_numbers(const mc_cells *cells, const char *advice, double *values,
                           GError **error)
{
    for (int row = 0; row < cells->rows; row++) {
        if (mc_cell_is_missing(cells, row))
            values[row] = NAN;
        else if (cells->categories)
            return mc_cells_refuse(
                cells, row, error, "%s needs a number, and this is the category \"%.60s\"",
                cells->file && cells->file->is_later_sample ? "the study" : "the model",
                mc_cells_text(cells, row));
        else if (!mc_cells_are_written(cells))
            values[row] = cells->values[mc_cells_place(cells, row)];
        else if (!mc_numeral_read(mc_cells_text(cells, row), cells->decimal, &values[row]))
            return refuse_text(cells, row, advice, error);
        if (fabs(values[row]) > MC_MAX_MAGNITUDE)
            return mc_cells_refuse(cells, row, error, "values must stay within 1e100");
    }
    return true;
}

bool mc_cells_refuse(const mc_cells *cells, int row, GError **error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *cause = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    int place = row < 0 ? -1 : mc_cells_place(cells, row);
    if (cells->file)
        return mc_delimited_refuse(cells->file, place, cells->column, error, "%s", cause);
    return row < 0 ? mc_refuse(error, "column \"%.60s\": %s", cells->name, cause)
                   : mc_refuse(error, "row %d of \"%.60s\": %s", place + 1, cells->name, cause);
}
