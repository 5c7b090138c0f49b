/* Figures of measures and summaries: the one that `plot` is asked for, and those of the report. */
#include "cli/print/results.h"
#include "cli/report/figures.h"
#include "common/study/labels.h"
#include "coordinator/summaries/wide_tables.h"

#include <math.h>

enum { MOST_PANELS = 96 };

/* Curves and single numbers cannot share an axis, so a figure has one or the other. */
typedef struct {
    const mc_view *view;
    const char *estimand; /* "" for what belongs to a method as a whole, or NULL for all */
    bool of_curves;
} subject;

static bool is_about(subject of, const char *estimand, double index)
{
    return (!of.estimand || g_str_equal(estimand, of.estimand)) && of.of_curves != isnan(index);
}

/* Over fresh samples these are the mean estimates. On a file they are the estimates themselves. */
static void add_estimates(mc_long_table *table, subject of)
{
    g_autoptr(mc_rows) first = mc_rows_new();
    int read = -1;
    for (g_auto(mc_cursor) at = mc_view_rows(of.view, MC_PERFORMANCE); mc_cursor_next(&at);) {
        const mc_performance_row *row = at.row;
        if (!*row->estimand || !is_about(of, row->estimand, row->index))
            continue;
        if (mc_view_shows_performance(of.view, at.item.index)) {
            const mc_summary_row *mean =
                mc_summary_find(at.rows, row->method, row->estimand, row->index, "mean");
            if (mean && !isnan(mean->figure.mean))
                mc_long_table_add_row(table, at.item.index, mean)->ideal = row->truth;
            continue;
        }
        if (read != at.item.index)
            mc_view_read(of.view, (mc_work_item){read = at.item.index, 1}, first);
        const mc_estimate_row *own =
            mc_rows_estimate(first, row->method, row->estimand, row->index);
        if (!own || isnan(own->value.estimate))
            continue;
        mc_entry *entry =
            mc_long_table_add(table, (mc_entry_place){at.scenario, row->method, row->estimand,
                                                      row->index, "estimate"});
        entry->value = own->value.estimate;
        entry->range = (mc_interval){own->value.low, own->value.high};
        entry->ideal = own->value.truth;
        if (of.view->study->replications > 1)
            mc_long_table_note(table, "The estimates are those of the first replication.");
        if (isfinite(own->value.high - own->value.low))
            mc_long_table_note(table, "Each estimate has its method's own interval.");
    }
}

/* On a file, the mean of an estimand stands for its estimate, and no other measure has a meaning.
 */
static bool is_drawn(subject of, const mc_cursor *at)
{
    const mc_summary_row *row = at->row;
    return is_about(of, row->estimand, row->index) && !isnan(row->figure.mean) &&
           (!*row->estimand || mc_view_shows_performance(of.view, at->item.index) ||
            g_str_equal(row->name, "mean"));
}

static const char *describe_inference(mc_document *memory, const mc_method *method, bool of_tests)
{
    if (!of_tests)
        return mc_document_printf(memory, "have the level %.10g%%", 100 * method->level);
    const char *null = isnan(method->hypothesis)
                           ? "the true value"
                           : mc_document_printf(memory, "the value %.10g", method->hypothesis);
    return mc_document_printf(memory, "are %sat the %.10g%% level, and their null hypothesis is %s",
                              method->has_own_results ? "" : "two-sided ",
                              100 * (1 - method->level), null);
}

