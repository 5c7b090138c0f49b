/* The mean of networks that differ in their random starts. */
#pragma once

#include "worker/estimators/estimator.h"
#include "worker/network/pruning.h"

/* Trains so many networks by the candidate's widths and training keys, and averages the sound ones.
 * `sparsity` is NULL for dense ones. */
void mc_fit_networks(const mc_fit_request *request, int count, const mc_sparsity *sparsity,
                     mc_fit *result);
