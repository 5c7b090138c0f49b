#include "cli/print/inference.h"

#include "cli/print/inference_findings.h"
#include "cli/print/performance.h"

#include <math.h>

/* A table, and the columns that its rows turn out to need. */
typedef struct {
    const mc_study *study;
    mc_table_writer *writer;
    bool has[MC_PERFORMANCE_MEASURES], any_row, any_estimates, any_truth, any_hypothesis;
    double level; /* that all procedures share, or NaN */
} page;

static const mc_procedure_spec *spec_of(const mc_study *study, int s, const char *method)
{
    return &study->scenario[s].procedure[mc_names_find(study->methods, method)]->spec;
}

static void survey_row(mc_work_item item, const void *data, void *context)
{
    page *p = context;
    const mc_performance_row *row = data;
    const mc_procedure_spec *spec = spec_of(p->study, item.index, row->method);
    bool shown = mc_scenario_shows_performance(p->study, item.index);
    p->level = (p->any_row || p->any_estimates) && p->level != spec->level ? NAN : spec->level;
    p->any_row |= shown;
    p->any_estimates |= !shown;
    p->any_truth |= !isnan(row->figures.truth);
    p->any_hypothesis |= spec->hypothesis != 0;
    for (mc_performance_measure measure = 0; shown && measure < MC_PERFORMANCE_MEASURES; measure++)
        p->has[measure] |= !isnan(mc_performance_value(row, measure).mean);
}

static page survey(const mc_tables *tables)
{
    page p = {tables->results->study};
    mc_tables_visit_rows(tables, MC_PERFORMANCE, survey_row, &p);
    return p;
}

static void start_table(page *p, const char *heading, mc_output out)
{
    mc_print_heading(out, heading);
    p->writer = mc_writer_new(out);
    mc_writer_scenario_columns(p->writer, p->study);
    mc_writer_text_column(p->writer, "method");
    mc_writer_text_column(p->writer, "estimand");
    if (p->any_truth)
        mc_writer_number_column(p->writer, "truth");
    if (isnan(p->level))
        mc_writer_number_column(p->writer, "level");
    if (p->any_hypothesis)
        mc_writer_number_column(p->writer, "hypothesis");
}

static void start_row(const page *p, int s, const char *method, const char *estimand, double truth)
{
    const mc_procedure_spec *spec = spec_of(p->study, s, method);
    mc_writer_scenario(p->writer, &p->study->scenario[s]);
    mc_writer_put(p->writer, method);
    mc_writer_put(p->writer, estimand);
    if (p->any_truth)
        mc_writer_number(p->writer, truth, 4);
    if (isnan(p->level))
        mc_writer_put(p->writer, mc_text_from_number(spec->level).text);
    if (p->any_hypothesis)
        mc_writer_put(p->writer, isnan(spec->hypothesis)
                                     ? "truth"
                                     : mc_text_from_number(spec->hypothesis).text);
}

static char *describe_tests(const page *p)
{
    g_autofree char *level = isnan(p->level) ? g_strdup("their method's level")
                                             : g_strdup_printf("the level %.10g%%", 100 * p->level);
    return g_strdup_printf("Intervals have %s, and tests are two-sided, of %s.", level,
                           p->any_hypothesis ? "the hypothesis" : "the value 0");
}

/* A rate of 0 or 1 has a standard error of 0, and still gets the digits of its neighbours. */
static void put_measure(mc_table_writer *writer, const mc_performance_row *row,
                        mc_performance_measure measure)
{
    mc_mean value = mc_performance_value(row, measure);
    int digits = row->replications >= 5000 ? 4 : 3;
    if ((measure == MC_COVERAGE || measure == MC_REJECTION) && !isnan(value.mean))
        mc_writer_printf(writer, "%.*f (%.*f)", digits, value.mean, digits, value.mcse);
    else
        mc_writer_estimate(writer, value.mean, value.mcse);
}

static void put_performance(mc_work_item item, const void *data, void *context)
{
    const page *p = context;
    const mc_performance_row *row = data;
    if (!mc_scenario_shows_performance(p->study, item.index))
        return;
    start_row(p, item.index, row->method, row->estimand, row->figures.truth);
    mc_writer_printf(p->writer, "%d", row->replications);
    mc_writer_printf(p->writer, "%d", row->failed);
    for (mc_performance_measure measure = 0; measure < MC_PERFORMANCE_MEASURES; measure++)
        if (p->has[measure])
            put_measure(p->writer, row, measure);
}

static void print_performance_legend(const page *p, mc_output out)
{
    g_autofree char *tests = describe_tests(p);
    g_autofree char *legend =
        g_strconcat("Monte Carlo standard errors are in brackets. The empirical SE is the spread "
                    "of the estimates, "
                    "and the model SE is what the method itself reports. ",
                    tests, " Failed replications are left out of every figure.", NULL);
    mc_print_paragraph(out, legend);
}

static void print_performance(page *p, const mc_tables *tables, mc_output out)
{
    start_table(p, "Performance of the estimators", out);
    mc_writer_number_column(p->writer, "runs");
    mc_writer_number_column(p->writer, "failed");
    for (mc_performance_measure measure = 0; measure < MC_PERFORMANCE_MEASURES; measure++)
        if (p->has[measure])
            mc_writer_number_column(p->writer, mc_performance_title(measure));
    mc_tables_visit_rows(tables, MC_PERFORMANCE, put_performance, p);
    mc_writer_finish(p->writer);
    print_performance_legend(p, out);
    g_autoptr(GPtrArray) findings = g_ptr_array_new_with_free_func(g_free);
    if (out.format != MC_FORMAT_HTML) /* The report starts with these. */
        mc_add_performance_findings(findings, tables);
    for (guint i = 0; i < findings->len; i++)
        mc_print_paragraph(out, findings->pdata[i]);
}

