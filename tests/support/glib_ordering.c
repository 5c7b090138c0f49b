/* GLib's locks are bare futexes, which ThreadSanitizer cannot see. The linker puts these around
 * its queues and pools, to declare just the order that they promise: all before a push happens
 * before all after the pop of that item. */
#include <glib.h>
#include <sanitizer/tsan_interface.h>

__typeof__(g_async_queue_push) __real_g_async_queue_push;
__typeof__(g_async_queue_pop) __real_g_async_queue_pop, __real_g_async_queue_try_pop;
__typeof__(g_async_queue_timeout_pop) __real_g_async_queue_timeout_pop;
__typeof__(g_thread_pool_new) __real_g_thread_pool_new;
__typeof__(g_thread_pool_push) __real_g_thread_pool_push;
__typeof__(g_thread_pool_free) __real_g_thread_pool_free;

/* These libraries are not instrumented, so their own locking is unseen too. */
const char *__tsan_default_suppressions(void)
{
    return "called_from_lib:libglib-2.0.so\ncalled_from_lib:libzmq.so\n"
           "called_from_lib:libsodium.so\ncalled_from_lib:libstdc++.so\n";
}

const char *__tsan_default_options(void)
{
    return "halt_on_error=1:die_after_fork=0";
}

static gpointer received(gpointer item)
{
    if (item)
        __tsan_acquire(item);
    return item;
}

void __wrap_g_async_queue_push(GAsyncQueue *queue, gpointer item)
{
    __tsan_release(item);
    __real_g_async_queue_push(queue, item);
}

gpointer __wrap_g_async_queue_pop(GAsyncQueue *queue)
{
    return received(__real_g_async_queue_pop(queue));
}

gpointer __wrap_g_async_queue_try_pop(GAsyncQueue *queue)
{
    return received(__real_g_async_queue_try_pop(queue));
}

gpointer __wrap_g_async_queue_timeout_pop(GAsyncQueue *queue, guint64 microseconds)
{
    return received(__real_g_async_queue_timeout_pop(queue, microseconds));
}

typedef struct {
    GFunc function;
    gpointer context;
} pool_work;

static void run_item(gpointer box, gpointer context)
{
    pool_work *work = context;
    g_autofree gpointer *item = received(box);
    work->function(*item, work->context);
    __tsan_release(work);
}

GThreadPool *__wrap_g_thread_pool_new(GFunc function, gpointer context, gint threads,
                                      gboolean exclusive, GError **error)
{
    return __real_g_thread_pool_new(run_item,
                                    g_memdup2(&(pool_work){function, context}, sizeof(pool_work)),
                                    threads, exclusive, error);
}

gboolean __wrap_g_thread_pool_push(GThreadPool *pool, gpointer item, GError **error)
{
    gpointer box = g_memdup2(&item, sizeof item);
    __tsan_release(box);
    return __real_g_thread_pool_push(pool, box, error);
}

void __wrap_g_thread_pool_free(GThreadPool *pool, gboolean immediate, gboolean wait)
{
    gpointer work = pool->user_data;
    __real_g_thread_pool_free(pool, immediate, wait);
    g_free(received(work));
}
