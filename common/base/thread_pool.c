#include "common/base/thread_pool.h"

#include <pthread.h>

typedef struct {
    mc_pool_function *work;
    void *data;
} submission;

/* One call of mc_parallel_for. It lives on the stack of the thread that made the call. */
typedef struct {
    mc_pool_function *work;
    void *data;
    int count, started, finished;
    guint64 number; /* later loops have higher ones */
} loop;

/* POSIX's locks are used, and not GLib's, because ThreadSanitizer can see them. */
struct mc_thread_pool {
    pthread_mutex_t lock;
    pthread_cond_t work_added, work_done;
    GPtrArray *threads;
    GQueue submissions;
    GQueue loops; /* those with calls left to start, the newest first */
    guint64 loops_made;
    int most_threads, threads_started, unfinished_submissions;
    bool closing;
};

/* run_iteration and run_submission are called with the lock held, and release it as they work. */

static void run_iteration(mc_thread_pool *pool, loop *active)
{
    int index = active->started++;
    if (active->started == active->count)
        g_queue_remove(&pool->loops, active);
    pthread_mutex_unlock(&pool->lock);
    active->work(index, active->data);
    pthread_mutex_lock(&pool->lock);
    if (++active->finished == active->count)
        pthread_cond_broadcast(&pool->work_done);
}

static void run_submission(mc_thread_pool *pool, int thread)
{
    g_autofree submission *next = g_queue_pop_head(&pool->submissions);
    pthread_mutex_unlock(&pool->lock);
    next->work(thread, next->data);
    pthread_mutex_lock(&pool->lock);
    if (--pool->unfinished_submissions == 0)
        pthread_cond_broadcast(&pool->work_done);
}

static gpointer serve(gpointer data)
{
    mc_thread_pool *pool = data;
    pthread_mutex_lock(&pool->lock);
    int thread = pool->threads_started++;
    while (!pool->closing) {
        if (pool->loops.length > 0)
            run_iteration(pool, g_queue_peek_head(&pool->loops));
        else if (pool->submissions.length > 0)
            run_submission(pool, thread);
        else
            pthread_cond_wait(&pool->work_added, &pool->lock);
    }
    pthread_mutex_unlock(&pool->lock);
    return NULL;
}

mc_thread_pool *mc_thread_pool_on_demand(int most_threads)
{
    mc_thread_pool *pool = g_new(mc_thread_pool, 1);
    *pool = (mc_thread_pool){.lock = PTHREAD_MUTEX_INITIALIZER,
                             .work_added = PTHREAD_COND_INITIALIZER,
                             .work_done = PTHREAD_COND_INITIALIZER,
                             .threads = g_ptr_array_new(),
                             .most_threads = most_threads};
    return pool;
}

mc_thread_pool *mc_thread_pool_new(int threads)
{
    mc_thread_pool *pool = mc_thread_pool_on_demand(threads);
    for (int t = 0; t < threads; t++)
        g_ptr_array_add(pool->threads, g_thread_new("compute", serve, pool));
    return pool;
}

void mc_thread_pool_free(mc_thread_pool *pool)
{
    if (!pool)
        return;
    mc_thread_pool_wait(pool);
    pthread_mutex_lock(&pool->lock);
    pool->closing = true;
    pthread_cond_broadcast(&pool->work_added);
    pthread_mutex_unlock(&pool->lock);
    for (guint t = 0; t < pool->threads->len; t++)
        g_thread_join(pool->threads->pdata[t]);
    g_ptr_array_unref(pool->threads);
    g_free(pool);
}

void mc_thread_pool_submit(mc_thread_pool *pool, mc_pool_function *work, void *data)
{
    submission *added = g_memdup2(&(submission){work, data}, sizeof *added);
    pthread_mutex_lock(&pool->lock);
    g_queue_push_tail(&pool->submissions, added);
    pool->unfinished_submissions++;
    pthread_cond_signal(&pool->work_added);
    pthread_mutex_unlock(&pool->lock);
}

void mc_thread_pool_wait(mc_thread_pool *pool)
{
    pthread_mutex_lock(&pool->lock);
    while (pool->unfinished_submissions > 0)
        pthread_cond_wait(&pool->work_done, &pool->lock);
    pthread_mutex_unlock(&pool->lock);
}

static _Thread_local bool is_adding_spare;

bool mc_thread_pool_is_adding_spare(void)
{
    return is_adding_spare;
}

/* If the system has no more threads to give, those that there are do the work. */
static void add_threads(mc_thread_pool *pool, int wanted)
{
    for (; wanted > 0 && (int)pool->threads->len < pool->most_threads; wanted--) {
        is_adding_spare = true;
        GThread *thread = g_thread_try_new("compute", serve, pool, NULL);
        is_adding_spare = false;
        if (!thread)
            return;
        g_ptr_array_add(pool->threads, thread);
    }
}

void mc_parallel_for(mc_thread_pool *pool, int count, mc_pool_function *work, void *data)
{
    if (!pool || count < 2) {
        for (int index = 0; index < count; index++)
            work(index, data);
        return;
    }
    pthread_mutex_lock(&pool->lock);
    loop own = {.work = work, .data = data, .count = count, .number = ++pool->loops_made};
    g_queue_push_head(&pool->loops, &own);
    add_threads(pool, count - 1);
    pthread_cond_broadcast(&pool->work_added);
    pthread_cond_broadcast(&pool->work_done); /* The threads that wait there can help too. */
    while (own.finished < count) {
        /* Helping an older loop could nest whole folds on this stack without end. */
        loop *newest = g_queue_peek_head(&pool->loops);
        if (newest && newest->number >= own.number)
            run_iteration(pool, own.started < count ? &own : newest);
        else
            pthread_cond_wait(&pool->work_done, &pool->lock);
    }
    pthread_mutex_unlock(&pool->lock);
}
