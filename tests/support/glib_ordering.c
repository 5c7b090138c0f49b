/* GLib's locks are bare futexes, which ThreadSanitizer cannot see. The linker puts these around
 * its queues, to declare just the order that they promise: all before a push happens
 * before all after the pop of that item. */
#include <glib.h>
#include <sanitizer/tsan_interface.h>

__typeof__(g_async_queue_push) __real_g_async_queue_push;
__typeof__(g_async_queue_pop) __real_g_async_queue_pop, __real_g_async_queue_try_pop;
__typeof__(g_async_queue_timeout_pop) __real_g_async_queue_timeout_pop;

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
