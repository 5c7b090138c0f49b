/* The report: one HTML page that needs no other file, and runs no script. */
#pragma once

#include "cli/print/table_writer.h"
#include "coordinator/aggregate/tables.h"

#include <stdio.h>

/* The figures that the results allow, as mc_plot, in the page's order. */
GPtrArray *mc_page_plots(const mc_tables *tables);

/* `pictures` has the SVG of each plot, as GBytes. */
void mc_page_print(mc_output out, const mc_tables *tables, const GPtrArray *plots,
                   const GPtrArray *pictures);
