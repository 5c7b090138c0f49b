/* The report's figures. Each function adds those of its kind that the results allow, and draws a
 * bounded number of points however many replications there are. */
#pragma once

#include "cli/report/plot.h"
#include "cli/view/view.h"
#include "worker/explain/explanation.h"

#define MC_ERROR_BARS "The bars are 95% intervals for the Monte Carlo error."

typedef void mc_figure(const mc_view *view, GPtrArray *plots);

/* performance_figures.c */
mc_figure mc_figure_performance, mc_figure_power;

/* estimate_figures.c */
mc_figure mc_figure_distributions, mc_figure_zips, mc_figure_estimates, mc_figure_curves;

/* accuracy_figures.c */
mc_figure mc_figure_ratios, mc_figure_losses, mc_figure_rejections, mc_figure_cost,
    mc_figure_predictions;

/* forecast_figures.c */
mc_figure mc_figure_forecasts, mc_figure_cumulative_losses;

/* rate_figures.c */
mc_figure mc_figure_rates;

/* calibration_figures.c */
mc_figure mc_figure_classes, mc_figure_coverage;

/* plane_figures.c */
mc_figure mc_figure_plane;

/* region_figures.c */
mc_figure mc_figure_regions_and_bounds, mc_figure_regions_and_errors;

/* architecture_figures.c */
mc_figure mc_figure_candidates, mc_figure_depths, mc_figure_widths, mc_figure_network;
/* The log10 of the montufar bound of a method's widths, or NaN where it does not apply. */
double mc_log_bound(const mc_shown_scenario *scenario, const mc_method *method, const char *text);

/* dependence_figures.c, for `explain`: an array of mc_plot, with the partial dependence on each
 * column, and the most important first. */
GPtrArray *mc_dependence_plots(const mc_model_file *saved, const GArray *effects,
                               const GArray *dependence);
