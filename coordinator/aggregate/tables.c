#include "coordinator/aggregate/tables.h"

#include "coordinator/aggregate/rates.h"
#include "coordinator/aggregate/tally.h"

#include <string.h>

static void measure(mc_tables *tables, const mc_rows *rows)
{
    for (int t = 0; t < MC_TABLES; t++) {
        const mc_schema *schema = &mc_schemas[t];
        tables->rows[t] += mc_rows_count(rows, t);
        for (int i = 0; i < mc_rows_count(rows, t); i++)
            for (int c = 0; c < schema->columns; c++) {
                const char *const *text =
                    mc_column_field(&schema->column[c], mc_rows_at(rows, t, i));
                size_t length = schema->column[c].type == MC_TEXT ? strlen(*text) : 0;
                tables->longest_text[t][c] = MAX(tables->longest_text[t][c], length);
            }
    }
}

/* Returns whether the cell is complete. */
static bool survey_cell(mc_tables *tables, mc_cell cell, mc_rows *rows)
{
    mc_results_read(tables->results, cell, rows);
    measure(tables, rows);
    return mc_cell_is_complete(tables->results->study, cell, rows);
}

static void survey_scenario(mc_tables *tables, int s, mc_rows *rows)
{
    const mc_study *study = tables->results->study;
    g_autoptr(mc_tally) tally = mc_tally_new(study, s);
    for (int r = 1, last = mc_results_last_replication(tables->results); r <= last; r++)
        if (mc_results_has(tables->results, (mc_cell){s, r})) {
            tables->replications_done[s] += survey_cell(tables, (mc_cell){s, r}, rows);
            mc_tally_add(tally, rows);
        }
    tables->aggregates[s] = mc_tally_finish(tally);
    mc_rates_add(tables->results, s, tables->aggregates[s]);
    measure(tables, tables->aggregates[s]);
    int methods = mc_rows_count(tables->aggregates[s], MC_SUMMARY);
    for (int m = 0; m < methods; m++) {
        const mc_summary_row *row = mc_rows_at(tables->aggregates[s], MC_SUMMARY, m);
        tables->unsound_fits += row->collapsed + row->diverged + row->failed;
        tables->failed_fits += row->failed;
    }
    if (methods > 0) {
        tables->cells += study->replications;
        tables->cells_done += tables->replications_done[s];
    }
}

mc_tables *mc_tables_new(const mc_results *results)
{
    const mc_study *study = results->study;
    mc_tables *tables = g_new(mc_tables, 1);
    *tables = (mc_tables){.results = results,
                          .aggregates = g_new0(mc_rows *, study->scenarios),
                          .replications_done = g_new0(int, study->scenarios)};
    for (int t = 0; t < MC_TABLES; t++)
        tables->longest_text[t] = g_new0(size_t, mc_schemas[t].columns);
    g_autoptr(mc_rows) rows = mc_rows_new();
    for (int i = 0; i < study->searches; i++)
        tables->searches_done += survey_cell(tables, (mc_cell){i, MC_SEARCH_CELL}, rows);
    tables->cells = study->searches;
    tables->cells_done = tables->searches_done;
    for (int s = 0; s < study->scenarios; s++)
        survey_scenario(tables, s, rows);
    measure(tables, results->runs);
    return tables;
}

void mc_tables_free(mc_tables *tables)
{
    if (!tables)
        return;
    for (int s = 0; s < tables->results->study->scenarios; s++)
        mc_rows_free(tables->aggregates[s]);
    for (int t = 0; t < MC_TABLES; t++)
        g_free(tables->longest_text[t]);
    g_free(tables->aggregates);
    g_free(tables->replications_done);
    g_free(tables);
}

static size_t longest_name(const mc_names *names)
{
    size_t longest = 0;
    for (const char *const *name = mc_names_list(names); *name; name++)
        longest = MAX(longest, strlen(*name));
    return longest;
}

size_t mc_tables_column_bytes(const mc_tables *tables, const mc_heading *heading, int column)
{
    const mc_study *study = tables->results->study;
    if (heading->type[column] != MC_TEXT)
        return heading->type[column] == MC_INTEGER ? sizeof(int) : sizeof(double);
    if (column >= heading->leading) /* HDF5 has no strings of size 0 */
        return MAX(1,
                   tables->longest_text[heading->schema - mc_schemas][column - heading->leading]);
    int v = mc_vary_find(&study->scenario[0].point, heading->name[column]);
    return longest_name(column == 0 ? study->sources : study->vary[v].labels);
}

static void visit_all(const mc_rows *rows, mc_table table, mc_cell cell, mc_row_visitor *visit,
                      void *context)
{
    for (int i = 0; i < mc_rows_count(rows, table); i++)
        visit(cell, mc_rows_at(rows, table, i), context);
}

void mc_tables_visit_rows(const mc_tables *tables, mc_table table, mc_row_visitor *visit,
                          void *context)
{
    const mc_results *results = tables->results;
    mc_scope scope = mc_schemas[table].scope;
    if (scope == MC_PER_RUN) {
        visit_all(results->runs, table, (mc_cell){0}, visit, context);
        return;
    }
    g_autoptr(mc_rows) rows = mc_rows_new();
    int count = scope == MC_PER_SEARCH ? results->study->searches : results->study->scenarios;
    int first = scope == MC_PER_SEARCH ? MC_SEARCH_CELL : 1;
    int last = scope == MC_PER_SEARCH ? MC_SEARCH_CELL : mc_results_last_replication(results);
    if (table == MC_PREDICTIONS)
        last = MIN(last, results->study->predictions);
    for (int index = 0; index < count; index++) {
        if (scope == MC_PER_SCENARIO)
            visit_all(tables->aggregates[index], table, (mc_cell){index, 0}, visit, context);
        for (mc_cell cell = {index, first}; scope != MC_PER_SCENARIO && cell.replication <= last;
             cell.replication++) {
            mc_results_read(results, cell, rows);
            visit_all(rows, table, cell, visit, context);
        }
    }
}

typedef struct {
    const mc_heading *heading;
    mc_value *values;
    mc_value_visitor *visit;
    void *context;
} spreader;

static void spread_row(mc_cell cell, const void *row, void *context)
{
    const spreader *s = context;
    mc_heading_fill_values(s->heading, cell, row, s->values);
    s->visit(s->values, s->context);
}

void mc_tables_visit(const mc_tables *tables, mc_table table, mc_value_visitor *visit,
                     void *context)
{
    g_autoptr(mc_heading) heading = mc_heading_new(tables->results->study, table);
    g_autofree mc_value *values = g_new0(mc_value, heading->columns);
    mc_tables_visit_rows(tables, table, spread_row, &(spreader){heading, values, visit, context});
}
