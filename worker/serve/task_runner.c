#include "worker/serve/task_runner.h"

#include "worker/task/task.h"

#include <string.h>

struct mc_task_runner {
    int threads;
    mc_thread_pool *pool;
    mc_workspace **workspace;     /* for each thread */
    GAsyncQueue *tasks, *results; /* of GBytes */
    atomic_bool cancelled;
};

static void run_next_task(int thread, void *data)
{
    mc_task_runner *runner = data;
    g_autoptr(GBytes) bytes = g_async_queue_pop(runner->tasks);
    if (runner->cancelled)
        return;
    const guint8 *encoded = g_bytes_get_data(bytes, NULL);
    mc_task task;
    memcpy(&task, encoded, sizeof task);
    GBytes *result = mc_task_run(runner->workspace[thread], &task, encoded + sizeof task);
    if (result)
        g_async_queue_push(runner->results, result);
}

mc_task_runner *mc_task_runner_new(const mc_study *study, const mc_kernel *kernel, int threads)
{
    mc_task_runner *runner = g_new(mc_task_runner, 1);
    *runner = (mc_task_runner){.threads = threads,
                               .pool = mc_thread_pool_new(threads),
                               .workspace = g_new(mc_workspace *, threads),
                               .tasks = g_async_queue_new(),
                               .results = g_async_queue_new_full((GDestroyNotify)g_bytes_unref)};
    for (int t = 0; t < threads; t++) {
        runner->workspace[t] = mc_workspace_new(study, kernel, &runner->cancelled);
        runner->workspace[t]->context.log = mc_standard_log;
    }
    return runner;
}

void mc_task_runner_cancel(mc_task_runner *runner)
{
    runner->cancelled = true;
}

static void free_workspace(int thread, void *runner)
{
    mc_workspace_free(((mc_task_runner *)runner)->workspace[thread]);
}

void mc_task_runner_free(mc_task_runner *runner)
{
    if (!runner)
        return;
    mc_task_runner_cancel(runner);
    mc_thread_pool_wait(runner->pool);
    /* The user's commands get a moment to end, and would be killed with the threads. */
    mc_parallel_for(runner->pool, runner->threads, free_workspace, runner);
    mc_thread_pool_free(runner->pool);
    g_free(runner->workspace);
    g_async_queue_unref(runner->tasks);
    g_async_queue_unref(runner->results);
    g_free(runner);
}

int mc_task_runner_add(mc_task_runner *runner, GBytes *assignment, size_t offset)
{
    int count = 0;
    for (; offset < g_bytes_get_size(assignment); count++) {
        mc_task task;
        memcpy(&task, (const guint8 *)g_bytes_get_data(assignment, NULL) + offset, sizeof task);
        size_t size = sizeof task + task.stored_bytes;
        g_async_queue_push(runner->tasks, g_bytes_new_from_bytes(assignment, offset, size));
        mc_thread_pool_submit(runner->pool, run_next_task, runner);
        offset += size;
    }
    return count;
}

GBytes *mc_task_runner_collect(mc_task_runner *runner)
{
    return g_async_queue_try_pop(runner->results);
}
