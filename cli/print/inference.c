/* The tables of procedures: their performance over fresh samples, and their estimates in one. */
#include "cli/print/findings.h"
#include "cli/print/results.h"
#include "cli/print/topic.h"
#include "common/study/regressors.h"
#include "coordinator/summaries/wide_tables.h"
#include "worker/formula/formula.h"

#include <math.h>

/* Moves to a row of /performance, with its estimand. */
static mc_line line_at(mc_line line, const mc_cursor *at)
{
    const mc_performance_row *row = at->row;
    line = mc_line_at(line, at);
    line.place = (mc_entry_place){at->scenario, row->method, row->estimand, row->index};
    return line;
}

/* What a method estimates and tests. A hypothesis of NaN is the truth. */
typedef enum { TRUTH, LEVEL, HYPOTHESIS, SETTINGS } setting;

typedef struct {
    double value[SETTINGS];
    bool differs[SETTINGS], has_own_tests, has_curves;
    bool has_twins, estimates_differ; /* Twins are methods that give the same estimates. */
} settings;

static double setting_of(mc_line line, setting s)
{
    const mc_performance_row *row = line.row;
    return s == TRUTH ? row->truth : s == LEVEL ? line.method->level : line.method->hypothesis;
}

static void compare_estimates(settings *all, const mc_cursor *at)
{
    const mc_performance_row *row = at->row, *first = mc_rows_at(at->rows, MC_PERFORMANCE, 0);
    int rmse = mc_performance_column("rmse");
    for (; first < row; first++)
        if (g_str_equal(first->estimand, row->estimand) &&
            !mc_index_compare(first->index, row->index)) {
            bool is_twin = fabs(first->figure[rmse].mean / row->figure[rmse].mean - 1) < 1e-9;
            *(is_twin ? &all->has_twins : &all->estimates_differ) = true;
            return;
        }
}

static settings survey(mc_line asked)
{
    settings all = {0};
    bool is_first = true;
    for (g_auto(mc_cursor) at = mc_view_rows(asked.view, MC_PERFORMANCE); mc_cursor_next(&at);) {
        mc_line line = line_at(asked, &at);
        for (setting s = 0; s < SETTINGS && *line.place.estimand; s++) {
            all.differs[s] |= !is_first && mc_index_compare(all.value[s], setting_of(line, s));
            all.value[s] = setting_of(line, s);
        }
        is_first = is_first && !*line.place.estimand;
        all.has_own_tests |= line.method->has_own_results;
        all.has_curves |= !isnan(line.place.index);
        compare_estimates(&all, &at);
    }
    return all;
}

/* A truth is fixed if the vary names alone give it. */
static bool has_truths_of_samples(const mc_view *view)
{
    for (int s = 0; s < view->scenarios; s++) {
        const mc_scenario *own = view->scenario[s].in_study;
        for (int i = 0; i < own->source->truth_rules; i++)
            if (!mc_vary_formula_evaluate(own->source->truth_rule[i].formula[MC_TRUTH_MEAN],
                                          &own->point, &(double){0}, NULL))
                return true;
        if (own->source->estimands_function)
            return true;
    }
    return false;
}

static void add_settings(mc_line line, const bool *is_shown)
{
    static const char *const names[SETTINGS] = {"truth", "level", "hypothesis"};
    for (setting s = 0; s < SETTINGS && *line.place.estimand; s++)
        if (is_shown[s] && s == HYPOTHESIS && isnan(setting_of(line, s)))
            mc_line_add_text(line, names[s], "truth");
        else if (is_shown[s])
            mc_line_add(line, names[s], MC_SHOWN_AS_ESTIMATE, setting_of(line, s));
}

static void note_settings(mc_line line, settings all, bool has_intervals, bool has_tests)
{
    double level = all.value[LEVEL], hypothesis = all.value[HYPOTHESIS];
    bool is_random = !line.table->is_of_one_sample && has_truths_of_samples(line.view);
    if (!all.differs[TRUTH] && !isnan(all.value[TRUTH]) && mc_names_count(line.view->estimands))
        mc_line_note(line,
                     is_random ? "Each sample has its own true value, and their mean is %.4g."
                               : "The true value is %.5g.",
                     all.value[TRUTH]);
    else if (is_random)
        mc_line_note(line, "Each sample has its own true values; any shown is their mean.");
    if (all.differs[LEVEL] && (has_intervals || has_tests))
        mc_line_note(line, "Intervals and tests have their method's level.");
    if (!all.differs[LEVEL] && has_intervals)
        mc_line_note(line, "Confidence intervals have a nominal level of %.10g%%.", 100 * level);
    if (has_tests && !all.has_own_tests)
        mc_line_note(line, "Tests are two-sided, and the null hypothesis is %s.",
                     all.differs[HYPOTHESIS] ? "each method's own"
                     : isnan(hypothesis)     ? "the true value"
                                         : mc_line_printf(line, "a value of %.10g", hypothesis));
    if (has_tests && !all.differs[LEVEL] && !line.table->is_of_one_sample)
        mc_line_note(line, "Rejection rates are at the %.10g%% level.", 100 * (1 - level));
}

