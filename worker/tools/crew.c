#include "worker/tools/crew.h"

struct mc_crew {
    GThreadPool *pool;
};

typedef struct {
    mc_chore *chore;
    int index;
    void *context;
    GAsyncQueue *done;
} order;

static void obey(gpointer data, G_GNUC_UNUSED gpointer unused)
{
    order *own = data;
    g_autoptr(GAsyncQueue) done = own->done; /* the order is gone once it is pushed */
    own->chore(own->index, own->context);
    g_async_queue_push(done, own);
}

mc_crew *mc_crew_new(int threads)
{
    mc_crew *crew = g_new(mc_crew, 1);
    crew->pool = g_thread_pool_new(obey, NULL, threads, TRUE, NULL);
    return crew;
}

void mc_crew_free(mc_crew *crew)
{
    if (!crew)
        return;
    g_thread_pool_free(crew->pool, FALSE, TRUE);
    g_free(crew);
}

void mc_crew_do(mc_crew *crew, int count, mc_chore *chore, void *context)
{
    if (!crew) {
        for (int i = 0; i < count; i++)
            chore(i, context);
        return;
    }
    g_autoptr(GAsyncQueue) done = g_async_queue_new();
    g_autofree order *orders = g_new(order, count);
    for (int i = 0; i < count; i++) {
        orders[i] = (order){chore, i, context, g_async_queue_ref(done)};
        g_thread_pool_push(crew->pool, &orders[i], NULL);
    }
    for (int i = 0; i < count; i++)
        g_async_queue_pop(done);
}
