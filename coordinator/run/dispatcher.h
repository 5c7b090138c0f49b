/* The coordinator's side of the conversation with the workers. */
#pragma once

#include "common/mpi/world.h"
#include "coordinator/schedule/scheduler.h"

typedef struct {
    enum { MC_PRESENT, MC_SILENT, MC_GONE } state;
    double last_heard; /* by the dispatcher's clock */
    double processor_seconds, steps_done;
    int assignments;
    bool asking;
    int idle_threads;
} mc_worker;

/* It owns only `workers`. */
typedef struct {
    mc_world *world;
    const mc_rank_info *ranks;
    mc_scheduler *scheduler;
    mc_worker *workers;
    int present, silent; /* how many workers are in these states */
    bool dismissed;
    bool hurried; /* If this is set, it waits only a few seconds for a rank that sends nothing. */
    double clock, last_step; /* The clock stands still while the whole job is suspended. */
    double step_seconds; /* about how long the longest step that was given up would take, or 0 */
    double processor_seconds, steps_done; /* of all ranks, as far as they have told */
} mc_dispatcher;

mc_dispatcher mc_dispatcher_start(mc_world *world, const mc_rank_info *ranks,
                                  mc_scheduler *scheduler);

/* Reads the waiting messages and answers the requests that it can, and says whether there were any.
 * A worker's failure is an error of MC_FAILED, and its signal one of MC_STOPPED. */
bool mc_dispatcher_step(mc_dispatcher *dispatcher, GError **reason);

/* Tells all workers to stop; later calls do nothing. Without `deliver`, they do not wait for their
 * last results to be acknowledged. */
void mc_dispatcher_dismiss(mc_dispatcher *dispatcher, bool deliver);
