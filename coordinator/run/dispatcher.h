/* The coordinator's side of the conversation with the workers. */
#pragma once

#include "common/mpi/world.h"
#include "coordinator/schedule/scheduler.h"

typedef struct mc_dispatcher mc_dispatcher;

/* It borrows all its arguments. */
mc_dispatcher *mc_dispatcher_new(mc_world *world, const mc_rank_info *ranks,
                                 mc_scheduler *scheduler);
void mc_dispatcher_free(mc_dispatcher *dispatcher);

/* Reads the waiting messages and answers the requests that it can, and says whether there were any.
 * A worker's failure is an error of MC_FAILED, and its signal one of MC_STOPPED. */
bool mc_dispatcher_step(mc_dispatcher *dispatcher, GError **reason);

/* Tells all workers to stop; later calls do nothing. Without `deliver`, they do not wait for their
 * last results to be acknowledged. */
void mc_dispatcher_dismiss(mc_dispatcher *dispatcher, bool deliver);

/* From now on it waits only a few seconds for a rank that sends nothing. */
void mc_dispatcher_hurry(mc_dispatcher *dispatcher);

/* Whether every rank has left or fallen silent. */
bool mc_dispatcher_all_gone(const mc_dispatcher *dispatcher);
bool mc_dispatcher_has_silent_ranks(const mc_dispatcher *dispatcher);

/* About how long the longest step that the ranks gave up would take, or 0 if that is unknown. */
double mc_dispatcher_step_seconds(const mc_dispatcher *dispatcher);
