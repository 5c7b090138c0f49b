/* The thread that receives results, journals them, and only then acknowledges them. */
#pragma once

#include "common/message/protocol.h"
#include "coordinator/store/journal.h"

typedef struct mc_sink mc_sink;

/* The sink borrows all three arguments. */
mc_sink *mc_sink_start(mc_receiver *receiver, mc_journal *journal, const mc_study *study);

/* Ends the thread. What it has journalled can still be drained. */
void mc_sink_stop(mc_sink *sink);
void mc_sink_free(mc_sink *sink);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(mc_sink, mc_sink_free)

typedef void mc_result_handler(const mc_task_report *report, const mc_record *record,
                               void *context);

/* Hands over the results journalled since the last call, and returns how many there were.
 * A result that was sent twice may come twice. */
int mc_sink_drain(mc_sink *sink, mc_result_handler *handle, void *context);

/* Why the journal takes no more, or NULL. */
const GError *mc_sink_failure(const mc_sink *sink);
