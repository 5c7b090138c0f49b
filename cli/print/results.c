#include "cli/print/results.h"

#include "worker/measures/measure.h"

#include <string.h>

mc_table_writer *mc_writer_for_columns(const mc_table_columns *columns, mc_output out)
{
    mc_table_writer *writer = mc_writer_new(out);
    for (int c = 0; c < columns->count; c++)
        (columns->type[c] == MC_TEXT ? mc_writer_text_column
                                     : mc_writer_number_column)(writer, columns->name[c]);
    return writer;
}

void mc_writer_values(mc_table_writer *writer, const mc_table_columns *columns,
                      const mc_value *values)
{
    for (int c = 0; c < columns->count; c++) {
        if (columns->type[c] == MC_TEXT)
            mc_writer_put(writer, values[c].text);
        else if (columns->type[c] == MC_INTEGER)
            mc_writer_printf(writer, "%d", values[c].integer);
        else if (c < columns->leading)
            mc_writer_put(writer, mc_text_from_number(values[c].real).text);
        else
            mc_writer_number(writer, values[c].real, 5);
    }
}

typedef struct {
    mc_table_writer *writer;
    const mc_table_columns *columns;
} table_printer;

static void put_values(const mc_value *values, void *context)
{
    const table_printer *printer = context;
    mc_writer_values(printer->writer, printer->columns, values);
}

void mc_print_table(const mc_tables *tables, mc_table table, mc_output out)
{
    g_autoptr(mc_table_columns) columns = mc_table_columns_new(tables->results->study, table);
    mc_table_writer *writer = mc_writer_for_columns(columns, out);
    mc_tables_visit(tables, table, put_values, &(table_printer){writer, columns});
    mc_writer_finish(writer);
}

void mc_writer_scenario_columns(mc_table_writer *writer, const mc_study *study)
{
    mc_writer_text_column(writer, "data");
    for (int v = 0; v < study->varies; v++)
        (study->vary[v].numeric ? mc_writer_number_column
                                : mc_writer_text_column)(writer, study->vary[v].name);
}

void mc_writer_scenario(mc_table_writer *writer, const mc_scenario *scenario)
{
    mc_writer_put(writer, scenario->source->name);
    for (int v = 0; v < scenario->point.count; v++)
        mc_writer_put(writer, mc_vary_point_label(&scenario->point, v));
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

const char *mc_headline_title(const mc_study *study)
{
    const mc_measure *shared = NULL;
    for (const mc_scenario *s = study->scenario; s < study->scenario + study->scenarios; s++)
        for (int m = 0; m < mc_names_count(study->methods); m++) {
            const mc_measure *own =
                s->method[m] ? mc_measure_find(mc_headline_measure(s->method[m])) : shared;
            if (shared && own != shared)
                return "loss of each objective";
            shared = own;
        }
    return (shared ? shared : &mc_measure_mse)->title;
}

const char *mc_measure_title(const char *name)
{
    return mc_measure_find(name) ? mc_measure_find(name)->title : name;
}

mc_names *mc_chosen_measures_of_predictors(const mc_tables *tables)
{
    const mc_study *study = tables->results->study;
    mc_names *chosen = mc_names_new();
    for (const char *const *name = tables->measures; name && *name; name++)
        for (int s = 0; s < study->scenarios; s++)
            for (const char *const *method = mc_names_list(study->predictors); *method; method++)
                if (!isnan(mc_tables_measure(tables, s, *method, *name).mean))
                    mc_names_add(chosen, *name);
    return chosen;
}
