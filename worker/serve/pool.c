#include "worker/serve/pool.h"

#include "worker/task/task.h"

#include <string.h>

struct mc_pool {
    const mc_study *study;
    const mc_kernel *kernel;
    GPtrArray *threads;
    GAsyncQueue *tasks, *results; /* of GBytes */
    atomic_bool cancelled;
};

static gpointer compute(gpointer context)
{
    mc_pool *pool = context;
    g_autoptr(mc_workspace) workspace =
        mc_workspace_new(pool->study, pool->kernel, &pool->cancelled);
    for (;;) {
        g_autoptr(GBytes) bytes = g_async_queue_pop(pool->tasks);
        if (pool->cancelled)
            return NULL;
        const guint8 *data = g_bytes_get_data(bytes, NULL);
        mc_task task;
        memcpy(&task, data, sizeof task);
        GBytes *result = mc_task_run(workspace, &task, data + sizeof task);
        if (result)
            g_async_queue_push(pool->results, result);
    }
}

mc_pool *mc_pool_new(const mc_study *study, const mc_kernel *kernel, int threads)
{
    mc_pool *pool = g_new(mc_pool, 1);
    *pool = (mc_pool){.study = study,
                      .kernel = kernel,
                      .threads = g_ptr_array_new(),
                      .tasks = g_async_queue_new_full((GDestroyNotify)g_bytes_unref),
                      .results = g_async_queue_new_full((GDestroyNotify)g_bytes_unref)};
    for (int t = 0; t < threads; t++)
        g_ptr_array_add(pool->threads, g_thread_new("compute", compute, pool));
    return pool;
}

void mc_pool_cancel(mc_pool *pool)
{
    pool->cancelled = true;
}

void mc_pool_free(mc_pool *pool)
{
    if (!pool)
        return;
    mc_pool_cancel(pool);
    for (guint t = 0; t < pool->threads->len; t++)
        g_async_queue_push(pool->tasks, g_bytes_new(NULL, 0)); /* to wake it */
    for (guint t = 0; t < pool->threads->len; t++)
        g_thread_join(pool->threads->pdata[t]);
    g_ptr_array_unref(pool->threads);
    g_async_queue_unref(pool->tasks);
    g_async_queue_unref(pool->results);
    g_free(pool);
}

int mc_pool_add(mc_pool *pool, GBytes *assignment, size_t offset)
{
    int count = 0;
    for (; offset < g_bytes_get_size(assignment); count++) {
        mc_task task;
        memcpy(&task, (const guint8 *)g_bytes_get_data(assignment, NULL) + offset, sizeof task);
        size_t size = sizeof task + task.stored_bytes;
        g_async_queue_push(pool->tasks, g_bytes_new_from_bytes(assignment, offset, size));
        offset += size;
    }
    return count;
}

GBytes *mc_pool_collect(mc_pool *pool)
{
    return g_async_queue_try_pop(pool->results);
}
