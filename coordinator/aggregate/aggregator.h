/* Gathers the replications of one scenario into its rows of the aggregate tables. */
#pragma once

#include "common/study/work_item.h"

enum { MC_MOST_FAILURES_LISTED = 5 };

/* The measures that are columns of /fits are stored only there. This puts them before each method's
 * other rows of /measures, unless they are NaN. An aggregator needs that done to its rows. */
void mc_show_measures_of_fits(const mc_names *methods, mc_rows *rows);

typedef struct mc_aggregator mc_aggregator;

mc_aggregator *mc_aggregator_new(const mc_study *study, int scenario);
void mc_aggregator_free(mc_aggregator *aggregator);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(mc_aggregator, mc_aggregator_free)

/* Takes one replication's ordered rows, whose text must outlast the aggregator. Add the
 * replications in order, because their order decides the rounding. */
void mc_aggregator_add(mc_aggregator *aggregator, int replication, const mc_rows *rows);

/* Returns the rows of /scenarios, /summary, /measure_summary, /comparisons, /performance and
 * /failures, for the caller to free. Afterwards the aggregator is only fit to be freed. */
mc_rows *mc_aggregator_finish(mc_aggregator *aggregator);
