#include "coordinator/run/dispatcher.h"

#include "common/base/clock.h"
#include "common/base/text.h"

#include <math.h>

/* A rank counts as silent after this long without a message. A stop cannot wait as long. */
enum { SILENCE_SECONDS = 30, SILENCE_AT_A_STOP_SECONDS = 3 * MC_HEARTBEAT_SECONDS };

mc_dispatcher mc_dispatcher_start(mc_world *world, const mc_rank_info *ranks,
                                  mc_scheduler *scheduler)
{
    return (mc_dispatcher){world,
                           ranks,
                           scheduler,
                           g_new0(mc_worker, world->size),
                           .present = world->size,
                           .last_step = mc_clock_wall()};
}

static bool read_message(mc_dispatcher *dispatcher, GError **reason)
{
    int rank = 0;
    g_autoptr(GBytes) message = mc_world_receive(dispatcher->world, MC_FOR_COORDINATOR, &rank);
    if (!message)
        return false;
    const mc_message_header *header = g_bytes_get_data(message, NULL);
    mc_worker *sender = &dispatcher->workers[rank];
    if (sender->state == MC_SILENT) {
        mc_note("rank %d on %s answers again", rank, dispatcher->ranks[rank].host);
        sender->state = MC_PRESENT;
        dispatcher->present++;
        dispatcher->silent--;
    }
    sender->last_heard = dispatcher->clock;
    dispatcher->processor_seconds += header->processor_seconds - sender->processor_seconds;
    sender->processor_seconds = header->processor_seconds;
    dispatcher->steps_done += header->steps_done - sender->steps_done;
    sender->steps_done = header->steps_done;
    if (header->kind == MC_REQUEST && header->assignments_seen == sender->assignments) {
        sender->asking = true;
        sender->idle_threads = header->idle_threads;
    }
    if ((header->kind == MC_SIGNALLED || header->kind == MC_RANK_FAILED) && !*reason)
        mc_error_set(reason, header->kind == MC_RANK_FAILED ? MC_FAILED : MC_STOPPED, "%s",
                     (const char *)(header + 1));
    if (header->kind == MC_GOODBYE) {
        sender->state = MC_GONE;
        dispatcher->present--;
        dispatcher->step_seconds = fmax(dispatcher->step_seconds, header->step_seconds);
    }
    return true;
}

static bool answer_requests(mc_dispatcher *dispatcher, bool of_idle_ranks)
{
    static const mc_message_header assignment = {.kind = MC_ASSIGNMENT};
    bool answered = false;
    for (int rank = 0; rank < dispatcher->world->size; rank++) {
        mc_worker *asker = &dispatcher->workers[rank];
        if (asker->state != MC_PRESENT || !asker->asking ||
            (asker->idle_threads > 0) != of_idle_ranks)
            continue;
        g_autoptr(GByteArray) batch = g_byte_array_new();
        if (mc_scheduler_assign(dispatcher->scheduler, rank, dispatcher->ranks[rank].threads,
                                asker->idle_threads, batch) == 0)
            break;
        mc_world_send(dispatcher->world, rank, MC_FOR_WORKER, &assignment, sizeof assignment,
                      batch->data, batch->len);
        asker->asking = false;
        asker->assignments++;
        answered = true;
    }
    return answered;
}

static void look_for_silent_ranks(mc_dispatcher *dispatcher)
{
    int limit = dispatcher->hurried ? SILENCE_AT_A_STOP_SECONDS : SILENCE_SECONDS;
    for (int rank = 1; rank < dispatcher->world->size; rank++) {
        mc_worker *quiet = &dispatcher->workers[rank];
        if (quiet->state != MC_PRESENT || dispatcher->clock - quiet->last_heard < limit)
            continue;
        quiet->state = MC_SILENT;
        dispatcher->present--;
        dispatcher->silent++;
        int tasks = mc_scheduler_take_back(dispatcher->scheduler, rank);
        mc_note("warning: rank %d on %s has been silent for %d s, so the run goes on without it "
                "and takes back its %d task%s",
                rank, dispatcher->ranks[rank].host, limit, tasks, mc_plural(tasks));
    }
}

bool mc_dispatcher_step(mc_dispatcher *dispatcher, GError **reason)
{
    double now = mc_clock_wall(), before = dispatcher->clock;
    dispatcher->clock += fmin(now - dispatcher->last_step, 1);
    dispatcher->last_step = now;
    bool active = false;
    while (read_message(dispatcher, reason))
        active = true;
    if (floor(dispatcher->clock) > floor(before))
        look_for_silent_ranks(dispatcher);
    if (!dispatcher->dismissed) {
        active |= answer_requests(dispatcher, true);
        active |= answer_requests(dispatcher, false);
    }
    return active;
}

void mc_dispatcher_dismiss(mc_dispatcher *dispatcher, bool deliver)
{
    mc_message_header order = {.kind = deliver ? MC_STOP : MC_ABANDON};
    for (int rank = 0; !dispatcher->dismissed && rank < dispatcher->world->size; rank++)
        mc_world_send(dispatcher->world, rank, MC_FOR_WORKER, &order, sizeof order, NULL, 0);
    dispatcher->dismissed = true;
}
