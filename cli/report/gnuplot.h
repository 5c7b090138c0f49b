/* Draws a figure. Only this module knows gnuplot, which runs as a child. */
#pragma once

#include "cli/report/plot.h"

/* A page sets the title and the caption itself. The other two have them in the picture. */
typedef enum { MC_SVG_IN_A_PAGE, MC_SVG, MC_PDF } mc_picture_format;

GBytes *mc_plot_draw(const mc_plot *plot, mc_picture_format format, GError **error);