static bool has_figure(const mc_performance_row *row, const char *name)
{
    int column = mc_performance_column(name);
    return column < 0 || !isnan(row->figure[column].mean);
}

/* A brief table gives up the lesser measures, then the RMSE, and then the bias. A test keeps what
 * it has, and so does the power against a truth that varies. Where only the intervals tell the
 * methods apart, their length takes the RMSE's place and outlasts the bias. */
static bool is_usual(mc_line line, const mc_measure *measure, settings all)
{
    const mc_performance_row *row = line.row;
    const char *name = measure->name;
    if (measure->shown == MC_SHOWN_ON_REQUEST || !has_figure(row, name) ||
        (measure->replaces_bias && !isnan(row->truth)))
        return false;
    if (!has_figure(row, "mean") ||
        (g_str_equal(name, "rejection") && all.differs[TRUTH] && !line.is_wide))
        return true;
    if (line.brevity && all.has_twins && !all.estimates_differ && has_figure(row, "coverage"))
        return g_str_equal(name, "coverage") || (g_str_equal(name, "length") && line.brevity < 3) ||
               (g_str_equal(name, "bias") && line.brevity < 2);
    if (measure->shown == MC_SHOWN_UNLESS_WIDE)
        return line.brevity < 1 && !line.is_wide;
    return g_str_equal(name, "rmse")   ? line.brevity < 2
           : g_str_equal(name, "bias") ? line.brevity < 3 || !has_figure(row, "coverage")
                                       : true;
}

/* Lists the chosen measures, or else the usual ones, the methods' own and the study's own. */
static mc_names *measures_to_show(mc_line line, settings all)
{
    const mc_view *view = line.view;
    mc_names *names = mc_names_of(mc_names_list(view->choice.measures));
    if (mc_view_has_measures(view))
        return names;
    for (const mc_measure *const *usual = mc_estimate_measures; *usual; usual++)
        for (g_auto(mc_cursor) at = mc_view_rows(view, MC_PERFORMANCE); mc_cursor_next(&at);)
            if (is_usual(line_at(line, &at), *usual, all))
                mc_names_add(names, (*usual)->name);
    for (g_auto(mc_cursor) at = mc_view_rows(view, MC_MEASURE_SUMMARY); mc_cursor_next(&at);) {
        const mc_measure_summary_row *row = at.row;
        const mc_performance_row *of = mc_rows_of(at.rows, MC_PERFORMANCE, row->method, NULL);
        if (of &&
            (!*of->estimand || (!line.is_wide && mc_line_at(line, &at).method->has_own_results)))
            mc_names_add(names, row->measure);
    }
    for (int i = 0; i < view->study->own_summaries; i++)
        mc_names_add(names, view->study->own_summary[i].name);
    return names;
}

/* What belongs to no estimand joins the row of the `only` one, unless that is "". */
static bool add_measure(mc_line line, const char *name, const char *only)
{
    const mc_view *view = line.view;
    bool is_own_summary = mc_study_own_summary(view->study, name), any = false;
    for (g_auto(mc_cursor) at = mc_view_rows(view, MC_SUMMARIES); mc_cursor_next(&at);) {
        mc_summary_row row = *(const mc_summary_row *)at.row;
        if (!g_str_equal(row.name, name) || !mc_rows_of(at.rows, MC_PERFORMANCE, row.method, NULL))
            continue;
        bool is_shown = *row.estimand ? mc_view_shows_performance(view, at.item.index) &&
                                            (mc_view_has_measures(view) || !isnan(row.figure.mean))
                                      : view->study->replications > 1;
        if (!is_shown && !is_own_summary)
            continue;
        const char *title = !*row.estimand && mc_estimate_measure(name)
                                ? mc_line_printf(line, "own %s", name)
                                : NULL;
        row.estimand = *row.estimand ? row.estimand : only;
        mc_line_add_summary(mc_line_at(line, &at), row, title);
        any = true;
    }
    return any;
}

static void add_failures(mc_line all, const char *only)
{
    if (all.view->failed_estimates == 0) {
        mc_line_note(all, "No replication failed.");
        return;
    }
    for (g_auto(mc_cursor) at = mc_view_rows(all.view, MC_PERFORMANCE); mc_cursor_next(&at);) {
        mc_line line = line_at(all, &at);
        line.place.estimand = *only ? only : line.place.estimand;
        if (mc_view_shows_performance(all.view, line.s))
            mc_line_add(line, "failed", MC_SHOWN_AS_COUNT,
                        ((const mc_performance_row *)at.row)->failed);
    }
}

