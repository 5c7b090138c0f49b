#include "cli/print/overview.h"

#include "cli/print/failures.h"
#include "common/base/text.h"
#include "coordinator/aggregate/verdict.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

/* What the rows turn out to need. */
typedef struct {
    mc_table_writer *writer;
    const mc_study *study;
    bool any_unsound, any_risk, any_other_loss, any_advice;
    bool sampling[MC_FIXED_SPLIT + 1];
    int listed;
} page;

static void survey_summary(mc_work_item item, const void *data, void *context)
{
    page *p = context;
    const mc_summary_row *row = data;
    p->any_risk = p->any_risk || !isnan(row->loss[MC_LOSS_RISK].median);
    p->sampling[p->study->scenario[item.index].shape.sampling] = true;
}

static void put_summary(mc_work_item item, const void *data, void *context)
{
    const page *p = context;
    const mc_summary_row *row = data;
    mc_writer_scenario(p->writer, &p->study->scenario[item.index]);
    mc_writer_put(p->writer, row->method);
    mc_writer_printf(p->writer, "%d", row->replications);
    mc_writer_estimate(p->writer, row->loss[MC_LOSS_SQUARED].mean, row->loss[MC_LOSS_SQUARED].mcse);
    mc_writer_number(p->writer, row->loss[MC_LOSS_SQUARED].median, 4);
    if (p->any_risk)
        mc_writer_number(p->writer, row->loss[MC_LOSS_RISK].median, 4);
    mc_writer_number(p->writer, row->flops_mean / 1e9, 2);
    if (!p->any_unsound)
        return;
    g_autoptr(GString) unsound = g_string_new(NULL);
    const int counts[MC_STATUSES] = {0, row->collapsed, row->diverged, row->failed};
    for (int status = MC_COLLAPSED; status < MC_STATUSES; status++)
        if (counts[status])
            g_string_append_printf(unsound, "%s%d %s", unsound->len ? ", " : "", counts[status],
                                   mc_status_names[status]);
    mc_writer_put(p->writer, unsound->str);
}

static void print_summary(const mc_tables *tables, mc_output out, page *p)
{
    mc_print_heading(out, "Prediction error on the test rows");
    p->writer = mc_writer_new(out);
    mc_writer_scenario_columns(p->writer, p->study);
    mc_writer_text_column(p->writer, "method");
    mc_writer_number_column(p->writer, "fits");
    mc_writer_number_column(p->writer, "mean MSE (s.e.)");
    mc_writer_number_column(p->writer, "median MSE");
    if (p->any_risk)
        mc_writer_number_column(p->writer, "median risk");
    mc_writer_number_column(p->writer, "GFLOP");
    if (p->any_unsound)
        mc_writer_text_column(p->writer, "unsound");
    mc_tables_visit_rows(tables, MC_SUMMARY, put_summary, p);
    mc_writer_finish(p->writer);
    g_autofree char *legend = g_strconcat(
        "MSE is the mean squared error; lower is better. ",
        p->any_risk ? "Risk is the squared distance from the true mean, without the noise. " : "",
        "GFLOP is the cost of one fit, with its selection. ",
        p->any_unsound
            ? "A collapsed fit predicts a constant and keeps its loss. A diverged fit is left out "
              "of "
              "means, and counts as infinitely bad in medians, ratios and wins. A fit that failed "
              "to run says nothing of accuracy, and is left out of all of them."
            : "No fit collapsed, diverged or failed.",
        NULL);
    mc_print_paragraph(out, legend);
}

static void survey_comparison(G_GNUC_UNUSED mc_work_item item, const void *data, void *context)
{
    page *p = context;
    p->any_other_loss |= ((const mc_comparison_row *)data)->loss != MC_LOSS_SQUARED;
}

static void put_percentage(mc_table_writer *writer, double rate)
{
    if (isnan(rate))
        mc_writer_number(writer, rate, 0);
    else
        mc_writer_printf(writer, "%.0f%%", 100 * rate);
}

/* Enough to show on which side of 1 the interval ends. */
static int ratio_digits(const mc_comparison_row *row)
{
    double gap = fmin(fabs(row->ratio_low - 1), fabs(row->ratio_high - 1));
    return gap > 0 ? (int)fmin(fmax(3, 1 + ceil(-log10(2 * gap))), 7) : 3;
}

