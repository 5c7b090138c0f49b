/* What the estimators that make networks share. */
#pragma once

#include "worker/estimators/estimator.h"
#include "worker/network/pruning.h"

/* The best architecture for the search. The thread remembers it. */
bool mc_find_optimum(const mc_tools *tools, const mc_search *search, mc_widths *widths,
                     GError **error);

/* Trains so many networks by the candidate's widths and training keys, and averages the sound ones.
 * `sparsity` is NULL for dense ones. */
void mc_fit_networks(const mc_fit_request *request, int count, const mc_sparsity *sparsity,
                     mc_fit *result);
