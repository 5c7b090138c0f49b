#include "cli/print/overview.h"

#include "cli/print/accuracy.h"
#include "cli/print/comparisons.h"
#include "cli/print/failures.h"
#include "cli/print/forecasts.h"
#include "cli/print/inference.h"
#include "cli/print/performance.h"
#include "cli/print/precision.h"
#include "common/base/text.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

typedef struct {
    mc_table_writer *writer;
    const mc_table_columns *columns;
} rates_page;

static void put_rate(const mc_value *values, void *context)
{
    const rates_page *p = context;
    mc_rate_row row;
    mc_table_columns_fill_row(p->columns, values, &row);
    for (int c = 0; c < p->columns->leading; c++)
        mc_writer_put(p->writer, p->columns->type[c] == MC_TEXT
                                     ? values[c].text
                                     : mc_text_from_number(values[c].real).text);
    mc_writer_put(p->writer, row.method);
    mc_writer_estimate(p->writer, row.slope, row.slope_mcse);
    mc_writer_number(p->writer, row.theory, 2);
    mc_writer_number(p->writer, row.theory_with_log, 2);
    mc_writer_number(p->writer, row.classical, 2);
}

static void print_rates(const mc_tables *tables, mc_output out)
{
    static const char *const titles[] = {"slope (s.e.)", "theorem", "with its log", "classical"};
    g_autoptr(mc_table_columns) columns = mc_table_columns_new(tables->results->study, MC_RATES);
    mc_print_heading(out, "How fast does the risk fall with more training rows?");
    mc_table_writer *writer = mc_writer_new(out);
    for (int c = 0; c <= columns->leading; c++)
        mc_writer_text_column(writer, columns->name[c]);
    for (size_t i = 0; i < G_N_ELEMENTS(titles); i++)
        mc_writer_number_column(writer, titles[i]);
    mc_tables_visit(tables, MC_RATES, put_rate, &(rates_page){writer, columns});
    mc_writer_finish(writer);
    mc_print_paragraph(
        out,
        "The slope is that of log mean risk on log rows; steeper is faster. Where a source "
        "declares its structure, Schmidt-Hieber's exponent stands beside it, then the slope of his "
        "bound with its factor log(n)^2 over these sizes, and the exponent without structure. They "
        "are limits for large samples, not forecasts of the slope.");
}

enum { MOST_SEARCHES_SHOWN = 250 };

typedef struct {
    mc_table_writer *writer;
    int listed;
} searches_page;

static void put_architecture(G_GNUC_UNUSED mc_work_item item, const void *data, void *context)
{
    searches_page *p = context;
    const mc_architecture_row *row = data;
    if (strcmp(row->goal, "all") == 0 || p->listed == MOST_SEARCHES_SHOWN)
        return;
    p->listed++;
    mc_writer_printf(p->writer, "%d", row->inputs);
    mc_writer_printf(p->writer, "%d", row->size);
    mc_writer_printf(p->writer, row->free_depth ? "%d (free)" : "%d", row->depth);
    mc_writer_put(p->writer, row->bound);
    mc_writer_put(p->writer, row->solver);
    mc_writer_put(p->writer, row->goal);
    mc_writer_put(p->writer, *row->widths ? row->widths : "infeasible");
    mc_writer_put(p->writer, mc_regions_text(row->regions).text);
}

static void print_architectures(const mc_tables *tables, mc_output out)
{
    searches_page *p = &(searches_page){0};
    static const char *const titles[] = {"inputs", "size", "depth",  "bound",
                                         "solver", "goal", "widths", "regions"};
    mc_print_heading(out, "Architectures, and their bounds on the number of linear regions");
    p->writer = mc_writer_new(out);
    for (size_t i = 0; i < G_N_ELEMENTS(titles); i++)
        (i < 2 || i == G_N_ELEMENTS(titles) - 1 ? mc_writer_number_column
                                                : mc_writer_text_column)(p->writer, titles[i]);
    mc_tables_visit_rows(tables, MC_ARCHITECTURES, put_architecture, p);
    mc_writer_finish(p->writer);
    g_autofree char *more =
        g_strdup_printf("%" G_GINT64_FORMAT " more rows are in the table \"architectures\".",
                        tables->rows[MC_ARCHITECTURES] - p->listed);
    if (p->listed < tables->rows[MC_ARCHITECTURES])
        mc_print_paragraph(out, more);
}

static mc_table table_for_csv(const mc_study *study, mc_table table)
{
    bool any_performance = false;
    for (int s = 0; s < study->scenarios; s++)
        any_performance = any_performance || mc_scenario_shows_performance(study, s);
    return table == MC_PERFORMANCE && !any_performance ? MC_ESTIMATES : table;
}

bool mc_overview_needs_replications(const mc_study *study)
{
    for (int s = 0; s < study->scenarios; s++)
        for (int m = 0; m < mc_names_count(study->methods); m++)
            if (study->scenario[s].procedure[m] && !mc_scenario_shows_performance(study, s))
                return true;
    return false;
}

static bool has_chosen_measure(const mc_tables *tables, mc_table table)
{
    if (!tables->measures || table != MC_SUMMARY)
        return true;
    g_autoptr(mc_names) chosen = mc_chosen_measures_of_predictors(tables);
    return mc_names_count(chosen) > 0;
}

int mc_print_overview(const mc_tables *tables, mc_output out)
{
    static const struct {
        mc_table table;
        void (*print)(const mc_tables *, mc_output); /* or NULL, for one that only CSV needs */
    } sections[] = {{MC_ARCHITECTURES, print_architectures},
                    {MC_PERFORMANCE, mc_print_inference},
                    {MC_SUMMARY, mc_print_accuracy},
                    {MC_MEASURE_SUMMARY},
                    {MC_CONFIDENCE_SUMMARY},
                    {MC_COMPARISONS, mc_print_comparisons},
                    {MC_RATES, print_rates},
                    {MC_PRECISION, mc_print_precision}};
    bool shows_measures =
        out.format == MC_FORMAT_CSV && !mc_accuracy_is_squared(tables->results->study);
    int printed = out.format != MC_FORMAT_CSV && !tables->measures &&
                  mc_study_has_races(tables->results->study);
    if (printed)
        mc_print_forecasts(tables, out);
    for (size_t i = 0; i < G_N_ELEMENTS(sections); i++) {
        bool is_shown = sections[i].table == MC_MEASURE_SUMMARY
                            ? shows_measures
                            : sections[i].print || out.format == MC_FORMAT_CSV;
        if (tables->rows[sections[i].table] == 0 || !is_shown)
            continue;
        if (!has_chosen_measure(tables, sections[i].table))
            continue;
        fputs(printed++ ? "\n" : "", out.file);
        if (out.format == MC_FORMAT_CSV)
            mc_print_table(tables, table_for_csv(tables->results->study, sections[i].table), out);
        else
            sections[i].print(tables, out);
    }
    if (out.format != MC_FORMAT_CSV)
        mc_print_failures(tables, out);
    return printed;
}