static void fill_performance(mc_line line)
{
    const mc_view *view = line.view;
    settings all = survey(line);
    const char *only = mc_names_count(view->estimands) == 1 && !all.has_curves
                           ? *mc_names_list(view->estimands)
                           : "";
    bool is_whole = !line.is_wide && !line.brevity && !mc_view_has_measures(view);
    line.usual->columns = line.is_wide ? "method,measure" : NULL;
    for (g_auto(mc_cursor) at = mc_view_rows(view, MC_PERFORMANCE); mc_cursor_next(&at);)
        if (is_whole && mc_view_shows_performance(view, at.item.index))
            add_settings(line_at(line, &at), all.differs);
    g_autoptr(mc_names) measures = measures_to_show(line, all);
    g_autoptr(mc_names) shown = mc_names_new();
    for (const char *const *name = mc_names_list(measures); *name; name++)
        if (add_measure(line, *name, only))
            mc_names_add(shown, *name);
    note_settings(line, all,
                  mc_names_find(shown, "coverage") >= 0 || mc_names_find(shown, "length") >= 0,
                  mc_names_find(shown, "rejection") >= 0);
    if (mc_names_find(shown, "model_se") >= 0 && mc_names_find(shown, "empirical_se") >= 0)
        mc_line_note(line, "The empirical SE is the spread of the estimates, and the model SE is "
                           "what the method itself reports.");
    if (!mc_view_has_measures(view) || mc_names_count(shown) > 0)
        add_failures(line, only);
}

/* The report starts with these, so HTML has none here. */
static void print_findings(mc_line line)
{
    g_autoptr(GArray) findings = mc_findings_new();
    if (!line.is_wide && line.table->entries->len > 0 && line.out->format != MC_FORMAT_HTML)
        mc_add_performance_findings(findings, line.view);
    mc_findings_sort(findings);
    for (guint i = 0; i < findings->len; i++)
        mc_print_paragraph(line.out, "%s", g_array_index(findings, mc_finding, i).text->str);
}

static int has_performance(mc_line asked)
{
    for (g_auto(mc_cursor) at = mc_view_rows(asked.view, MC_PERFORMANCE); mc_cursor_next(&at);)
        if (mc_view_shows_performance(asked.view, at.item.index))
            return !asked.replication;
    return 0;
}

static int lacks_performance(mc_line asked)
{
    return !has_performance(asked);
}

const mc_topic mc_topic_performance = {"Performance of the estimators", .tables = has_performance,
                                       .fill = fill_performance, .then = print_findings,
                                       .most_brevity = 3};

/* On real data, what is left of that table follows the estimates. */
const mc_topic mc_topic_other_summaries = {"Performance of the estimators",
                                           .tables = lacks_performance, .fill = fill_performance};

static void add_estimate_for_programs(mc_line line, const mc_estimate_row *row)
{
    static const char *const names[] = {"estimate", "s.e.", "low", "high", "p"};
    mc_estimate own = row->value;
    const double values[] = {own.estimate, own.se, own.low, own.high, own.p_value};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
        mc_line_add(line, names[i], MC_SHOWN_AS_ESTIMATE, values[i]);
    mc_line_add_text(line, "note", "%s",
                     row->status == MC_OK ? row->message : mc_status_names[row->status]);
}

/* Among many coefficients, a standard error and stars stand for the interval and the p-value. */
static void add_estimate(mc_line line, const mc_estimate_row *row)
{
    enum { MOST_NOTES = 8 };
    mc_estimate own = row->value;
    bool is_brief = mc_names_count(line.view->estimands) > 3 && !isnan(own.se);
    if (row->status != MC_OK) {
        mc_line_add_text(line, "estimate", "%s", mc_status_names[row->status]);
    } else if (!isnan(own.estimate)) {
        mc_entry *entry = mc_line_add(line, "estimate", MC_SHOWN_AS_ESTIMATE, own.estimate);
        entry->mcse = own.se;
        entry->text = mc_stars(own.p_value);
        if (*entry->text)
            mc_line_note(line, "Stars mark p-values below 0.1 (*), 0.05 (**) and 0.01 (***).");
    }
    if (!is_brief && !isnan(own.low) && !isnan(own.high))
        mc_line_add_range(line, "interval", own.low, own.high)->mcse = own.se;
    if (!is_brief && !isnan(own.p_value))
        mc_line_add(line, "p-value", MC_SHOWN_IN_THOUSANDTHS, own.p_value);
    if (row->status == MC_OK && *row->message && mc_names_count(line.table->notes) < MOST_NOTES)
        mc_line_note(line, "%s: %s.", row->method, row->message);
}

