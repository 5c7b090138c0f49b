/* What the performance of each procedure shows, in words that allow for Monte Carlo error. */
#pragma once

#include "coordinator/aggregate/tables.h"

/* Each appends sentences to an array that frees them. The second is for real data. */
void mc_add_performance_findings(GPtrArray *findings, const mc_tables *tables);
void mc_add_estimate_findings(GPtrArray *findings, const mc_tables *tables);
