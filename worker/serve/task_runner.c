#include "worker/serve/task_runner.h"

#include "worker/task/task.h"

#include <math.h>
#include <pthread.h>
#include <string.h>

struct mc_task_runner {
    int threads;
    mc_thread_pool *pool;
    mc_workspace **workspace;     /* for each thread */
    GAsyncQueue *tasks, *results; /* of GBytes */
    mc_cancellation *stop;
    pthread_mutex_t lock; /* for the warnings, and for raising `step_seconds` */
    GHashTable *warnings;
};

/* A fault in a script tends to repeat in every replication. */
static void warn_once(const char *message, void *data)
{
    enum { MOST_WARNINGS = 10 };
    mc_task_runner *runner = data;
    pthread_mutex_lock(&runner->lock);
    if (g_hash_table_size(runner->warnings) < MOST_WARNINGS &&
        g_hash_table_add(runner->warnings, g_strdup(message)))
        mc_warn(&mc_standard_log, "%s", message);
    pthread_mutex_unlock(&runner->lock);
}

static void end_run(const char *reason, void *data)
{
    mc_task_runner *runner = data;
    char *copy = g_strdup(reason);
    runner->stop->cancelled = true;
    if (!atomic_compare_exchange_strong(&runner->stop->failure, &(char *){NULL}, copy))
        g_free(copy);
}

static void run_next_task(int thread, void *data)
{
    mc_task_runner *runner = data;
    mc_workspace *workspace = runner->workspace[thread];
    g_autoptr(GBytes) bytes = g_async_queue_pop(runner->tasks);
    const guint8 *encoded = g_bytes_get_data(bytes, NULL);
    mc_task task;
    memcpy(&task, encoded, sizeof task);
    bool starts = !runner->stop->cancelled;
    GBytes *result = starts ? mc_task_run(workspace, &task, encoded + sizeof task) : NULL;
    if (starts && runner->stop->cancelled) {
        pthread_mutex_lock(&runner->lock);
        runner->stop->step_seconds =
            fmax(runner->stop->step_seconds, mc_workspace_step_seconds(workspace));
        pthread_mutex_unlock(&runner->lock);
    }
    workspace->step_share = 0;
    g_async_queue_push(runner->results, result ? result : g_bytes_new(NULL, 0));
}

mc_task_runner *mc_task_runner_new(const mc_study *study, const mc_kernel *kernel, int threads,
                                   mc_cancellation *stop)
{
    mc_task_runner *runner = g_new(mc_task_runner, 1);
    *runner =
        (mc_task_runner){.threads = threads,
                         .stop = stop,
                         .pool = mc_thread_pool_new(threads),
                         .workspace = g_new(mc_workspace *, threads),
                         .lock = PTHREAD_MUTEX_INITIALIZER,
                         .warnings = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                         .tasks = g_async_queue_new(),
                         .results = g_async_queue_new_full((GDestroyNotify)g_bytes_unref)};
    for (int t = 0; t < threads; t++) {
        runner->workspace[t] = mc_workspace_new(study, kernel, &stop->cancelled);
        mc_context *context = &runner->workspace[t]->context;
        context->log = (mc_log){warn_once, runner};
        context->programs->end_run = end_run;
        context->programs->end_run_data = runner;
    }
    return runner;
}

static void free_workspace(int thread, void *runner)
{
    mc_workspace_free(((mc_task_runner *)runner)->workspace[thread]);
}

void mc_task_runner_free(mc_task_runner *runner)
{
    if (!runner)
        return;
    runner->stop->cancelled = true;
    mc_thread_pool_wait(runner->pool);
    /* The user's commands get a moment to end, and would be killed with the threads. */
    mc_parallel_for(runner->pool, runner->threads, free_workspace, runner);
    mc_thread_pool_free(runner->pool);
    g_free(runner->workspace);
    g_hash_table_unref(runner->warnings);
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
        size_t size = mc_task_bytes(&task);
        g_async_queue_push(runner->tasks, g_bytes_new_from_bytes(assignment, offset, size));
        mc_thread_pool_submit(runner->pool, run_next_task, runner);
        offset += size;
    }
    return count;
}

double mc_task_runner_steps_done(const mc_task_runner *runner)
{
    double steps = 0;
    for (int t = 0; t < runner->threads; t++)
        steps += runner->workspace[t]->step_share;
    return steps;
}

GBytes *mc_task_runner_collect(mc_task_runner *runner)
{
    return g_async_queue_try_pop(runner->results);
}
