/* Gathers the replications of one scenario into its rows of the aggregate tables. */
#pragma once

#include "common/table/rows.h"

typedef struct mc_tally mc_tally;

mc_tally *mc_tally_new(const mc_study *study, int scenario);
void mc_tally_free(mc_tally *tally);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(mc_tally, mc_tally_free)

/* Takes one replication's ordered rows. Add them in turn, as their order decides the rounding. */
void mc_tally_add(mc_tally *tally, const mc_rows *rows);

/* The rows of /scenarios, /summary and /comparisons. It uses the tally up. */
mc_rows *mc_tally_finish(mc_tally *tally);
