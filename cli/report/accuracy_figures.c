#include "cli/print/results.h"
#include "cli/report/figures.h"
#include "cli/report/scenario_rows.h"
#include "common/statistics/monte_carlo.h"

#include <gsl/gsl_sort_double.h>
#include <math.h>

enum { MOST_PREDICTIONS = 400 };

static const mc_study *study_of(const mc_tables *tables)
{
    return tables->results->study;
}

static const mc_comparison_row *comparison_in(const mc_tables *tables, const GArray *scenarios,
                                              guint row, const char *name)
{
    return mc_rows_of(tables->aggregates[g_array_index(scenarios, int, row)], MC_COMPARISONS, name,
                      NULL);
}

static void add_verdicts(mc_plot *plot, const mc_tables *tables, const GArray *scenarios,
                         const char *name, bool by_ratio, mc_verdict verdict)
{
    static const int colours[MC_VERDICTS] = {[MC_BETTER] = 0, [MC_WORSE] = 1, [MC_UNDECIDED] = 6};
    g_autoptr(GArray) estimates = g_array_new(FALSE, FALSE, sizeof(mc_plot_estimate));
    for (guint row = 0; row < scenarios->len; row++) {
        const mc_comparison_row *pair = comparison_in(tables, scenarios, row, name);
        mc_plot_estimate ratio = {pair->ratio, pair->ratio_low, pair->ratio_high, row};
        mc_plot_estimate saved = {pair->difference, pair->difference_low, pair->difference_high,
                                  row};
        if (pair->verdict == verdict && (pair->basis == MC_BY_RATIO) == by_ratio)
            g_array_append_vals(estimates, by_ratio ? &ratio : &saved, 1);
    }
    mc_plot_estimates(plot, estimates, colours[verdict], mc_verdict_names[verdict]);
}

static void draw_verdicts(mc_plot *plot, const mc_tables *tables, const char *name, bool by_ratio)
{
    g_autoptr(GArray) scenarios = mc_plot_scenario_rows(plot, tables, MC_COMPARISONS, name);
    if (scenarios->len == 1 &&
        study_of(tables)->scenario[g_array_index(scenarios, int, 0)].shape.sampling ==
            MC_FIXED_SPLIT)
        return; /* One point without an interval is no figure. */
    mc_plot_upright(plot, by_ratio);
    for (mc_verdict verdict = 0; verdict < MC_VERDICTS; verdict++)
        add_verdicts(plot, tables, scenarios, name, by_ratio, verdict);
}

void mc_figure_ratios(const mc_tables *tables, GPtrArray *plots)
{
    const mc_names *names = study_of(tables)->comparisons;
    for (int c = 0; c < MIN(mc_names_count(names), MC_MOST_FIGURES_OF_A_KIND); c++) {
        const char *name = mc_names_list(names)[c];
        mc_plot *plot = mc_plot_add(plots, "ratios", "Loss ratio: %s", name);
        plot->caption = g_strdup(
            "The first method's loss over the second's, with its 95% interval where there is one. "
            "It is the median, or for splits of a file the geometric mean. Left of the dashed "
            "line, the first is more accurate.");
        plot->x_label = "loss ratio";
        plot->log_x = true;
        draw_verdicts(plot, tables, name, true);

        plot = mc_plot_add(plots, "differences", "Loss saved: %s", name);
        plot->caption =
            g_strdup("The second method's loss less the first's, with its 95% interval where "
                     "there is one. Right of the dashed line, the first is more accurate.");
        plot->x_label = "loss saved";
        draw_verdicts(plot, tables, name, false);
    }
}

static double median_loss(const mc_tables *tables, int s, int m)
{
    const mc_method *method = study_of(tables)->scenario[s].method[m];
    return mc_tables_measure(tables, s, method->name, mc_headline_measure(method)).median;
}

/* Draws the 5%, 25%, 50%, 75% and 95% points of one method's errors in one scenario. */
static void add_spread(mc_plot *plot, const mc_results *results, int s, int m, double y,
                       bool labelled)
{
    const char *method = mc_names_list(results->study->methods)[m];
    int count = 0, last = mc_results_last_replication(results);
    g_autofree double *errors = g_new0(double, last + 1);
    g_autoptr(mc_rows) rows = mc_rows_new();
    for (int r = 1; r <= last; r++) {
        mc_results_read(results, (mc_work_item){s, r}, rows);
        const mc_fit_row *fit = mc_rows_of(rows, MC_FITS, method, NULL);
        if (fit && fit->status != MC_FIT_FAILED)
            errors[count++] = mc_rows_measure(
                rows, method, mc_headline_measure(results->study->scenario[s].method[m]));
    }
    double median = mc_estimate_median(errors, count);
    gsl_sort(errors, 1, (size_t)count);
    for (int inner = 0; inner < 2 && count > 0; inner++) {
        int tail = (int)((inner ? 0.25 : 0.05) * count), top = count - 1 - tail;
        while (top > tail && isinf(errors[top]))
            top--;
        mc_plot_series(plot, inner ? MC_BAR : MC_LINE, m, NULL);
        mc_plot_segment(plot, errors[tail], y, errors[top], y);
    }
    mc_plot_series(plot, MC_POINTS, m, labelled ? method : NULL);
    mc_plot_point(plot, median, y);
}

