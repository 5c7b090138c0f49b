/* Grids of settings, as `tune` and `search` give them. */
#pragma once

#include "common/yaml/node.h"

/* Takes a map of lists, which are crossed with the last key running fastest, or a list of such
 * maps, which are joined. Gives a list of maps, one for each point. */
mc_node *mc_grid_expand(mc_node *grid, const char *what, int most_points, GError **error);