/* The note names the methods only if their tests or intervals differ. */
static void add_measure(mc_long_table *table, subject of, const char *name)
{
    bool is_mean = g_str_equal(name, "mean"), of_tests = g_str_equal(name, "rejection");
    bool has_level = of_tests || g_str_equal(name, "coverage") || g_str_equal(name, "length");
    const char *noun = of_tests ? "Tests" : "Intervals";
    g_autoptr(mc_names) kinds = mc_names_new();
    g_autoptr(mc_names) notes = mc_names_new();
    if (is_mean)
        add_estimates(table, of);
    for (g_auto(mc_cursor) at = mc_view_rows(of.view, MC_SUMMARIES); mc_cursor_next(&at);) {
        const mc_summary_row *row = at.row;
        if (!g_str_equal(row->name, name) || !is_drawn(of, &at) || (*row->estimand && is_mean))
            continue;
        const mc_method *method = mc_view_find_method(of.view, at.item.index, row->method);
        mc_entry *entry = mc_long_table_add_row(table, at.item.index, row);
        if (g_str_equal(name, "interval_coverage") && mc_method_predicts(method) &&
            method->level > 0)
            entry->ideal = method->level;
        if (!has_level || !*row->estimand)
            continue;
        const char *kind = describe_inference(table->memory, method, of_tests);
        mc_names_add(kinds, kind);
        mc_names_add(notes, mc_document_printf(table->memory, "of %s %s", row->method, kind));
    }
    for (const char *const *note = mc_names_list(mc_names_count(kinds) == 1 ? kinds : notes); *note;
         note++)
        mc_long_table_note(table, "%s %s.", noun, *note);
    if (of_tests && mc_names_count(kinds) > 0)
        mc_long_table_note(table, "Rejection rates are not adjusted for size.");
}

/* One positive measure that spans far more than a power of ten gets a log scale. */
static void suit_layout(mc_plot_layout *layout, const mc_long_table *table, const char *measure)
{
    double least = INFINITY, most = 0;
    for (guint i = 0; i < table->entries->len; i++) {
        const mc_entry *entry = mc_entry_at(table, i);
        bool is_size = isnan(entry->ideal) && entry->form != MC_SHOWN_AS_RATE &&
                       (mc_fit_measure(measure) || entry->range.low > 0);
        least = fmin(least, is_size ? entry->value : 0);
        most = isfinite(entry->value) ? fmax(most, entry->value) : most;
    }
    static const char *const levels[] = {"coverage", "rejection", "interval_coverage", NULL};
    layout->has_estimates = g_str_equal(measure, "mean");
    layout->ideal = layout->has_estimates              ? "truth"
                    : g_strv_contains(levels, measure) ? "nominal level"
                                                       : NULL;
    layout->has_log_values = !layout->ideal && least > 0 && most > 30 * least;
}

/* Returns a table of so many measures, and completes the layout for it. */
static mc_long_table *fill(subject of, const char *const *measure, int count,
                           mc_plot_layout *layout)
{
    mc_long_table *table = mc_long_table_new(of.view, "");
    layout->name = "";
    for (int i = 0; i < count; i++) {
        add_measure(table, of, measure[i]);
        layout->name = mc_document_printf(table->memory, "%s %s", layout->name, measure[i]);
    }
    mc_long_table_finish(table);
    if (count == 1)
        suit_layout(layout, table, *measure);
    const mc_names *shown = table->dimension[mc_dimension_of(table, MC_ALONG_MEASURE)].values;
    const mc_names *estimands = table->dimension[mc_dimension_of(table, MC_ALONG_ESTIMAND)].names;
    g_autofree char *title = g_strjoinv(" and ", (char **)mc_names_list(shown));
    table->title = mc_document_keep(table->memory, title);
    if (mc_names_count(estimands) == 1) {
        const char *name = *mc_names_list(estimands);
        table->title =
            mc_document_printf(table->memory, "%s for %s", title, mc_view_label(of.view, name));
        layout->name = mc_document_printf(table->memory, "%s %s", layout->name, name);
    }
    return table;
}

static void list_estimators_measures(subject of, mc_names *names)
{
    bool needs_mean = of.of_curves, any_true = false, any_false = false;
    for (g_auto(mc_cursor) at = mc_view_rows(of.view, MC_PERFORMANCE); mc_cursor_next(&at);) {
        const mc_performance_row *row = at.row;
        if (!*row->estimand || !is_about(of, row->estimand, row->index))
            continue;
        double hypothesis = mc_view_find_method(of.view, at.item.index, row->method)->hypothesis;
        needs_mean |= isnan(row->truth) || !mc_view_shows_performance(of.view, at.item.index);
        any_true |= row->truth == hypothesis;
        any_false |= fabs(row->truth - hypothesis) > 0;
    }
    if (needs_mean)
        mc_names_add(names, "mean");
    if (any_true && any_false) /* It is a study of power. */
        mc_names_add(names, "rejection");
    static const char *const usual[] = {"coverage", "bias", "rmse", "rejection"};
    for (size_t i = 0; i < G_N_ELEMENTS(usual); i++)
        mc_names_add(names, usual[i]);
}

