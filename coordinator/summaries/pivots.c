#include "coordinator/summaries/pivots.h"

#include <string.h>

/* Printing looks up every figure, and the first letter of the name rules most rows out. */
const mc_summary_row *mc_summary_find(const mc_rows *rows, const char *method, const char *estimand,
                                      const char *name)
{
    const mc_summary_row *row = mc_rows_at(rows, MC_SUMMARIES, 0);
    for (int i = 0; i < mc_rows_count(rows, MC_SUMMARIES); i++)
        if (*row[i].name == *name && strcmp(row[i].method, method) == 0 &&
            strcmp(row[i].name, name) == 0 && strcmp(row[i].estimand, estimand) == 0)
            return &row[i];
    return NULL;
}

mc_mean mc_summary_figure(const mc_rows *rows, const char *method, const char *estimand,
                          const char *name)
{
    const mc_summary_row *row = mc_summary_find(rows, method, estimand, name);
    return row ? row->figure : (mc_mean){NAN, NAN};
}

mc_location mc_summary_location(const mc_rows *rows, const char *method, const char *measure)
{
    int count = 0;
    const mc_measure_summary_row *row = mc_rows_of(rows, MC_MEASURE_SUMMARY, method, &count);
    for (int i = 0; i < count; i++)
        if (strcmp(row[i].measure, measure) == 0)
            return row[i].value;
    return (mc_location){NAN, NAN, NAN};
}

/* The row of a measure's median follows that of its statistic. */
static void add_measure_summaries(mc_rows *rows)
{
    for (int i = 0; i < mc_rows_count(rows, MC_SUMMARIES); i++) {
        const mc_summary_row *row = mc_rows_at(rows, MC_SUMMARIES, i);
        if (*row->estimand)
            continue;
        const mc_summary_row *median = mc_rows_at(rows, MC_SUMMARIES, ++i);
        mc_rows_add(
            rows, MC_MEASURE_SUMMARY,
            &(mc_measure_summary_row){row->method,
                                      row->name,
                                      row->replications,
                                      {row->figure.mean, row->figure.mcse, median->figure.mean}});
    }
}

/* The table ends with a pair of columns for each figure, and the first of a pair has its name. */
static void fill_performance(const mc_rows *rows, mc_performance_row *row)
{
    const mc_column *pair = mc_schema_end(&mc_schemas[MC_PERFORMANCE]);
    for (int i = MC_PERFORMANCE_FIGURES - 1; i >= 0; i--) {
        pair -= 2;
        row->figure[i] = mc_summary_figure(rows, row->method, row->estimand, pair->name);
    }
}

void mc_pivots_fill(mc_rows *rows)
{
    add_measure_summaries(rows);
    for (int i = 0; i < mc_rows_count(rows, MC_PERFORMANCE); i++)
        fill_performance(rows, mc_rows_at(rows, MC_PERFORMANCE, i));
    for (int i = 0; i < mc_rows_count(rows, MC_ACCURACY); i++) {
        mc_accuracy_row *row = mc_rows_at(rows, MC_ACCURACY, i);
        row->mse = mc_summary_location(rows, row->method, "mse");
        row->mae = mc_summary_location(rows, row->method, "mae");
        row->risk = mc_summary_location(rows, row->method, "risk");
    }
}
