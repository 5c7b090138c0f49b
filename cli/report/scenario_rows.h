/* Figures that have a row for each scenario. */
#pragma once

#include "cli/report/plot.h"
#include "coordinator/aggregate/tables.h"

enum { MC_MOST_FIGURES_OF_A_KIND = 8 };

/* Adds a row for each scenario in which `name`, or if it is NULL anything, has a row of the table.
 * Returns the scenarios, as an array of int. */
GArray *mc_plot_scenario_rows(mc_plot *plot, const mc_tables *tables, mc_table table,
                              const char *name);

/* Where the i-th of several marks lies within a row. */
double mc_plot_within_row(guint row, int i, int count);

/* Draws a dashed line through all rows. */
void mc_plot_upright(mc_plot *plot, double x);
