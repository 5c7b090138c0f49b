/* What a network does to some rows, unit by unit: all that the training-free scores need. */
#pragma once

#include "worker/network/network.h"

/* log det (K + 1e-6 I), where K counts the units on which two rows agree in being on or off
 * (Mellor et al. 2021). The ridge ranks singular matrices by how singular they are. */
double mc_network_log_det(const mc_network *network, const mc_examples *examples);

/* The condition number of the neural tangent kernel, up to 1e15 (Chen et al. 2021). */
double mc_network_ntk_condition(const mc_network *network, const mc_examples *examples);

/* How many different patterns of on and off the rows have. */
int mc_network_patterns(const mc_network *network, const mc_examples *examples);