void mc_figure_losses(const mc_tables *tables, GPtrArray *plots)
{
    const mc_study *study = study_of(tables);
    mc_plot *plot = mc_plot_add(plots, "losses", "Test error by method");
    plot->caption =
        g_strdup("Over the replications: the median, the middle half as a bar, and the "
                 "middle 90% as a line. Failed fits are left out. Diverged ones count as infinite, "
                 "and lines end at the last finite error.");
    plot->x_label =
        mc_document_printf(study->document, "%s on the test rows", mc_headline_title(study));
    plot->log_x = true;
    g_autoptr(GArray) scenarios = mc_plot_scenario_rows(plot, tables, MC_SUMMARY, NULL);
    g_autofree int *placed = g_new0(int, scenarios->len + 1);
    for (int m = 0; m < mc_names_count(study->methods); m++) {
        bool labelled = false;
        for (guint row = 0; row < scenarios->len; row++) {
            int s = g_array_index(scenarios, int, row),
                methods = mc_rows_count(tables->aggregates[s], MC_SUMMARY);
            const mc_summary_row *summary = mc_rows_of(tables->aggregates[s], MC_SUMMARY,
                                                       mc_names_list(study->methods)[m], NULL);
            if (!summary)
                continue;
            plot->row_height = MAX(plot->row_height, 6 + 9 * methods);
            add_spread(plot, tables->results, s, m, mc_plot_within_row(row, placed[row]++, methods),
                       !labelled);
            labelled = labelled || isfinite(median_loss(tables, s, m));
        }
    }
}

static void add_rejections(mc_plot *plot, const mc_tables *tables, const GArray *scenarios, int c)
{
    const char *name = mc_names_list(study_of(tables)->comparisons)[c];
    g_autoptr(GArray) estimates = g_array_new(FALSE, FALSE, sizeof(mc_plot_estimate));
    for (guint row = 0; row < scenarios->len; row++) {
        const mc_comparison_row *pair = comparison_in(tables, scenarios, row, name);
        if (!pair)
            continue;
        const mc_rows *rows = tables->aggregates[g_array_index(scenarios, int, row)];
        const mc_comparison_row *first = mc_rows_at(rows, MC_COMPARISONS, 0);
        int count = mc_rows_count(rows, MC_COMPARISONS);
        mc_interval range = mc_interval_for_proportion(pair->reject[1], pair->pairs);
        mc_plot_estimate rejected = {pair->reject[1].rate, range.low, range.high,
                                     mc_plot_within_row(row, (int)(pair - first), count)};
        g_array_append_val(estimates, rejected);
        plot->row_height = MAX(plot->row_height, 6 + 8 * MIN(count, MC_MOST_FIGURES_OF_A_KIND));
    }
    mc_plot_estimates(plot, estimates, c, name);
}

void mc_figure_rejections(const mc_tables *tables, GPtrArray *plots)
{
    const mc_names *names = study_of(tables)->comparisons;
    mc_plot *plot = mc_plot_add(plots, "rejections", "How often one replication's test rejects");
    plot->caption = g_strdup("The share of replications in which the test favours the first method "
                             "at the 5% level, with Wilson's 95% interval. It compares fitted "
                             "models, so even equal methods can lie right of the dashed 5%.");
    plot->x_label = "share of replications";
    g_autoptr(GArray) scenarios = mc_plot_scenario_rows(plot, tables, MC_COMPARISONS, NULL);
    mc_plot_upright(plot, 0.05);
    for (int c = 0; c < MIN(mc_names_count(names), MC_MOST_FIGURES_OF_A_KIND); c++)
        add_rejections(plot, tables, scenarios, c);
}

void mc_figure_cost(const mc_tables *tables, GPtrArray *plots)
{
    const mc_study *study = study_of(tables);
    if (mc_names_count(study->methods) < 2)
        return;
    mc_plot *plot = mc_plot_add(plots, "cost", "Accuracy against cost");
    plot->caption = g_strdup("A point for each method and scenario; lower left is better. The cost "
                             "includes any selection, and is not known for external methods.");
    plot->x_label = "floating-point operations";
    plot->y_label = "median loss over the scenario's best";
    plot->log_x = plot->log_y = true;
    for (int m = 0; m < mc_names_count(study->methods); m++) {
        mc_plot_series(plot, MC_POINTS, m, mc_names_list(study->methods)[m]);
        for (int s = 0; s < study->scenarios; s += 1 + study->scenarios / 200) {
            const mc_summary_row *own = mc_rows_of(tables->aggregates[s], MC_SUMMARY,
                                                   mc_names_list(study->methods)[m], NULL);
            mc_method *const *method = study->scenario[s].method;
            if (!own || !method[m])
                continue;
            double best = INFINITY;
            for (int rival = 0; rival < mc_names_count(study->methods); rival++)
                if (method[rival] &&
                    mc_objectives_agree(method[rival]->scored_by, method[m]->scored_by))
                    best = fmin(best, median_loss(tables, s, rival));
            mc_plot_point(plot, own->flops_mean, median_loss(tables, s, m) / best);
        }
    }
}

