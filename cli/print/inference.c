#include "cli/print/findings.h"
#include "cli/print/performance.h"
#include "cli/print/tables.h"
#include "common/study/regressors.h"

#include <math.h>

/* The columns that the procedures turn out to need. */
typedef struct {
    bool any_performance, any_estimates, any_truth, any_hypothesis, any_index;
    double level; /* that all procedures share, or NaN */
} needs;

static needs survey(const mc_view *view)
{
    needs found = {0};
    for (g_auto(mc_cursor) at = mc_view_rows(view, MC_PERFORMANCE); mc_cursor_next(&at);) {
        const mc_performance_row *row = at.row;
        const mc_method *own = mc_view_find_method(view, at.item.index, row->method);
        bool is_first = !found.any_performance && !found.any_estimates;
        found.level = is_first || found.level == own->level ? own->level : NAN;
        found.any_performance |= mc_view_shows_performance(view, at.item.index);
        found.any_estimates |= !mc_view_shows_performance(view, at.item.index);
        found.any_truth |= !isnan(row->truth);
        found.any_index |= !isnan(row->index);
        found.any_hypothesis |= own->hypothesis != 0;
    }
    return found;
}

static void put_estimand(mc_table_writer *writer, needs table, const char *estimand, double index)
{
    mc_put_text(writer, "estimand", estimand);
    if (table.any_index && isnan(index))
        mc_put_number(writer, "index", index, 0);
    else if (table.any_index)
        mc_put_exact(writer, "index", index);
}

/* Says what a method estimates, and what it tests. */
static void put_question(mc_table_writer *writer, needs table, const mc_method *method,
                         const mc_performance_row *of, double truth)
{
    put_estimand(writer, table, of->estimand, of->index);
    if (table.any_truth)
        mc_put_number(writer, "truth", truth, 4);
    if (isnan(table.level))
        mc_put_exact(writer, "level", method->level);
    if (table.any_hypothesis)
        mc_put_figure(writer, "hypothesis", "%s",
                      isnan(method->hypothesis) ? "truth"
                                                : mc_text_from_number(method->hypothesis).text);
}

static char *describe_tests(needs table)
{
    g_autofree char *level = isnan(table.level)
                                 ? g_strdup("their method's level")
                                 : g_strdup_printf("the level %.10g%%", 100 * table.level);
    return g_strdup_printf("Intervals have %s, and tests are two-sided, of %s.", level,
                           table.any_hypothesis ? "the hypothesis" : "the value 0");
}

/* Whether any procedure has a measure: one of its own, or else one of ours that is usually shown.
 */
static bool any_procedure_has(const mc_view *view, const char *name, const mc_measure *usual)
{
    for (g_auto(mc_cursor) at = mc_view_rows(view, MC_PERFORMANCE); mc_cursor_next(&at);) {
        mc_performance own = {at.row, .summaries = at.rows};
        if (mc_view_shows_performance(view, at.item.index) &&
            (usual ? mc_performance_is_usual(own, usual)
                   : !isnan(mc_performance_figure(own, name).mean)))
            return true;
    }
    return false;
}

/* A wide table has few measures, so it adds those of a test alone, and of a method that has only
 * its own. */
static void add_only_measures(const mc_view *view, mc_names *measures)
{
    for (g_auto(mc_cursor) at = mc_view_rows(view, MC_PERFORMANCE); mc_cursor_next(&at);) {
        mc_performance own = {at.row, .summaries = at.rows};
        if (mc_performance_is_usual(own, mc_estimate_measure("rejection")) &&
            isnan(mc_performance_figure(own, "mean").mean))
            mc_names_add(measures, "rejection");
        int count = 0;
        const mc_measure_summary_row *row =
            mc_rows_of(at.rows, MC_MEASURE_SUMMARY, own.row->method, &count);
        for (int i = 0; i < count && !*own.row->estimand; i++)
            mc_names_add(measures, row[i].measure);
    }
}

