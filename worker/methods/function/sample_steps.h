/* How a replication's sample reaches the functions that estimate from it. */
#pragma once

#include "worker/external/steps.h"
#include "worker/task/workspace.h"

/* Asks the source for the variables of its `let`, before it is bound. */
void mc_function_request_variables(mc_scenario *scenario);

/* What a runner holds for the scenario's functions, as mc_offer lists it. */
const char *const *mc_function_inputs(const mc_scenario *scenario);

/* Adds the steps that make the item's sample the runner's `data`: the rows that a procedure gets,
 * in their own order. It fails if the sample cannot be used. */
bool mc_function_add_sample(mc_steps *steps, mc_workspace *workspace, mc_work_item item,
                            GError **error);

/* Fills in the true value of each of a method's estimands in the item, or NaN. */
void mc_function_find_truths(mc_workspace *workspace, mc_work_item item, const mc_columns *truths,
                             int estimands, double *truth);
