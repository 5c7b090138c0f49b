#include "coordinator/aggregate/tables.h"

#include "coordinator/aggregate/aggregator.h"
#include "coordinator/aggregate/rates.h"
#include "coordinator/aggregate/stopping_rule.h"

#include <string.h>

static void count_rows(mc_tables *tables, const mc_rows *rows)
{
    for (int t = 0; t < MC_TABLES; t++) {
        const mc_schema *schema = &mc_schemas[t];
        tables->rows[t] += mc_rows_count(rows, t);
        for (int i = 0; i < mc_rows_count(rows, t); i++)
            for (int c = 0; c < schema->columns; c++) {
                if (schema->column[c].type != MC_TEXT)
                    continue;
                size_t length =
                    strlen(mc_column_get(&schema->column[c], mc_rows_at(rows, t, i)).text);
                tables->longest_text[t][c] = MAX(tables->longest_text[t][c], length);
            }
    }
}

/* Returns whether the work item is complete. */
static bool survey_item(mc_tables *tables, mc_work_item item, mc_rows *rows)
{
    mc_results_read(tables->results, item, rows);
    mc_show_measures_of_fits(tables->results->study->methods, rows);
    count_rows(tables, rows);
    return mc_item_is_complete(tables->results->study, item, rows);
}

static void survey_scenario(mc_tables *tables, int s, mc_rows *rows)
{
    const mc_study *study = tables->results->study;
    g_autoptr(mc_aggregator) aggregator = mc_aggregator_new(study, s);
    for (int r = 1, last = mc_results_last_replication(tables->results); r <= last; r++)
        if (mc_results_has(tables->results, (mc_work_item){s, r})) {
            tables->replications_done[s] += survey_item(tables, (mc_work_item){s, r}, rows);
            mc_aggregator_add(aggregator, r, rows);
        }
    mc_rows_free(tables->aggregates[s]);
    tables->aggregates[s] = mc_aggregator_finish(aggregator);
    mc_rates_add(tables->results, s, tables->aggregates[s]);
    int done = tables->replications_done[s];
    if (mc_scenario_has_methods(study, &study->scenario[s]))
        mc_precision_add(study, done, done == tables->replications_wanted[s],
                         tables->aggregates[s]);
    count_rows(tables, tables->aggregates[s]);
}

static void survey(mc_tables *tables)
{
    const mc_study *study = tables->results->study;
    g_autoptr(mc_rows) rows = mc_rows_new();
    for (int i = 0; i < study->searches; i++)
        tables->searches_done += survey_item(tables, (mc_work_item){i, MC_SEARCH_ITEM}, rows);
    for (int s = 0; s < study->scenarios; s++)
        survey_scenario(tables, s, rows);
    count_rows(tables, tables->results->runs);
    mc_tables_add_up(tables);
}

void mc_tables_add_up(mc_tables *tables)
{
    tables->items = tables->results->study->searches;
    tables->items_done = tables->searches_done;
    for (int s = 0; s < tables->results->study->scenarios; s++) {
        const mc_rows *rows = tables->aggregates[s];
        for (int m = 0; m < mc_rows_count(rows, MC_SUMMARY); m++) {
            const mc_summary_row *row = mc_rows_at(rows, MC_SUMMARY, m);
            tables->unsound_fits += row->collapsed + row->diverged + row->failed;
            tables->failed_fits += row->failed;
        }
        for (int e = 0; e < mc_rows_count(rows, MC_PERFORMANCE); e++)
            tables->failed_estimates +=
                ((const mc_performance_row *)mc_rows_at(rows, MC_PERFORMANCE, e))->failed;
        tables->items += tables->replications_wanted[s];
        tables->items_done += tables->replications_done[s];
    }
}

mc_tables *mc_tables_new_empty(const mc_results *results)
{
    const mc_study *study = results->study;
    mc_tables *tables = g_new(mc_tables, 1);
    *tables = (mc_tables){.results = results,
                          .aggregates = g_new0(mc_rows *, study->scenarios),
                          .replications_wanted = g_new0(int, study->scenarios),
                          .replications_done = g_new0(int, study->scenarios),
                          .owned = g_ptr_array_new()};
    for (int t = 0; t < MC_TABLES; t++)
        tables->longest_text[t] = g_new0(size_t, mc_schemas[t].columns);
    for (int s = 0; s < study->scenarios; s++) {
        tables->aggregates[s] = mc_rows_new();
        if (mc_scenario_has_methods(study, &study->scenario[s]))
            tables->replications_wanted[s] = study->replications;
    }
    return tables;
}

void mc_tables_adopt(mc_tables *tables, mc_results *results)
{
    g_ptr_array_insert(tables->owned, 0, results);
}

static void set_surplus_aside(mc_tables *tables)
{
    const mc_results *all = tables->results;
    for (int s = 0; s < all->study->scenarios; s++) {
        mc_stopping_rule rule = {0};
        mc_stopping_rule_advance(&rule, all, s);
        if (rule.has_stopped)
            tables->replications_wanted[s] = rule.checkpoint;
    }
    mc_results *later = NULL, *earlier = mc_results_split(all, tables->replications_wanted, &later);
    tables->results = earlier;
    mc_tables_adopt(tables, earlier);
    tables->surplus = mc_tables_new_empty(later);
    mc_tables_adopt(tables->surplus, later);
    survey(tables->surplus);
}

