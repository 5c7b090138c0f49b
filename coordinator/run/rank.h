/* The life of one rank in a run. */
#pragma once

#include "coordinator/run/coordinator.h"

/* Every rank calls this. Rank 0 brings the results of a reviewed study, or NULL to send the others
 * home, and gets what mc_coordinator_finish gives. The others get NULL and no error: rank 0 speaks
 * for all. `threads` is 0 for the default. */
mc_tables *mc_rank_run(mc_world *world, mc_results *results, const mc_run_settings *settings,
                       int threads, GError **error);
