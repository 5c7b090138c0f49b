/* The paper's continuous approach: drop the floors from a lower bound, optimise its logarithm over
 * real widths at each depth, and round. The floors matter, so it can miss the optimum. */
#pragma once

#include "worker/architecture/solver.h"

#include <nlopt.h>

/* The relaxed logarithm of the bound, negated for a minimum, with its gradient if one is wanted. */
double mc_relaxed_score(const mc_problem *problem, int depth, const double *widths,
                        double *gradient);

/* An optimizer over `count` widths, each between the least and what the others leave. */
nlopt_opt mc_relaxed_optimizer(const mc_problem *problem, int depth, nlopt_algorithm algorithm,
                               int count);

/* Offers the rounded result of the solver's `search` at each depth. */
void mc_relaxed_solve(const mc_problem *problem, int piece, mc_widths_offer *offer, void *context);

bool mc_relaxed_check(const mc_problem *problem, GError **error);
