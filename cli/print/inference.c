#include "cli/print/inference.h"

#include "cli/print/inference_findings.h"
#include "cli/print/performance.h"

#include <math.h>

/* A table, and the columns that its rows turn out to need. */
typedef struct {
    const mc_study *study;
    const mc_tables *tables;
    const mc_names *measures;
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
        p->has[measure] |= mc_performance_is_usual(row, measure);
}

static page survey(const mc_tables *tables)
{
    page p = {tables->results->study, tables};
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

static bool any_procedure_has(const page *p, const char *measure)
{
    for (int s = 0; s < p->study->scenarios; s++)
        for (int m = 0; m < mc_names_count(p->study->methods); m++) {
            const mc_procedure *procedure = p->study->scenario[s].procedure[m];
            if (procedure && !isnan(mc_tables_measure(p->tables, s, procedure->name, measure).mean))
                return true;
        }
    return false;
}

/* Lists the chosen measures that procedures have, or else the usual ones. A wide table has fewer.
 */
static mc_names *measures_to_show(const page *p, bool is_wide)
{
    mc_names *measures = mc_names_new();
    for (const char *const *name = p->tables->measures; name && *name; name++)
        if (mc_performance_find_key(*name) < MC_PERFORMANCE_MEASURES || any_procedure_has(p, *name))
            mc_names_add(measures, *name);
    bool any_chosen = mc_names_count(measures) > 0;
    for (mc_performance_measure m = 0; !any_chosen && m < MC_PERFORMANCE_MEASURES; m++)
        if (p->has[m] && (!is_wide || m <= MC_MEAN_ESTIMATE || m == MC_RMSE || m == MC_COVERAGE))
            mc_names_add(measures, mc_performance_key(m));
    return measures;
}

/* CSV has a further column for each error. */
static void add_measure_columns(const page *p, bool csv)
{
    for (const char *const *name = mc_names_list(p->measures); *name; name++) {
        mc_performance_measure measure = mc_performance_find_key(*name);
        g_autofree char *error = g_strconcat(*name, "_mcse", NULL);
        mc_writer_number_column(p->writer, csv || measure == MC_PERFORMANCE_MEASURES
                                               ? *name
                                               : mc_performance_title(measure));
        if (csv)
            mc_writer_number_column(p->writer, error);
    }
}

static void put_measures(const page *p, int s, const mc_performance_row *row, bool csv)
{
    for (const char *const *name = mc_names_list(p->measures); *name; name++) {
        mc_performance_measure measure = mc_performance_find_key(*name);
        mc_location own = mc_tables_measure(p->tables, s, row->method, *name);
        mc_mean value = measure < MC_PERFORMANCE_MEASURES ? mc_performance_value(row, measure)
                                                          : (mc_mean){own.mean, own.mcse};
        if (measure == MC_COVERAGE || measure == MC_REJECTION)
            mc_writer_rate(p->writer, value.mean, value.mcse);
        else
            mc_writer_estimate(p->writer, value.mean, value.mcse);
        if (csv)
            mc_writer_number(p->writer, value.mcse, 0);
    }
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
    put_measures(p, item.index, row, false);
}

static void print_performance_legend(const page *p, mc_output out)
{
    g_autofree char *tests = describe_tests(p);
    g_autofree char *legend =
        g_strconcat("Monte Carlo standard errors are in brackets. ",
                    mc_names_find(p->measures, "empirical_se") < 0
                        ? ""
                        : "The empirical SE is the spread of the estimates. ",
                    mc_names_find(p->measures, "model_se") < 0
                        ? ""
                        : "The model SE is what the method itself reports. ",
                    tests, " Failed replications are left out of every figure.", NULL);
    mc_print_paragraph(out, legend);
}

static void print_performance(page *p, const mc_tables *tables, mc_output out)
{
    start_table(p, "Performance of the estimators", out);
    mc_writer_number_column(p->writer, "runs");
    mc_writer_number_column(p->writer, "failed");
    g_autoptr(mc_names) measures = measures_to_show(p, false);
    p->measures = measures;
    add_measure_columns(p, false);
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

static void put_across_methods(const page *p, int s, const char *estimand, bool csv)
{
    int methods = mc_names_count(p->study->methods);
    bool any = false, shows_failed = p->tables->failed_estimates > 0;
    for (int m = 0; m < methods; m++)
        any = any || mc_performance_find(p->tables, s, m, estimand);
    if (!any)
        return;
    mc_writer_scenario(p->writer, &p->study->scenario[s]);
    mc_writer_put(p->writer, estimand);
    for (int m = 0; m < methods; m++) {
        const mc_performance_row *row = mc_performance_find(p->tables, s, m, estimand);
        if (mc_names_find(p->study->predictors, mc_names_list(p->study->methods)[m]) >= 0)
            continue;
        for (int i = 0; !row && i < (1 + csv) * mc_names_count(p->measures) + shows_failed; i++)
            mc_writer_put(p->writer, "");
        if (row)
            put_measures(p, s, row, csv);
        if (row && shows_failed)
            mc_writer_printf(p->writer, "%d", row->failed);
    }
}

void mc_print_inference_wide(const mc_tables *tables, int replication, mc_output out)
{
    page p = survey(tables);
    if (replication || !p.any_row) {
        print_estimates(&p, tables, replication, out);
        return;
    }
    g_autoptr(mc_names) measures = measures_to_show(&p, true);
    p.measures = measures;
    mc_print_heading(out, "Performance of the estimators");
    p.writer = mc_writer_new(out);
    mc_writer_scenario_columns(p.writer, p.study);
    mc_writer_text_column(p.writer, "estimand");
    for (const char *const *name = mc_names_list(p.study->methods); *name; name++) {
        if (mc_names_find(p.study->predictors, *name) >= 0)
            continue;
        mc_writer_group(p.writer, *name, " ");
        add_measure_columns(&p, out.format == MC_FORMAT_CSV);
        if (tables->failed_estimates > 0)
            mc_writer_number_column(p.writer, "failed");
    }
    g_autoptr(mc_names) estimands = mc_study_estimands(p.study);
    for (int s = 0; s < p.study->scenarios; s++)
        for (const char *const *estimand = mc_names_list(estimands); *estimand; estimand++)
            put_across_methods(&p, s, *estimand, out.format == MC_FORMAT_CSV);
    mc_writer_finish(p.writer);
    print_performance_legend(&p, out);
}
