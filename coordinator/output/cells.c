#include "coordinator/output/cells.h"

#include <string.h>

mc_sheet *mc_sheet_for_heading(const mc_heading *heading, mc_format format)
{
    mc_sheet *sheet = mc_sheet_new(format);
    for (int c = 0; c < heading->columns; c++)
        (heading->type[c] == MC_TEXT ? mc_sheet_text_column
                                     : mc_sheet_number_column)(sheet, heading->name[c]);
    return sheet;
}

void mc_sheet_values(mc_sheet *sheet, const mc_heading *heading, const mc_value *values)
{
    for (int c = 0; c < heading->columns; c++) {
        if (heading->type[c] == MC_TEXT)
            mc_sheet_put(sheet, values[c].text);
        else if (heading->type[c] == MC_INTEGER)
            mc_sheet_printf(sheet, "%d", values[c].integer);
        else if (c < heading->leading)
            mc_sheet_put(sheet, mc_text_from_number(values[c].real).text);
        else
            mc_sheet_number(sheet, values[c].real, 5);
    }
}

typedef struct {
    mc_sheet *sheet;
    const mc_heading *heading;
} table_printer;

static void put_values(const mc_value *values, void *context)
{
    const table_printer *printer = context;
    mc_sheet_values(printer->sheet, printer->heading, values);
}

void mc_print_table(const mc_tables *tables, mc_table table, mc_format format)
{
    g_autoptr(mc_heading) heading = mc_heading_new(tables->results->study, table);
    mc_sheet *sheet = mc_sheet_for_heading(heading, format);
    mc_tables_visit(tables, table, put_values, &(table_printer){sheet, heading});
    mc_sheet_finish(sheet);
}

void mc_sheet_scenario_columns(mc_sheet *sheet, const mc_study *study)
{
    mc_sheet_text_column(sheet, "data");
    for (int v = 0; v < study->varies; v++)
        (study->vary[v].numeric ? mc_sheet_number_column
                                : mc_sheet_text_column)(sheet, study->vary[v].name);
}

void mc_sheet_scenario(mc_sheet *sheet, const mc_scenario *scenario)
{
    mc_sheet_put(sheet, scenario->source->name);
    for (int v = 0; v < scenario->point.count; v++)
        mc_sheet_put(sheet, mc_vary_point_label(&scenario->point, v));
}

mc_short_text mc_regions_text(const char *digits)
{
    enum { MOST_DIGITS = 27 };
    mc_short_text count;
    size_t length = strlen(digits);
    if (length <= MOST_DIGITS) {
        g_strlcpy(count.text, length ? digits : "-", sizeof count.text);
        return count;
    }
    g_autofree char *leading = g_strndup(digits, 15);
    double mantissa = g_ascii_strtod(leading, NULL) / 1e14;
    bool carries = mantissa >= 9.999995;
    g_snprintf(count.text, sizeof count.text, "%.5fe%zu", carries ? 1 : mantissa,
               length - 1 + carries);
    return count;
}
