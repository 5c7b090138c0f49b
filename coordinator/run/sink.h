/* The thread that receives results, journals them, and only then acknowledges them. */
#pragma once

#include "coordinator/schedule/scheduler.h"
#include "coordinator/store/journal.h"

typedef struct mc_sink mc_sink;

/* The sink borrows all three arguments. */
mc_sink *mc_sink_start(mc_receiver *receiver, mc_journal *journal, const mc_study *study);

/* Ends the thread. What it has journalled can still be drained. */
void mc_sink_stop(mc_sink *sink);
void mc_sink_free(mc_sink *sink);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(mc_sink, mc_sink_free)

/* Gives the results and the scheduler what has been journalled since the last call, and says
 * whether there was anything. A task's report that was sent twice may come twice. */
bool mc_sink_drain(mc_sink *sink, mc_results *results, mc_scheduler *scheduler);

/* Why the journal takes no more, or NULL. */
const GError *mc_sink_failure(const mc_sink *sink);
