/* Results for the suites, which are computed without a run. */
#pragma once

#include "coordinator/results/results.h"
#include "tests/support/studies.h"

/* Runs a task on the bytes that follow it, as a worker would, and adds its records to the results.
 * They are borrowed from the message that is returned. */
GBytes *run_task(mc_results *results, const mc_task *task, const guint8 *extra,
                 mc_task_report *report, mc_frames *records);

/* Adds all the rows of a block that has none yet. */
void compute_block(mc_results *results, mc_block block);

int count_rows(const mc_results *results, mc_work_item item);
