/* The replications of one method in one scenario, and what they add up to. The variants of a
 * method follow it, by name. */
#pragma once

#include "common/study/study.h"

typedef struct mc_method_totals mc_method_totals;

/* They start with room for the expected replications, and take more too. */
mc_method_totals *mc_method_totals_new(const mc_method *method, const mc_scenario *scenario,
                                       int expected);
void mc_method_totals_free(mc_method_totals *totals);

/* Finds the method's among the ordered rows of so many alike replications, and counts them. */
void mc_method_totals_find(mc_method_totals *totals, const mc_rows *rows, int replications);

/* Takes the numbers that those rows have now. Call it for each of the replications. */
void mc_method_totals_add(mc_method_totals *totals);

/* Adds the method's rows of /summaries and /confidence_summary. It also adds those of /summary or
 * /performance, with their counts but without their figures. A summary has no row if the method has
 * sound results and none of them has a value for it. */
void mc_method_totals_finish(mc_method_totals *totals, mc_rows *rows);