static void put_estimates(const page *p, int s, const mc_procedure *procedure, const mc_rows *rows)
{
    for (int e = 0; e < procedure->estimands; e++) {
        const mc_estimate_row *row =
            mc_rows_estimate(rows, procedure->name, procedure->estimand[e].name);
        if (!row)
            continue;
        mc_estimate v = row->value;
        start_row(p, s, row->method, row->estimand, v.truth);
        const double figures[] = {v.estimate, v.se, v.low, v.high};
        for (size_t i = 0; i < G_N_ELEMENTS(figures); i++)
            mc_writer_number(p->writer, figures[i], 5);
        mc_writer_number(p->writer, v.p_value, 3);
        mc_writer_put(p->writer,
                      row->status == MC_OK ? row->message : mc_status_names[row->status]);
    }
}

/* Without a `replication`, it has the first of each scenario that shows no performance. */
static void print_estimates(page *p, const mc_tables *tables, int replication, mc_output out)
{
    static const char *const titles[] = {"estimate", "s.e.", "low", "high", "p"};
    g_autofree char *heading =
        p->study->replications > 1
            ? g_strdup_printf("Estimates in replication %d", MAX(replication, 1))
            : g_strdup("Estimates");
    start_table(p, heading, out);
    for (size_t i = 0; i < G_N_ELEMENTS(titles); i++)
        mc_writer_number_column(p->writer, titles[i]);
    mc_writer_text_column(p->writer, "note");
    g_autoptr(mc_rows) rows = mc_rows_new();
    for (int s = 0; s < p->study->scenarios; s++) {
        if (!replication && mc_scenario_shows_performance(p->study, s))
            continue;
        mc_results_read(tables->results, (mc_work_item){s, MAX(replication, 1)}, rows);
        for (int m = 0; m < mc_names_count(p->study->methods); m++)
            if (p->study->scenario[s].procedure[m])
                put_estimates(p, s, p->study->scenario[s].procedure[m], rows);
    }
    mc_writer_finish(p->writer);
    g_autofree char *tests = describe_tests(p);
    mc_print_paragraph(out, tests);
}

void mc_print_inference(const mc_tables *tables, mc_output out)
{
    page p = survey(tables);
    if (p.any_row)
        print_performance(&p, tables, out);
    if (p.any_row && p.any_estimates)
        fputc('\n', out.file);
    if (p.any_estimates)
        print_estimates(&p, tables, 0, out);
}

static void put_across_methods(const page *p, const mc_tables *tables, int s, const char *estimand,
                               mc_performance_measure measure, bool csv)
{
    int methods = mc_names_count(p->study->methods);
    bool any = false;
    for (int m = 0; m < methods; m++)
        any = any || mc_performance_find(tables, s, m, estimand);
    if (!any)
        return;
    mc_writer_scenario(p->writer, &p->study->scenario[s]);
    mc_writer_put(p->writer, estimand);
    mc_writer_put(p->writer,
                  measure == MC_PERFORMANCE_MEASURES ? "failed" : mc_performance_title(measure));
    for (int m = 0; m < methods; m++) {
        const mc_performance_row *row = mc_performance_find(tables, s, m, estimand);
        if (mc_names_find(p->study->predictors, mc_names_list(p->study->methods)[m]) >= 0)
            continue;
        if (!row)
            mc_writer_put(p->writer, "");
        else if (measure == MC_PERFORMANCE_MEASURES)
            mc_writer_printf(p->writer, "%d", row->failed);
        else if (csv)
            mc_writer_number(p->writer, mc_performance_value(row, measure).mean, 0);
        else
            put_measure(p->writer, row, measure);
    }
}

void mc_print_inference_wide(const mc_tables *tables, int replication, mc_output out)
{
    page p = survey(tables);
    if (replication || !p.any_row) {
        print_estimates(&p, tables, replication, out);
        return;
    }
    mc_print_heading(out, "Performance of the estimators");
    p.writer = mc_writer_new(out);
    mc_writer_scenario_columns(p.writer, p.study);
    mc_writer_text_column(p.writer, "estimand");
    mc_writer_text_column(p.writer, "measure");
    for (const char *const *name = mc_names_list(p.study->methods); *name; name++)
        if (mc_names_find(p.study->predictors, *name) < 0)
            mc_writer_number_column(p.writer, *name);
    g_autoptr(mc_names) estimands = mc_study_estimands(p.study);
    for (int s = 0; s < p.study->scenarios; s++)
        for (const char *const *estimand = mc_names_list(estimands); *estimand; estimand++)
            for (mc_performance_measure measure = 0; measure <= MC_PERFORMANCE_MEASURES; measure++)
                if (measure == MC_PERFORMANCE_MEASURES ? tables->failed_estimates > 0
                                                       : p.has[measure])
                    put_across_methods(&p, tables, s, *estimand, measure,
                                       out.format == MC_FORMAT_CSV);
    mc_writer_finish(p.writer);
    print_performance_legend(&p, out);
}
