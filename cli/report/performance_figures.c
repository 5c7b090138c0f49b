/* Figures of the table /performance. */
#include "cli/print/performance.h"
#include "cli/report/figures.h"
#include "cli/report/scenario_rows.h"

#include <gsl/gsl_sort_double.h>
#include <math.h>

enum { MOST_ESTIMANDS = 4 };

/* The value that a sound method would have, or NaN if there is no such value. */
static double ideal_of(const mc_performance_row *row, const mc_procedure_spec *spec,
                       mc_performance_measure measure)
{
    bool tests_truth = isnan(spec->hypothesis) || spec->hypothesis == row->figures.truth;
    return measure == MC_BIAS || measure == MC_MEDIAN_BIAS ? 0
           : measure == MC_COVERAGE                        ? spec->level
           : measure == MC_REJECTION && tests_truth        ? 1 - spec->level
                                                           : NAN;
}

static bool has_performance(const mc_tables *tables, int s, const void *estimand)
{
    for (int m = 0; m < mc_names_count(tables->results->study->methods); m++)
        if (mc_performance_find(tables, s, m, estimand))
            return true;
    return false;
}

static void add_measure(const mc_tables *tables, GPtrArray *plots, const char *estimand,
                        mc_performance_measure measure)
{
    const mc_study *study = tables->results->study;
    int methods = mc_names_count(study->methods);
    mc_plot *plot = mc_plot_add(plots, "performance", "Estimates of %s: %s", estimand,
                                mc_performance_title(measure));
    plot->caption = g_strdup("Each point is over the replications of one scenario.");
    plot->x_label = mc_performance_title(measure);
    plot->row_height = 6 + 9 * methods;
    g_autoptr(GArray) scenarios = mc_plot_scenario_rows(plot, tables, has_performance, estimand);
    for (int m = 0; m < methods; m++) {
        g_autoptr(GArray) marks = g_array_new(FALSE, FALSE, sizeof(mc_plot_estimate));
        for (guint i = 0; i < scenarios->len; i++) {
            int s = g_array_index(scenarios, int, i);
            const mc_performance_row *row = mc_performance_find(tables, s, m, estimand);
            if (!row || (!tables->measures && !mc_performance_is_usual(row, measure)))
                continue;
            mc_interval range = mc_performance_interval(row, measure);
            mc_plot_estimate mark = {mc_performance_value(row, measure).mean, range.low, range.high,
                                     mc_plot_within_row(i, m, methods)};
            g_array_append_val(marks, mark);
            double ideal = ideal_of(row, &study->scenario[s].procedure[m]->spec, measure);
            mc_plot_series(plot, MC_DASHES, MC_GREY, NULL);
            mc_plot_segment(plot, ideal, i - 0.5, ideal, i + 0.5);
            mc_plot_explain(plot, "A sound method lies on the dashed line.");
        }
        mc_plot_estimates(plot, marks, m, mc_names_list(study->methods)[m], MC_ERROR_BARS);
    }
    if (!mc_plot_has_data(plot))
        g_ptr_array_remove_index(plots, plots->len - 1);
}

void mc_figure_performance(const mc_tables *tables, GPtrArray *plots)
{
    g_autoptr(mc_names) estimands = mc_study_estimands(tables->results->study);
    for (int e = 0; e < MIN(mc_names_count(estimands), MOST_ESTIMANDS); e++)
        for (mc_performance_measure measure = 0; measure < MC_PERFORMANCE_MEASURES; measure++)
            if (mc_tables_show(tables, mc_performance_key(measure)))
                add_measure(tables, plots, mc_names_list(estimands)[e], measure);
}

/* The scenarios that differ only in one vary name. */
typedef struct {
    int first, stride, count;
} scenario_line;

/* Draws nothing, and is false, unless the truth moves while the hypothesis stays. */
static bool add_power_curve(mc_plot *plot, const mc_tables *tables, scenario_line line, int m,
                            const char *estimand)
{
    const mc_study *study = tables->results->study;
    g_autofree const mc_performance_row **rows = g_new(const mc_performance_row *, line.count);
    g_autofree double *truth = g_new(double, line.count);
    g_autofree size_t *order = g_new(size_t, line.count);
    const mc_procedure_spec *first = NULL;
    size_t count = 0;
    bool moves = false;
    for (int i = 0, s = line.first; i < line.count; i++, s += line.stride) {
        const mc_performance_row *row = mc_performance_find(tables, s, m, estimand);
        if (!row || isnan(row->figures.truth))
            continue;
        const mc_procedure_spec *spec = &study->scenario[s].procedure[m]->spec;
        first = first ? first : spec;
        if (spec->hypothesis != first->hypothesis ||
            study->scenario[s].shape.train != study->scenario[line.first].shape.train)
            return false;
        rows[count] = row;
        truth[count] = row->figures.truth;
        moves = moves || truth[count] != truth[0];
        count++;
    }
    if (!moves)
        return false;
    gsl_sort_index(order, truth, 1, count);
    mc_plot_series(plot, MC_DASHES, MC_GREY, NULL);
    mc_plot_segment(plot, truth[order[0]], 1 - first->level, truth[order[count - 1]],
                    1 - first->level);
    g_autoptr(GArray) curve = g_array_new(FALSE, FALSE, sizeof(mc_plot_estimate));
    for (const size_t *i = order; i < order + count; i++) {
        mc_interval range = mc_performance_interval(rows[*i], MC_REJECTION);
        mc_plot_estimate point = {truth[*i], range.low, range.high,
                                  rows[*i]->figures.rejection.rate};
        g_array_append_val(curve, point);
    }
    mc_plot_curve(plot, curve, m, rows[0]->method, MC_ERROR_BARS);
    g_array_append_vals(plot->x_tics, truth, (guint)count);
    return true;
}

static bool add_power(const mc_tables *tables, GPtrArray *plots, scenario_line line, int v,
                      const char *estimand)
{
    const mc_study *study = tables->results->study;
    g_autofree char *others = mc_describe_without(&study->scenario[line.first], v);
    mc_plot *plot = mc_plot_add(plots, "power", "Power of the tests of %s: %s", estimand, others);
    plot->caption = g_strdup("How often each test rejects its hypothesis. Where the hypothesis is "
                             "true, a sound test meets the dashed line.");
    plot->x_label = "true value";
    plot->y_label = "rejection rate";
    bool any = false;
    for (int m = 0; m < mc_names_count(study->methods); m++)
        any = add_power_curve(plot, tables, line, m, estimand) || any;
    if (!any)
        g_ptr_array_remove_index(plots, plots->len - 1);
    return any;
}

void mc_figure_power(const mc_tables *tables, GPtrArray *plots)
{
    const mc_study *study = tables->results->study;
    g_autoptr(mc_names) estimands = mc_study_estimands(study);
    int drawn = 0;
    for (int e = 0; e < MIN(mc_names_count(estimands), MOST_ESTIMANDS); e++)
        for (int v = study->varies - 1, stride = 1; v >= 0; stride *= study->vary[v--].count)
            for (int s = 0; s < study->scenarios && drawn < MC_MOST_FIGURES_OF_A_KIND; s++)
                if (study->scenario[s].point.choice[v] == 0)
                    drawn +=
                        add_power(tables, plots, (scenario_line){s, stride, study->vary[v].count},
                                  v, mc_names_list(estimands)[e]);
}