static void put_comparison(mc_work_item item, const void *data, void *context)
{
    page *p = context;
    const mc_comparison_row *row = data;
    mc_writer_scenario(p->writer, &p->study->scenario[item.index]);
    mc_writer_put(p->writer, row->comparison);
    if (p->any_other_loss)
        mc_writer_put(p->writer, mc_loss_names[row->loss]);
    mc_writer_printf(p->writer, "%d", row->pairs);
    int digits = ratio_digits(row);
    mc_writer_number(p->writer, row->ratio, digits);
    if (isnan(row->ratio_low))
        mc_writer_number(p->writer, NAN, 0);
    else
        mc_writer_printf(p->writer, "%#.*g to %#.*g", digits, row->ratio_low, digits,
                         row->ratio_high);
    put_percentage(p->writer, row->win.rate);
    put_percentage(p->writer, row->reject[1].rate);
    p->any_advice |= mc_verdict_has_advice(row, p->study, item.index);
    g_autofree char *verdict = mc_verdict_text(row, p->study, item.index, true);
    mc_writer_put(p->writer, verdict);
}

static void print_comparisons(const mc_tables *tables, mc_output out, page *p)
{
    mc_tables_visit_rows(tables, MC_COMPARISONS, survey_comparison, p);
    mc_print_heading(out, "Is the first method more accurate than the second?");
    p->writer = mc_writer_new(out);
    mc_writer_scenario_columns(p->writer, p->study);
    mc_writer_text_column(p->writer, "comparison");
    if (p->any_other_loss)
        mc_writer_text_column(p->writer, "loss");
    static const char *const titles[] = {"pairs", "loss ratio", "95% interval", "wins", "rejects"};
    for (size_t i = 0; i < G_N_ELEMENTS(titles); i++)
        mc_writer_number_column(p->writer, titles[i]);
    mc_writer_text_column(p->writer, "verdict");
    mc_tables_visit_rows(tables, MC_COMPARISONS, put_comparison, p);
    mc_writer_finish(p->writer);
    g_autofree char *legend = g_strconcat(
        "The loss ratio is the median, over replications, of the first method's loss over the "
        "second's: below 1, the first is better. The verdict is undecided if the interval holds 1, "
        "or with fewer than 6 pairs. ",
        p->any_advice ? "In brackets is a rough count of the further replications that would "
                        "likely decide it, if those so far are typical. "
                      : "",
        p->sampling[MC_FRESH_SPLITS]
            ? "Splits of one file overlap, so there the ratio is the geometric "
              "mean, with Nadeau and Bengio's interval. "
            : "",
        p->sampling[MC_FIXED_SPLIT]
            ? "One fixed split gives no interval. In place of a verdict stands the one-sided "
              "Diebold-Mariano test on its rows, with the median p-value of the replications. "
            : "",
        "\"Rejects\" is how often the test on a single replication favours the first at the 5% "
        "level; it compares two fitted models, not two methods.",
        NULL);
    mc_print_paragraph(out, legend);
}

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

static void print_rates(const mc_tables *tables, mc_output out, page *p)
{
    static const char *const titles[] = {"slope (s.e.)", "theorem", "with its log", "classical"};
    g_autoptr(mc_table_columns) columns = mc_table_columns_new(p->study, MC_RATES);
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

static void put_architecture(G_GNUC_UNUSED mc_work_item item, const void *data, void *context)
{
    page *p = context;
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

static void print_architectures(const mc_tables *tables, mc_output out, page *p)
{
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

int mc_print_overview(const mc_tables *tables, mc_output out)
{
    static const struct {
        mc_table table;
        void (*print)(const mc_tables *, mc_output, page *);
    } sections[] = {{MC_ARCHITECTURES, print_architectures},
                    {MC_SUMMARY, print_summary},
                    {MC_COMPARISONS, print_comparisons},
                    {MC_RATES, print_rates}};
    page p = {.study = tables->results->study, .any_unsound = tables->unsound_fits > 0};
    mc_tables_visit_rows(tables, MC_SUMMARY, survey_summary, &p);
    int printed = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(sections); i++) {
        if (tables->rows[sections[i].table] == 0)
            continue;
        fputs(printed++ ? "\n" : "", out.file);
        if (out.format == MC_FORMAT_CSV)
            mc_print_table(tables, sections[i].table, out);
        else
            sections[i].print(tables, out, &p);
    }
    if (out.format != MC_FORMAT_CSV)
        mc_print_failures(tables, out);
    return printed;
}