/* These stand once under all of a method's estimates. */
static void add_sample(mc_line line, const mc_rows *rows)
{
    const mc_scenario *scenario = line.place.scenario->in_study;
    if (scenario->shape.sampling != MC_FRESH_SAMPLES &&
        isnan(mc_rows_measure(rows, line.place.method, "rows")))
        mc_line_add(line, "rows", MC_SHOWN_AS_COUNT, mc_scenario_procedure_rows(scenario));
    int count = 0;
    const mc_measure_row *own = mc_rows_of(rows, MC_MEASURES, line.place.method, &count);
    for (int i = 0; i < count; i++) {
        const char *name = own[i].measure;
        if (!line.method->has_own_results && g_str_has_prefix(name, "r2_")) {
            name = mc_line_printf(line, "R² of %s", name + 3);
            mc_line_note(line, "R² is that of a nuisance's out-of-fold predictions.");
        }
        mc_line_add(line, name, MC_SHOWN_AS_ESTIMATE, own[i].value)->has_users_name =
            line.method->has_own_results;
    }
}

/* Without a replication, it has the first of each scenario that shows no performance. */
static void fill_estimates(mc_line asked)
{
    const mc_view *view = asked.view;
    int replication = MAX(asked.replication, 1);
    bool is_csv = asked.out->format == MC_FORMAT_CSV, has_intervals = false, has_tests = false;
    if (view->study->replications > 1)
        asked.table->title = mc_line_printf(asked, "Estimates in replication %d", replication);
    asked.table->is_of_one_sample = true;
    asked.usual->columns = is_csv ? NULL : "method";
    g_autoptr(mc_rows) rows = mc_rows_new();
    settings all = survey(asked);
    all.differs[TRUTH] |= (is_csv || view->study->replications > 1) && !isnan(all.value[TRUTH]);
    for (g_auto(mc_cursor) at = mc_view_rows(view, MC_PERFORMANCE); mc_cursor_next(&at);) {
        const mc_performance_row *of = at.row;
        mc_line line = line_at(asked, &at);
        if (!asked.replication && mc_view_shows_performance(view, line.s))
            continue;
        if (at.next_row == 1)
            mc_view_read(view, (mc_work_item){line.s, replication}, rows);
        const mc_estimate_row *row = mc_rows_estimate(rows, of->method, of->estimand, of->index);
        if (row) {
            (is_csv ? add_estimate_for_programs : add_estimate)(line, row);
            if (all.differs[TRUTH])
                mc_line_add(line, "truth", MC_SHOWN_AS_ESTIMATE, row->value.truth);
            add_settings(line, (bool[]){false, all.differs[LEVEL], all.differs[HYPOTHESIS]});
            has_intervals |= !isnan(row->value.low);
            has_tests |= !isnan(row->value.p_value);
        }
        if (!is_csv && of == mc_rows_of(at.rows, MC_PERFORMANCE, of->method, NULL))
            add_sample(mc_line_at(asked, &at), rows);
    }
    note_settings(asked, all, has_intervals, has_tests);
}

static int has_estimates(mc_line asked)
{
    bool is_for_predictors =
        mc_view_has_measures(asked.view) && mc_names_count(asked.view->predictors) > 0;
    return asked.is_wide ? !has_performance(asked) : !is_for_predictors;
}

const mc_topic mc_topic_estimates = {"Estimates", .usual.errors = MC_ERRORS_BELOW,
                                     .tables = has_estimates, .fill = fill_estimates};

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

static void print_regressors(mc_line asked)
{
    enum { MOST_SENTENCES = 30 };
    const mc_view *view = asked.view;
    g_autoptr(GHashTable) said = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (const mc_shown_scenario *s = view->scenario; s < view->scenario + view->scenarios; s++)
        for (int m = 0; m < mc_names_count(view->methods); m++) {
            const mc_node *list = mc_regressors_of(view->study, s->in_study, s->method[m]);
            for (int i = 0; list && i < list->count; i++) {
                const char *text = list->item[i]->text;
                if (!g_hash_table_add(said, g_strconcat(s->source_label, "\n", text, NULL)))
                    continue;
                if (g_hash_table_size(said) > MOST_SENTENCES) {
                    mc_print_paragraph(asked.out,
                                       "The stored study has more lists of `regressors`.");
                    return;
                }
                g_autofree char *sentence = describe_regression(view, s, text);
                mc_print_paragraph(asked.out, "%s", sentence);
            }
        }
}

const mc_topic mc_topic_regressors = {.then = print_regressors};
