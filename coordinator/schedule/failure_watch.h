/* Shows each method's first failure at once, and gives up on a method that only ever fails.
 *
 * That takes a failure in every scenario of the method, ten in all, and no sound result, stored or
 * new. A method that fails in only some scenarios, or only at times, has a result to show. */
#pragma once

#include "common/message/protocol.h"
#include "coordinator/results/results.h"

typedef struct mc_failure_watch mc_failure_watch;

/* It borrows the results. */
mc_failure_watch *mc_failure_watch_new(const mc_results *results);
void mc_failure_watch_free(mc_failure_watch *watch);

/* Appends the position of each method that it now gives up on to an array of int. */
void mc_failure_watch_take(mc_failure_watch *watch, const mc_task_report *report, mc_frames records,
                           GArray *given_up);
