/* Gathers the replications of one scenario into its rows of the aggregate tables. */
#pragma once

#include "common/study/work_item.h"

typedef struct mc_aggregator mc_aggregator;

mc_aggregator *mc_aggregator_new(const mc_study *study, int scenario);
void mc_aggregator_free(mc_aggregator *aggregator);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(mc_aggregator, mc_aggregator_free)

/* Takes one replication's ordered rows, whose text must outlast the aggregator. Add the
 * replications in order, because their order decides the rounding. */
void mc_aggregator_add(mc_aggregator *aggregator, const mc_rows *rows);

/* Returns the rows of /scenarios, /summary, /measure_summary, /comparisons and /performance, for
 * the caller to free. Afterwards the aggregator is only fit to be freed. */
mc_rows *mc_aggregator_finish(mc_aggregator *aggregator);