/* Lists the chosen measures, or else the usual ones with the main one first. */
static mc_names *wanted_measures(subject of)
{
    const mc_view *view = of.view;
    mc_names *names = mc_names_of(mc_names_list(view->choice.measures));
    if (mc_view_has_measures(view))
        return names;
    if (of.estimand ? *of.estimand : mc_names_count(view->estimands) > 0)
        list_estimators_measures(of, names);
    for (g_auto(mc_cursor) at = mc_view_rows(view, MC_MEASURE_SUMMARY); mc_cursor_next(&at);) {
        const mc_measure_summary_row *row = at.row;
        const mc_method *method = mc_view_find_method(view, at.item.index, row->method);
        if (mc_method_predicts(method))
            mc_names_add(names, mc_headline_measure(method));
        if (!mc_method_predicts(method) || !mc_fit_measure(row->measure) ||
            g_str_equal(row->measure, "interval_coverage"))
            mc_names_add(names, row->measure);
    }
    for (int i = 0; i < view->study->own_summaries; i++)
        mc_names_add(names, view->study->own_summary[i].name);
    return names;
}

static void list_drawable(subject of, mc_names *names)
{
    for (g_auto(mc_cursor) at = mc_view_rows(of.view, MC_SUMMARIES); mc_cursor_next(&at);) {
        const char *name = ((const mc_summary_row *)at.row)->name;
        if (is_drawn(of, &at) &&
            (!g_str_has_prefix(name, "median_") || mc_study_own_summary(of.view->study, name)))
            mc_names_add(names, name);
    }
}

/* Lists the wanted measures that the subject has. */
static mc_names *measures_of(subject of)
{
    g_autoptr(mc_names) wanted = wanted_measures(of);
    g_autoptr(mc_names) drawable = mc_names_new();
    list_drawable(of, drawable);
    mc_names *names = mc_names_new();
    for (const char *const *name = mc_names_list(wanted); *name; name++)
        if (mc_names_find(drawable, *name) >= 0)
            mc_names_add(names, *name);
    return names;
}

static bool find_estimand(subject *of, const char *text, GError **error)
{
    const mc_names *known = of->view->estimands;
    for (const char *const *name = mc_names_list(known); *name; name++)
        if (g_str_equal(*name, text) ||
            (!of->estimand && g_str_equal(mc_view_label(of->view, *name), text)))
            of->estimand = *name;
    if (of->estimand || mc_names_count(known) == 0)
        return of->estimand ||
               mc_refuse(error, "these results have no estimands, so leave out --estimand");
    g_autofree char *advice = mc_text_suggest(text, mc_names_list(known));
    return mc_refuse(error, "unknown estimand \"%s\"; %s", text, advice);
}

static bool names_index(const char *list)
{
    g_auto(GStrv) names = g_strsplit_set(list ? list : "", ", ", 0);
    return g_strv_contains((const char *const *)names, "index");
}

/* Returns a table of all the chosen measures, or else of the main one, or else NULL. */
static mc_long_table *fill_as_asked(subject of, mc_plot_layout *layout)
{
    g_autoptr(mc_names) names = measures_of(of);
    int count = MAX(mc_names_count(of.view->choice.measures), 1);
    g_autoptr(mc_long_table) table =
        mc_names_count(names) >= count ? fill(of, mc_names_list(names), count, layout) : NULL;
    return table && table->entries->len > 0 ? g_steal_pointer(&table) : NULL;
}