static bool on_one_curve(const mc_study *study, const mc_scenario *a, const mc_scenario *b)
{
    for (int v = 0; v < study->varies; v++)
        if (v != study->rows_vary && a->point.choice[v] != b->point.choice[v])
            return false;
    return a->source->name == b->source->name;
}

static gint by_first(gconstpointer a, gconstpointer b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

/* Pairs of training rows and mean risk, by rising rows. */
static GArray *risks_along(const mc_tables *tables, int first, const char *method)
{
    const mc_study *study = study_of(tables);
    GArray *curve = g_array_new(FALSE, FALSE, 2 * sizeof(double));
    for (int s = first; s < study->scenarios; s++) {
        const mc_summary_row *row = mc_rows_of(tables->aggregates[s], MC_SUMMARY, method, NULL);
        if (row && on_one_curve(study, &study->scenario[first], &study->scenario[s]))
            g_array_append_vals(
                curve, (double[]){study->scenario[s].shape.train, row->loss[MC_LOSS_RISK].mean}, 1);
    }
    g_array_sort(curve, by_first);
    return curve;
}

void mc_figure_rates(const mc_tables *tables, GPtrArray *plots)
{
    const mc_study *study = study_of(tables);
    for (int s = 0, drawn = 0; s < study->scenarios && drawn < MC_MOST_FIGURES_OF_A_KIND; s++) {
        const mc_scenario *scenario = &study->scenario[s];
        if (mc_rows_count(tables->aggregates[s], MC_RATES) == 0)
            continue;
        drawn++;
        mc_plot *plot = mc_plot_add(plots, "rates", "Risk against sample size: %s%s",
                                    study->varies > 1 ? "from " : "",
                                    study->varies > 1 ? scenario->label : scenario->source->name);
        plot->caption = g_strdup("Grey lines show the slopes of the theory, if a structure is "
                                 "declared. Their height means nothing.");
        plot->x_label = "training rows";
        plot->y_label = "mean risk";
        plot->log_x = plot->log_y = true;
        for (int i = 0; i < mc_rows_count(tables->aggregates[s], MC_RATES); i++) {
            const mc_rate_row *rate = mc_rows_at(tables->aggregates[s], MC_RATES, i);
            g_autoptr(GArray) curve = risks_along(tables, s, rate->method);
            const double *point = (const double *)(void *)curve->data,
                         *end = point + (size_t)2 * (curve->len - 1);
            for (int classical = 0; i == 0 && classical < 2; classical++) {
                mc_plot_series(plot, classical ? MC_DASHES : MC_LINE, MC_GREY,
                               classical ? "classical slope" : "theorem's slope");
                mc_plot_segment(
                    plot, point[0], point[1], end[0],
                    point[1] * pow(end[0] / point[0], classical ? rate->classical : rate->theory));
            }
            mc_plot_series(plot, MC_JOINED_POINTS, mc_names_find(study->methods, rate->method),
                           rate->method);
            for (; point <= end; point += 2)
                mc_plot_point(plot, point[0], point[1]);
        }
    }
}

void mc_figure_predictions(const mc_tables *tables, GPtrArray *plots)
{
    const mc_study *study = study_of(tables);
    g_autoptr(mc_rows) rows = mc_rows_new();
    int s = study->scenarios;
    while (s > 0 && mc_rows_count(rows, MC_PREDICTIONS) == 0)
        mc_results_read(tables->results, (mc_work_item){--s, 1}, rows);
    if (mc_rows_count(rows, MC_PREDICTIONS) == 0)
        return;
    mc_plot *plot = mc_plot_add(plots, "predictions", "Observed against predicted: %s",
                                study->scenario[s].label);
    plot->caption = g_strdup_printf("Up to %d test rows of the first replication. A perfect "
                                    "prediction lies on the dashed line.",
                                    MOST_PREDICTIONS);
    plot->x_label = "predicted";
    plot->y_label = "observed";
    double least = INFINITY, most = -INFINITY;
    int shown = MIN(mc_names_count(study->methods), MC_MOST_FIGURES_OF_A_KIND);
    for (int m = shown - 1; m >= 0; m--) { /* the first on top */
        int count = 0;
        const mc_prediction_row *row =
            mc_rows_of(rows, MC_PREDICTIONS, mc_names_list(study->methods)[m], &count);
        if (count > 0 && *row->class_name)
            continue;
        mc_plot_series(plot, MC_DOTS, m, mc_names_list(study->methods)[m]);
        for (int i = 0; i < MIN(count, MOST_PREDICTIONS); i++) {
            mc_plot_point(plot, row[i].predicted, row[i].observed);
            least = fmin(least, row[i].observed);
            most = fmax(most, row[i].observed);
        }
    }
    mc_plot_series(plot, MC_DASHES, MC_GREY, NULL);
    mc_plot_segment(plot, least, least, most, most);
}
