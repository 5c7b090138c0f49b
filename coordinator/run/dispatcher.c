#include "coordinator/run/dispatcher.h"

typedef struct {
    int threads, assignments;
    bool asking;
    int idle_threads;
} worker;

struct mc_dispatcher {
    mc_world *world;
    mc_scheduler *scheduler;
    worker *workers;
    int present;
    bool dismissed;
};

mc_dispatcher *mc_dispatcher_new(mc_world *world, const mc_rank_info *ranks,
                                 mc_scheduler *scheduler)
{
    int count = mc_world_size(world);
    mc_dispatcher *dispatcher = g_new(mc_dispatcher, 1);
    *dispatcher = (mc_dispatcher){world, scheduler, g_new0(worker, count), count, false};
    for (int rank = 0; rank < count; rank++)
        dispatcher->workers[rank].threads = ranks[rank].threads;
    return dispatcher;
}

void mc_dispatcher_free(mc_dispatcher *dispatcher)
{
    if (!dispatcher)
        return;
    g_free(dispatcher->workers);
    g_free(dispatcher);
}

static bool read_message(mc_dispatcher *dispatcher, GError **reason)
{
    int rank = 0;
    g_autoptr(GBytes) message = mc_world_receive(dispatcher->world, MC_FOR_COORDINATOR, &rank);
    if (!message)
        return false;
    const mc_message_header *header = g_bytes_get_data(message, NULL);
    worker *sender = &dispatcher->workers[rank];
    if (header->kind == MC_REQUEST && header->assignments_seen == sender->assignments) {
        sender->asking = true;
        sender->idle_threads = header->idle_threads;
    }
    if ((header->kind == MC_SIGNALLED || header->kind == MC_RANK_FAILED) && !*reason)
        mc_error_set(reason, header->kind == MC_RANK_FAILED ? MC_FAILED : MC_STOPPED, "%s",
                     (const char *)(header + 1));
    dispatcher->present -= header->kind == MC_GOODBYE;
    return true;
}

static bool answer_requests(mc_dispatcher *dispatcher, bool of_idle_ranks)
{
    static const mc_message_header assignment = {.kind = MC_ASSIGNMENT};
    bool answered = false;
    for (int rank = 0, count = mc_world_size(dispatcher->world); rank < count; rank++) {
        worker *asker = &dispatcher->workers[rank];
        if (!asker->asking || (asker->idle_threads > 0) != of_idle_ranks)
            continue;
        g_autoptr(GByteArray) batch = g_byte_array_new();
        if (mc_scheduler_assign(dispatcher->scheduler, asker->threads, asker->idle_threads,
                                batch) == 0)
            break;
        mc_world_send(dispatcher->world, rank, MC_FOR_WORKER, &assignment, sizeof assignment,
                      batch->data, batch->len);
        asker->asking = false;
        asker->assignments++;
        answered = true;
    }
    return answered;
}

bool mc_dispatcher_step(mc_dispatcher *dispatcher, GError **reason)
{
    bool active = false;
    while (read_message(dispatcher, reason))
        active = true;
    if (!dispatcher->dismissed) {
        active |= answer_requests(dispatcher, true);
        active |= answer_requests(dispatcher, false);
    }
    return active;
}

void mc_dispatcher_dismiss(mc_dispatcher *dispatcher, bool deliver)
{
    mc_message_header order = {.kind = deliver ? MC_STOP : MC_ABANDON};
    for (int rank = 0; !dispatcher->dismissed && rank < mc_world_size(dispatcher->world); rank++)
        mc_world_send(dispatcher->world, rank, MC_FOR_WORKER, &order, sizeof order, NULL, 0);
    dispatcher->dismissed = true;
}

bool mc_dispatcher_all_gone(const mc_dispatcher *dispatcher)
{
    return dispatcher->present == 0;
}