static void refuse_nothing(subject of, bool needs_curve, GError **error)
{
    g_autoptr(mc_names) drawable = mc_names_new();
    list_drawable((subject){of.view, of.estimand, true}, drawable);
    list_drawable((subject){of.view, of.estimand, needs_curve}, drawable);
    g_autofree char *choices = mc_text_alternatives(mc_names_list(drawable));
    if (mc_names_count(drawable) > 0)
        mc_error_set(error, MC_BAD_INPUT,
                     "the chosen results have no such figure; for --measure choose one of %s",
                     choices);
    else
        mc_error_set(error, MC_BAD_INPUT, "the chosen results have no %s",
                     needs_curve ? "curve; leave out index, or name a factor" : "measure to draw");
}

mc_plot *mc_plot_measures(GPtrArray *plots, const mc_view *view, const char *estimand,
                          mc_plot_layout layout, GError **error)
{
    bool needs_curve = names_index(layout.x) || names_index(layout.panels);
    subject of = {view, NULL, needs_curve || !layout.x};
    if (estimand && !find_estimand(&of, estimand, error))
        return NULL;
    g_autoptr(mc_long_table) table = fill_as_asked(of, &layout);
    if (!table && !needs_curve)
        table = fill_as_asked((subject){view, of.estimand, !of.of_curves}, &layout);
    if (!table) {
        refuse_nothing(of, needs_curve, error);
        return NULL;
    }
    layout.most_panels = MOST_PANELS;
    mc_plot *plot = mc_plot_table(plots, table, layout, error);
    if (plot && plot->panels_left_out > 0) {
        mc_error_set(error, MC_BAD_INPUT,
                     "this layout has %d panels, and a figure at most %d; choose fewer with "
                     "--where or --estimand, or list more names in --x",
                     MOST_PANELS + plot->panels_left_out, MOST_PANELS);
        return NULL;
    }
    const mc_names *drawn = table->dimension[mc_dimension_of(table, MC_ALONG_ESTIMAND)].names;
    for (const char *const *name = mc_names_list(view->estimands); plot && *name; name++)
        if (!estimand && mc_names_count(drawn) > 0 && mc_names_find(drawn, *name) < 0)
            mc_plot_say(plot, "%s is left out; see --estimand.", *name);
    return plot;
}

static GString *command_for(const mc_figures *figures, const char *measure, const char *estimand)
{
    GString *command = mc_command_line("plot", figures->display);
    if (measure)
        mc_append_word(command, " --measure", measure);
    if (*estimand)
        mc_append_word(command, " --estimand", estimand);
    return command;
}

/* Draws the first measures of a subject, and adds their names to `drawn`. */
static void add_figures(mc_figures *figures, subject of, mc_names *drawn)
{
    g_autoptr(mc_names) names = measures_of(of);
    for (int i = 0; i < MIN(mc_names_count(names), 2 * MC_MOST_FIGURES_OF_A_KIND); i++) {
        const char *const *name = mc_names_list(names) + i;
        mc_plot_layout layout = {0};
        g_autoptr(mc_long_table) table = fill(of, name, 1, &layout);
        g_autoptr(GString) command = command_for(figures, *name, of.estimand);
        mc_figures_add_table(figures, table, layout, command->str);
        mc_names_add(drawn, *name);
    }
}

void mc_add_measures(mc_figures *figures)
{
    const mc_view *view = figures->view;
    const char *const *estimand = mc_names_list(view->estimands);
    int shown = MIN(mc_names_count(view->estimands), MC_MOST_FIGURES_OF_A_KIND);
    g_autoptr(mc_names) drawn = mc_names_new();
    g_autoptr(mc_names) drawable = mc_names_new();
    for (int of_curves = 1; of_curves >= 0; of_curves--) {
        list_drawable((subject){view, NULL, of_curves}, drawable);
        for (int e = 0; e < shown; e++)
            add_figures(figures, (subject){view, estimand[e], of_curves}, drawn);
    }
    add_figures(figures, (subject){view, ""}, drawn);
    for (estimand += shown; *estimand; estimand++)
        mc_figures_omit(figures, mc_view_label(view, *estimand),
                        command_for(figures, figures->display.measures, *estimand));
    for (const char *const *name = mc_names_list(drawable); *name; name++)
        if (mc_names_find(drawn, *name) < 0)
            mc_figures_omit(figures, mc_view_label(view, *name), command_for(figures, *name, ""));
}
