/* Converts the tables that only earlier formats have into pieces. */
#pragma once

#include "coordinator/results/results.h"

/* Adds a layer that does so for the rows of the layers before it. */
void mc_results_upgrade(mc_results *results);
