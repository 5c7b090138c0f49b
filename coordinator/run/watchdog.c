#include "coordinator/run/watchdog.h"

#include "common/base/clock.h"
#include "common/base/signals.h"

#include <unistd.h>

enum { POLL_US = 50000, NOTE_AFTER_SECONDS = 3 };

struct mc_watchdog {
    const mc_run_settings *settings;
    GAsyncQueue *stop;
    GThread *thread;
};

static gpointer watch(gpointer data)
{
    const mc_watchdog *watchdog = data;
    const mc_run_settings *settings = watchdog->settings;
    /* A limit of 0 asks for the check and the results file, and nothing else. */
    bool has_limit = settings->deadline.stop_at > settings->started;
    for (bool noted = false; !g_async_queue_timeout_pop(watchdog->stop, POLL_US);) {
        double now = mc_clock_wall();
        if (!noted && now > settings->started + NOTE_AFTER_SECONDS) {
            mc_note("still reading and checking the study");
            noted = true;
        }
        bool late = has_limit && now > settings->deadline.stop_at;
        if (!late && !mc_signals_caught())
            continue;
        mc_note("stopped by %s while it was checking the study, so nothing has changed%s",
                late ? settings->deadline.name : mc_signals_caught(),
                late ? "; allow more time" : "");
        _exit(late && settings->require_progress ? MC_STALLED : MC_STOPPED);
    }
    return NULL;
}

mc_watchdog *mc_watchdog_start(const mc_run_settings *settings)
{
    mc_watchdog *watchdog = g_new(mc_watchdog, 1);
    *watchdog = (mc_watchdog){settings, g_async_queue_new()};
    watchdog->thread = g_thread_new("watchdog", watch, watchdog);
    return watchdog;
}

void mc_watchdog_free(mc_watchdog *watchdog)
{
    if (!watchdog)
        return;
    g_async_queue_push(watchdog->stop, watchdog);
    g_thread_join(watchdog->thread);
    g_async_queue_unref(watchdog->stop);
    g_free(watchdog);
}