/* Lists the chosen measures that procedures have, or else the usual ones. */
static mc_names *measures_to_show(const mc_view *view, bool is_wide)
{
    mc_names *measures = mc_names_new();
    for (const char *const *name = mc_names_list(view->choice.measures); *name; name++)
        if (mc_estimate_measure(*name) || any_procedure_has(view, *name, NULL))
            mc_names_add(measures, *name);
    bool any_chosen = mc_names_count(measures) > 0;
    for (const mc_measure *const *usual = mc_estimate_measures; !any_chosen && *usual; usual++)
        if ((!is_wide || (*usual)->shown == MC_SHOWN_ALWAYS) &&
            any_procedure_has(view, NULL, *usual))
            mc_names_add(measures, (*usual)->name);
    if (is_wide && !any_chosen)
        add_only_measures(view, measures);
    return measures;
}

/* CSV has a further column for each error. */
static void put_measures(mc_table_writer *writer, const mc_names *measures, mc_performance own,
                         bool csv)
{
    for (const char *const *name = mc_names_list(measures); *name; name++) {
        const mc_measure *measure = mc_estimate_measure(*name);
        const char *title = csv || !measure ? *name : measure->title;
        g_autofree char *of_error = g_strconcat(*name, "_mcse", NULL);
        mc_mean value = own.row ? mc_performance_figure(own, *name) : (mc_mean){0};
        if (mc_measure_is_rate(measure))
            mc_put_rate(writer, title, value.mean, value.mcse);
        else
            mc_put_estimate(writer, title, value.mean, value.mcse);
        if (csv)
            mc_put_number(writer, of_error, value.mcse, 0);
    }
}

static void finish_performance(mc_table_writer *writer, needs table, const mc_names *measures)
{
    g_autoptr(GString) legend = g_string_new("Monte Carlo standard errors are in brackets. ");
    if (mc_names_find(measures, "empirical_se") >= 0)
        g_string_append(legend, "The empirical SE is the spread of the estimates. ");
    if (mc_names_find(measures, "model_se") >= 0)
        g_string_append(legend, "The model SE is what the method itself reports. ");
    g_autofree char *tests = describe_tests(table);
    g_string_append_printf(legend, "%s Failed replications are left out of every figure.", tests);
    mc_writer_finish(writer, legend->str);
}

typedef struct {
    const mc_view *view;
    needs needs;
    const mc_names *measures;
} performance_table;

static void put_performance(mc_table_writer *writer, const void *data)
{
    const performance_table *table = data;
    const mc_view *view = table->view;
    for (g_auto(mc_cursor) at = mc_view_rows(view, MC_PERFORMANCE); mc_cursor_next(&at);) {
        const mc_performance_row *row = at.row;
        mc_performance own = {row, mc_view_find_method(view, at.item.index, row->method), at.rows};
        if (!mc_view_shows_performance(view, at.item.index) ||
            (!*row->estimand && !mc_view_has_measures(view)))
            continue;
        mc_writer_scenario(writer, at.scenario);
        mc_put_text(writer, "method", row->method);
        put_question(writer, table->needs, own.method, row, row->truth);
        mc_put_count(writer, "runs", row->replications);
        mc_put_count(writer, "failed", row->failed);
        put_measures(writer, table->measures, own, false);
    }
}

static void print_performance(const mc_view *view, needs table, mc_output *out)
{
    g_autoptr(mc_names) measures = measures_to_show(view, false);
    mc_table_writer *writer = mc_writer_new(out, "Performance of the estimators");
    mc_writer_stream(writer, put_performance, &(performance_table){view, table, measures});
    finish_performance(writer, table, measures);
    g_autoptr(GPtrArray) findings = g_ptr_array_new_with_free_func(g_free);
    if (out->format != MC_FORMAT_HTML) /* The report starts with these. */
        mc_add_performance_findings(findings, view);
    for (guint i = 0; i < findings->len; i++)
        mc_print_paragraph(out, "%s", (const char *)findings->pdata[i]);
}

