#include "coordinator/aggregate/heading.h"

#include <math.h>

static void add_column(mc_heading *heading, const char *name, mc_type type)
{
    heading->name[heading->columns] = name;
    heading->type[heading->columns++] = type;
}

static bool shows_vary(const mc_heading *heading, int v)
{
    return heading->schema != &mc_schemas[MC_RATES] || v != heading->study->rows_vary;
}

mc_heading *mc_heading_new(const mc_study *study, mc_table table)
{
    const mc_schema *schema = &mc_schemas[table];
    int room = schema->columns + (study ? study->varies + 2 : 0);
    mc_heading *heading = g_new(mc_heading, 1);
    *heading = (mc_heading){.study = study,
                            .schema = schema,
                            .name = g_new(const char *, room),
                            .type = g_new(mc_type, room)};
    if (study && schema->scope <= MC_PER_SCENARIO) {
        add_column(heading, "data", MC_TEXT);
        for (int v = 0; v < study->varies; v++)
            if (shows_vary(heading, v))
                add_column(heading, study->vary[v].name,
                           study->vary[v].numeric ? MC_REAL : MC_TEXT);
    }
    if (study && schema->scope == MC_PER_REPLICATION)
        add_column(heading, "replication", MC_INTEGER);
    heading->leading = heading->columns;
    for (int c = 0; c < schema->columns; c++)
        add_column(heading, schema->column[c].name, schema->column[c].type);
    return heading;
}

void mc_heading_free(mc_heading *heading)
{
    if (!heading)
        return;
    g_free(heading->name);
    g_free(heading->type);
    g_free(heading);
}

void mc_heading_fill_values(const mc_heading *heading, mc_cell cell, const void *row,
                            mc_value *values)
{
    if (heading->leading > 0) {
        const mc_scenario *scenario = &heading->study->scenario[cell.index];
        (values++)->text = scenario->source->name;
        for (int v = 0; v < scenario->point.count; v++)
            if (shows_vary(heading, v))
                *values++ = scenario->point.vary[v].numeric
                                ? (mc_value){.real = mc_vary_point_number(&scenario->point, v)}
                                : (mc_value){.text = mc_vary_point_label(&scenario->point, v)};
    }
    if (heading->schema->scope == MC_PER_REPLICATION)
        (values++)->integer = cell.replication;
    for (int c = 0; c < heading->schema->columns; c++) {
        const mc_column *column = &heading->schema->column[c];
        const void *field = mc_column_field(column, row);
        if (column->type == MC_INTEGER)
            values[c].integer = *(const int *)field;
        else if (column->type == MC_REAL)
            values[c].real = isnan(*(const double *)field) ? NAN : *(const double *)field;
        else
            values[c].text = *(const char *const *)field;
    }
}

void mc_heading_fill_row(const mc_heading *heading, const mc_value *values, void *row)
{
    values += heading->leading;
    for (int c = 0; c < heading->schema->columns; c++) {
        const mc_column *column = &heading->schema->column[c];
        void *field = mc_column_field(column, row);
        if (column->type == MC_INTEGER)
            *(int *)field = values[c].integer;
        else if (column->type == MC_REAL)
            *(double *)field = values[c].real;
        else
            *(const char **)field = values[c].text;
    }
}
