/* Approximates least squares over networks with few, bounded parameters, which cannot be computed:
 * every step is projected onto the bounds, and the smallest parameters are pruned gradually. */
#pragma once

#include "worker/network/network.h"

typedef struct {
    int active;   /* the most parameters that may end up other than zero */
    double limit; /* on their absolute values */
} mc_sparsity;

/* A bound for each parameter, with 0 for the output's bias; release it with g_aligned_free.
 * The network is brought within them. */
float *mc_pruning_start(mc_network *network, mc_sparsity sparsity);

/* Call it before each epoch, from 0. It prunes by setting parameters and their bounds to 0. */
void mc_pruning_advance(mc_network *network, mc_sparsity sparsity, float *bounds, int epoch,
                        int epochs);