/* Without a `replication`, it has the first of each scenario that shows no performance. */
static void print_estimates(const mc_view *view, needs table, int replication, mc_output *out)
{
    mc_table_writer *writer = mc_writer_new(
        out, view->study->replications > 1 ? "Estimates in replication %d" : "Estimates",
        MAX(replication, 1));
    g_autoptr(mc_rows) rows = mc_rows_new();
    for (g_auto(mc_cursor) at = mc_view_rows(view, MC_PERFORMANCE); mc_cursor_next(&at);) {
        const mc_performance_row *of = at.row;
        if (!replication && mc_view_shows_performance(view, at.item.index))
            continue;
        mc_view_read(view, (mc_work_item){at.item.index, MAX(replication, 1)}, rows);
        const mc_estimate_row *row = mc_rows_estimate(rows, of->method, of->estimand, of->index);
        if (!row)
            continue;
        mc_writer_scenario(writer, at.scenario);
        mc_put_text(writer, "method", row->method);
        put_question(writer, table, mc_view_find_method(view, at.item.index, row->method), of,
                     row->value.truth);
        mc_put_number(writer, "estimate", row->value.estimate, 5);
        mc_put_number(writer, "s.e.", row->value.se, 5);
        mc_put_number(writer, "low", row->value.low, 5);
        mc_put_number(writer, "high", row->value.high, 5);
        mc_put_number(writer, "p", row->value.p_value, 3);
        mc_put_text(writer, "note",
                    row->status == MC_OK ? row->message : mc_status_names[row->status]);
    }
    g_autofree char *tests = describe_tests(table);
    mc_writer_finish(writer, tests);
}

static void print_own_measures(const mc_view *view, mc_output *out)
{
    mc_table_writer *writer = mc_writer_new(out, "The methods' own measures");
    for (g_auto(mc_cursor) at = mc_view_rows(view, MC_MEASURE_SUMMARY); mc_cursor_next(&at);) {
        const mc_measure_summary_row *row = at.row;
        const mc_method *method = mc_view_find_method(view, at.item.index, row->method);
        if (!method || !method->has_own_results)
            continue;
        mc_writer_scenario(writer, at.scenario);
        mc_put_text(writer, "method", row->method);
        mc_put_text(writer, "measure", row->measure);
        mc_put_count(writer, "values", row->replications);
        mc_put_estimate(writer, "mean (s.e.)", row->value.mean, row->value.mcse);
        mc_put_number(writer, "median", row->value.median, 4);
    }
    mc_writer_finish(writer, "Failed replications and missing values are left out. The mean of a "
                             "truth value is a rate.");
}

/* Returns a sentence on all the methods of a source that regress in this way. */
static char *describe_regression(const mc_view *view, const mc_shown_scenario *s, const char *text)
{
    g_autoptr(GString) methods = g_string_new(NULL);
    int count = 0;
    for (int m = 0; m < mc_names_count(view->methods); m++) {
        const mc_node *list = mc_regressors_of(view->study, s->in_study, s->method[m]);
        for (int i = 0; list && i < list->count; i++)
            if (mc_node_is(list->item[i], text))
                g_string_append_printf(methods, "%s%s", count++ ? ", " : "",
                                       mc_view_method(view, m));
    }
    return g_strdup_printf("In %s, %s regress%s %s.", s->source_label, methods->str,
                           count == 1 ? "es" : "", text);
}

