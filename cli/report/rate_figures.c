/* Figures of how the risk falls with the training rows. */
#include "cli/report/figures.h"
#include "cli/report/scenario_rows.h"

#include <math.h>

/* Returns an array of mc_plot_estimate: the mean risk at each sample size. An interval is that of
 * the mean's logarithm, so that it stays above 0. */
static GArray *risks_along(const mc_view *view, int first, const char *method)
{
    GArray *curve = g_array_new(FALSE, FALSE, sizeof(mc_plot_estimate));
    int v = view->study->rows_vary;
    for (int i = 0; i < mc_view_values(view, v); i++) {
        int s = mc_view_along(view, first, v, i);
        const mc_accuracy_row *row = s < 0 ? NULL : mc_view_row(view, s, MC_ACCURACY, method);
        if (!row)
            continue;
        mc_location risk = row->risk;
        double factor = exp(mc_critical_value(1) * risk.mcse / risk.mean);
        mc_plot_estimate point = {view->scenario[s].in_study->shape.train, risk.mean / factor,
                                  risk.mean * factor, risk.mean};
        g_array_append_val(curve, point);
    }
    return curve;
}

static void draw_slope(mc_plot *plot, const GArray *curve, double slope, mc_mark mark,
                       const char *label)
{
    mc_plot_estimate first = g_array_index(curve, mc_plot_estimate, 0),
                     last = g_array_index(curve, mc_plot_estimate, curve->len - 1);
    mc_plot_series(plot, mark, MC_GREY, label);
    mc_plot_segment(plot, first.x, first.y, last.x, first.y * pow(last.x / first.x, slope));
    mc_plot_explain(plot,
                    "Grey lines show the slopes of the theory, and their height means nothing.");
}

static void add_rates(const mc_view *view, GPtrArray *plots, int s)
{
    g_autofree char *others = mc_describe_without(&view->scenario[s], view->study->rows_vary);
    mc_plot *plot = mc_plot_add(plots, "rates", "Risk against sample size: %s", others);
    plot->caption =
        g_strdup("The risk is the squared distance from the true mean. Each point is its "
                 "mean over the replications.");
    plot->x_label = "training rows";
    plot->y_label = "mean risk";
    plot->log_x = plot->log_y = true;
    for (int i = 0; i < mc_rows_count(view->scenario[s].summaries, MC_RATES); i++) {
        const mc_rate_row *rate = mc_rows_at(view->scenario[s].summaries, MC_RATES, i);
        g_autoptr(GArray) curve = risks_along(view, s, rate->method);
        mc_plot_order_curve(plot, curve);
        if (i == 0) {
            draw_slope(plot, curve, rate->theory, MC_LINE, "theorem's slope");
            draw_slope(plot, curve, rate->classical, MC_DASHES, "classical slope");
        }
        mc_plot_estimates(plot, curve, MC_JOINED_POINTS, mc_names_find(view->methods, rate->method),
                          rate->method, MC_ERROR_BARS);
    }
}

void mc_figure_rates(const mc_view *view, GPtrArray *plots)
{
    for (int s = 0, drawn = 0; s < view->scenarios; s++)
        if (mc_rows_count(view->scenario[s].summaries, MC_RATES) > 0 &&
            drawn++ < MC_MOST_FIGURES_OF_A_KIND)
            add_rates(view, plots, s);
}
