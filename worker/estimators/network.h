#pragma once

#include "worker/estimators/estimator.h"
#include "worker/network/model.h"

/* Trains and predicts with the candidate's widths. `sparsity` is NULL for a dense network. */
void mc_fit_network(const mc_fit_request *request, const mc_training *training,
                    const mc_sparsity *sparsity, mc_fit *result);