mc_tables *mc_tables_new(const mc_results *results)
{
    mc_tables *tables = mc_tables_new_empty(results);
    if (results->study->targets > 0)
        set_surplus_aside(tables);
    survey(tables);
    return tables;
}

void mc_tables_free(mc_tables *tables)
{
    if (!tables)
        return;
    mc_tables_free(tables->surplus);
    for (int s = 0; s < tables->results->study->scenarios; s++)
        mc_rows_free(tables->aggregates[s]);
    for (int t = 0; t < MC_TABLES; t++)
        g_free(tables->longest_text[t]);
    for (guint i = tables->owned->len; i-- > 0;)
        mc_results_free(tables->owned->pdata[i]);
    g_ptr_array_unref(tables->owned);
    mc_tables_free(tables->whole);
    g_free(tables->aggregates);
    g_free(tables->replications_wanted);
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

size_t mc_tables_column_bytes(const mc_tables *tables, const mc_table_columns *columns, int column)
{
    const mc_study *study = tables->results->study;
    if (columns->type[column] != MC_TEXT)
        return mc_number_size(columns->type[column]);
    if (column >= columns->leading) /* HDF5 has no strings of size 0 */
        return MAX(1,
                   tables->longest_text[columns->schema - mc_schemas][column - columns->leading]);
    int v = mc_vary_find(&study->scenario[0].point, columns->name[column]);
    return longest_name(column == 0 ? study->sources : study->vary[v].labels);
}

static void visit_all(const mc_rows *rows, mc_table table, mc_work_item item, mc_row_visitor *visit,
                      void *context)
{
    for (int i = 0; i < mc_rows_count(rows, table); i++)
        visit(item, mc_rows_at(rows, table, i), context);
}

void mc_tables_visit_rows(const mc_tables *tables, mc_table table, mc_row_visitor *visit,
                          void *context)
{
    const mc_results *results = tables->results;
    mc_scope scope = mc_schemas[table].scope;
    if (scope == MC_PER_RUN) {
        visit_all(results->runs, table, (mc_work_item){0}, visit, context);
        return;
    }
    g_autoptr(mc_rows) rows = mc_rows_new();
    int count = scope == MC_PER_SEARCH ? results->study->searches : results->study->scenarios;
    int first = scope == MC_PER_SEARCH ? MC_SEARCH_ITEM : 1;
    int last = scope == MC_PER_SEARCH ? MC_SEARCH_ITEM : mc_results_last_replication(results);
    if (mc_schemas[table].follows_predictions)
        last = MIN(last, results->study->predictions);
    for (int index = 0; index < count; index++) {
        if (scope == MC_PER_SCENARIO)
            visit_all(tables->aggregates[index], table, (mc_work_item){index, 0}, visit, context);
        for (mc_work_item item = {index, first};
             scope != MC_PER_SCENARIO && item.replication <= last; item.replication++) {
            mc_results_read(results, item, rows);
            if (table == MC_MEASURES)
                mc_show_measures_of_fits(results->study->methods, rows);
            visit_all(rows, table, item, visit, context);
        }
    }
}

typedef struct {
    const mc_table_columns *columns;
    mc_value *values;
    mc_value_visitor *visit;
    void *context;
} value_visit;

static void visit_values(mc_work_item item, const void *row, void *context)
{
    const value_visit *s = context;
    mc_table_columns_fill_values(s->columns, item, row, s->values);
    s->visit(s->values, s->context);
}

void mc_tables_visit(const mc_tables *tables, mc_table table, mc_value_visitor *visit,
                     void *context)
{
    g_autoptr(mc_table_columns) columns = mc_table_columns_new(tables->results->study, table);
    g_autofree mc_value *values = g_new0(mc_value, columns->count);
    mc_tables_visit_rows(tables, table, visit_values,
                         &(value_visit){columns, values, visit, context});
}

mc_location mc_tables_measure(const mc_tables *tables, int scenario, const char *method,
                              const char *measure)
{
    const mc_rows *rows = tables->aggregates[scenario];
    const mc_summary_row *summary = mc_rows_of(rows, MC_SUMMARY, method, NULL);
    if (summary && strcmp(measure, "mse") == 0) /* This median counts the fits that diverged. */
        return summary->loss[MC_LOSS_SQUARED];
    int count = 0;
    const mc_measure_summary_row *row = mc_rows_of(rows, MC_MEASURE_SUMMARY, method, &count);
    for (int i = 0; i < count; i++)
        if (strcmp(row[i].measure, measure) == 0)
            return row[i].value;
    return (mc_location){NAN, NAN, NAN};
}

double mc_rows_measure(const mc_rows *rows, const char *method, const char *measure)
{
    const mc_fit_row *fit = mc_rows_of(rows, MC_FITS, method, NULL);
    if (fit && mc_fits_have_measure(measure))
        return mc_column_get(mc_schema_find(&mc_schemas[MC_FITS], measure), fit).real;
    int count = 0;
    const mc_measure_row *row = mc_rows_of(rows, MC_MEASURES, method, &count);
    for (int i = 0; i < count; i++)
        if (strcmp(row[i].measure, measure) == 0)
            return row[i].value;
    return NAN;
}