static void print_regressors(const mc_view *view, mc_output *out)
{
    enum { MOST_SENTENCES = 30 };
    g_autoptr(GHashTable) said = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (const mc_shown_scenario *s = view->scenario; s < view->scenario + view->scenarios; s++)
        for (int m = 0; m < mc_names_count(view->methods); m++) {
            const mc_node *list = mc_regressors_of(view->study, s->in_study, s->method[m]);
            for (int i = 0; list && i < list->count; i++) {
                const char *text = list->item[i]->text;
                if (!g_hash_table_add(said, g_strconcat(s->source_label, "\n", text, NULL)))
                    continue;
                if (g_hash_table_size(said) > MOST_SENTENCES) {
                    mc_print_paragraph(out, "The stored study has more lists of `regressors`.");
                    return;
                }
                g_autofree char *sentence = describe_regression(view, s, text);
                mc_print_paragraph(out, "%s", sentence);
            }
        }
}

void mc_print_inference(const mc_view *view, mc_output *out)
{
    needs table = survey(view);
    print_performance(view, table, out);
    print_estimates(view, table, 0, out);
    if (!mc_view_has_measures(view))
        print_own_measures(view, out);
    print_regressors(view, out);
}

typedef struct {
    const mc_view *view;
    needs needs;
    const mc_names *measures;
    const mc_names *methods; /* that have columns */
    bool csv;
} wide_table;

static void put_across_methods(mc_table_writer *writer, const wide_table *table, int s,
                               const char *estimand, double index)
{
    const mc_view *view = table->view;
    mc_writer_scenario(writer, &view->scenario[s]);
    put_estimand(writer, table->needs, estimand, index);
    for (int m = 0; m < mc_names_count(view->methods); m++) {
        if (mc_names_find(table->methods, mc_view_method(view, m)) < 0)
            continue;
        mc_performance own = mc_performance_find(view, s, m, estimand, index);
        mc_writer_group(writer, mc_view_method(view, m), " ");
        if (!own.row)
            mc_writer_skip_group(writer);
        put_measures(writer, table->measures, own, table->csv);
        if (view->failed_estimates > 0)
            mc_put_count(writer, "failed", own.row ? own.row->failed : 0);
    }
}

static gint by_index(gconstpointer a, gconstpointer b)
{
    return mc_index_compare(*(const double *)a, *(const double *)b);
}

/* Puts a row for each index that any method has. */
static void put_estimand_across_methods(mc_table_writer *writer, const wide_table *table, int s,
                                        const char *estimand)
{
    g_autoptr(GArray) indices = g_array_new(FALSE, FALSE, sizeof(double));
    for (int m = 0, points = 0; m < mc_names_count(table->view->methods); m++) {
        mc_performance own = mc_performance_find_curve(table->view, s, m, estimand, &points);
        for (int i = 0; i < points; i++)
            g_array_append_val(indices, own.row[i].index);
    }
    g_array_sort(indices, by_index);
    for (guint i = 0; i < indices->len; i++) {
        const double *index = &g_array_index(indices, double, i);
        if (i == 0 || by_index(index - 1, index) != 0)
            put_across_methods(writer, table, s, estimand, *index);
    }
}

void mc_print_inference_wide(const mc_view *view, int replication, mc_output *out)
{
    needs table = survey(view);
    if (replication || !table.any_performance) {
        print_estimates(view, table, replication, out);
        return;
    }
    g_autoptr(mc_names) measures = measures_to_show(view, true);
    mc_table_writer *writer = mc_writer_new(out, "Performance of the estimators");
    g_autoptr(mc_names) methods = mc_names_new();
    for (g_auto(mc_cursor) at = mc_view_rows(view, MC_PERFORMANCE); mc_cursor_next(&at);)
        mc_names_add(methods, mc_row_owner(MC_PERFORMANCE, at.row));
    wide_table wide = {view, table, measures, methods, out->format == MC_FORMAT_CSV};
    for (int s = 0; s < view->scenarios; s++) {
        for (const char *const *estimand = mc_names_list(view->estimands); *estimand; estimand++)
            put_estimand_across_methods(writer, &wide, s, *estimand);
        put_estimand_across_methods(writer, &wide, s, "");
    }
    finish_performance(writer, table, measures);
}
