#include "coordinator/store/lock.h"

#include "common/base/clock.h"
#include "common/base/disk.h"
#include "common/base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    HEARTBEAT_SECONDS = 2,
    SILENCE_SECONDS = 30, /* after which a holder on another host counts as dead */
    DYING_SECONDS = 2,    /* that the ranks of a killed job may linger */
    POLL_US = 50000,
};

/* The lines of a lock file. */
enum { PID, HOST, MACHINE, STARTED, LINES };

struct mc_lock {
    char *results_path, *path, *signature;
    GThread *heartbeat_thread;
    GAsyncQueue *stop;
};

static char *read_text(const char *path)
{
    g_autoptr(GBytes) bytes = mc_file_read(path, 1 << 16, NULL);
    return bytes ? g_strndup(g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes)) : NULL;
}

/* Equal where process ids mean the same: one boot of one host, and one pid namespace. */
static char *machine_id(void)
{
    g_autofree char *boot = read_text("/proc/sys/kernel/random/boot_id");
    g_autofree char *pids = g_file_read_link("/proc/self/ns/pid", NULL);
    return boot && pids ? g_strconcat(g_strstrip(boot), " ", pids, NULL) : g_strdup("");
}

/* When a living process started, which tells it from a later one with its id; or "". */
static char *start_time_of(const char *pid)
{
    enum { STATE, START_TIME = 19 }; /* among the fields after the name, in proc(5) */
    g_autofree char *path = g_strdup_printf("/proc/%s/stat", pid);
    g_autofree char *status = read_text(path);
    const char *name_end = status ? strrchr(status, ')') : NULL;
    g_auto(GStrv) fields = g_strsplit(name_end && name_end[1] ? name_end + 2 : "", " ", -1);
    bool living = g_strv_length(fields) > START_TIME && !strchr("ZX", fields[STATE][0]);
    return g_strdup(living ? fields[START_TIME] : "");
}

static char *own_signature(void)
{
    g_autofree char *pid = g_strdup_printf("%d", getpid());
    g_autofree char *machine = machine_id();
    g_autofree char *start_time = start_time_of(pid);
    return g_strjoin("\n", pid, g_get_host_name(), machine, start_time, NULL);
}

typedef enum { ALIVE, DEAD, UNKNOWN } health;

static health health_of(const char *signature)
{
    g_auto(GStrv) line = g_strsplit(signature, "\n", LINES);
    g_autofree char *machine = machine_id();
    if (g_strv_length(line) < LINES || !*machine || strcmp(line[MACHINE], machine) != 0)
        return UNKNOWN;
    g_autofree char *start_time = start_time_of(line[PID]);
    return strcmp(start_time, line[STARTED]) == 0 ? ALIVE : DEAD;
}

static char *describe(const char *signature)
{
    g_auto(GStrv) line = g_strsplit(signature, "\n", LINES);
    return g_strv_length(line) < LINES ? g_strdup("another process")
                                       : g_strdup_printf("process %s on %s", line[PID], line[HOST]);
}

/* Opening the file makes NFS fetch its times afresh. 0 if it is gone. */
static double last_heartbeat(const char *path)
{
    struct stat status = {0};
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor >= 0) {
        fstat(descriptor, &status);
        close(descriptor);
    }
    return (double)status.st_mtim.tv_sec + 1e-9 * (double)status.st_mtim.tv_nsec;
}

static double seconds_since(double heartbeat)
{
    return mc_clock_read(CLOCK_REALTIME) - heartbeat;
}

/* Watches the lock until its holder touches it, dies or removes it. */
static bool is_alive(const char *path, const char *signature)
{
    double heartbeat = last_heartbeat(path), start = mc_clock_wall();
    health state = health_of(signature);
    /* A lock that looks old by our clock, which may be wrong, is still watched for a few beats.
     * An empty one is being written this instant, or its writer died at it. */
    double wait_seconds = state == ALIVE || !*signature                ? DYING_SECONDS
                          : seconds_since(heartbeat) > SILENCE_SECONDS ? 3 * HEARTBEAT_SECONDS
                                                                       : SILENCE_SECONDS;
    if (state == UNKNOWN && *signature) {
        g_autofree char *holder = describe(signature);
        mc_note("%s is held by %s; waiting up to %.0f s for a sign of life", path, holder,
                wait_seconds);
    }
    for (; state != DEAD && mc_clock_wall() < start + wait_seconds; state = health_of(signature)) {
        g_usleep(POLL_US);
        double now = last_heartbeat(path);
        if (now == 0 || (state == UNKNOWN && now != heartbeat))
            return now != 0;
    }
    return state == ALIVE;
}

/* If two runs both found the holder dead, the slower must not remove the new lock of the faster. */
static void remove_stale(const char *path, const char *signature)
{
    g_autofree char *aside = g_strdup_printf("%s.%s.%d", path, g_get_host_name(), getpid());
    if (rename(path, aside) != 0)
        return;
    g_autofree char *moved = read_text(aside);
    if (g_strcmp0(moved, signature) == 0)
        unlink(aside);
    else
        rename(aside, path);
}

static bool create(const mc_lock *lock)
{
    int descriptor = open(lock->path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (descriptor < 0)
        return false;
    errno = ENOSPC; /* which a short write does not set */
    ssize_t length = (ssize_t)strlen(lock->signature);
    bool written = write(descriptor, lock->signature, (size_t)length) == length;
    written = close(descriptor) == 0 && written;
    if (!written)
        unlink(lock->path);
    return written;
}

static bool acquire(const mc_lock *lock, GError **error)
{
    for (int tries = 0; tries < 5; tries++) {
        if (create(lock))
            return true;
        if (errno != EEXIST)
            return mc_disk_refuse(error, "write", lock->results_path);
        g_autofree char *signature = read_text(lock->path);
        if (signature && *signature &&
            !g_regex_match_simple("^\\d+\n.*\n.*\n\\d*$", signature, G_REGEX_RAW, 0))
            return mc_fail(error,
                           "%s is not netcarlo's lock, so it is left as it is; move it away, or "
                           "choose another file with -o",
                           lock->path);
        if (signature && is_alive(lock->path, signature)) {
            g_autofree char *holder = describe(signature);
            return mc_fail(error,
                           "%s is being written by %s; wait for it, or choose another file with -o",
                           lock->results_path, holder);
        }
        if (signature)
            remove_stale(lock->path, signature);
    }
    return mc_fail(error, "cannot take over %s; remove it if no run is writing there", lock->path);
}

static gpointer beat(gpointer context)
{
    const mc_lock *lock = context;
    while (!g_async_queue_timeout_pop(lock->stop, (guint64)HEARTBEAT_SECONDS * G_USEC_PER_SEC))
        utimensat(AT_FDCWD, lock->path, NULL, 0);
    return NULL;
}

mc_lock *mc_lock_take(const char *results_path, GError **error)
{
    g_autoptr(mc_lock) lock = g_new(mc_lock, 1);
    *lock = (mc_lock){.results_path = g_strdup(results_path),
                      .path = g_strconcat(results_path, ".lock", NULL),
                      .signature = own_signature(),
                      .stop = g_async_queue_new()};
    if (!acquire(lock, error))
        return NULL;
    lock->heartbeat_thread = g_thread_new("lock", beat, lock);
    return g_steal_pointer(&lock);
}

bool mc_lock_confirm(const mc_lock *lock, GError **error)
{
    g_autofree char *signature = read_text(lock->path);
    return g_strcmp0(signature, lock->signature) == 0 ||
           mc_fail(error, "%s was removed or taken over by another run, so this one stops",
                   lock->path);
}

void mc_lock_free(mc_lock *lock)
{
    if (!lock)
        return;
    if (lock->heartbeat_thread) {
        g_async_queue_push(lock->stop, lock);
        g_thread_join(lock->heartbeat_thread);
        if (mc_lock_confirm(lock, NULL))
            unlink(lock->path);
    }
    g_async_queue_unref(lock->stop);
    g_free(lock->results_path);
    g_free(lock->path);
    g_free(lock->signature);
    g_free(lock);
}

char *mc_lock_holder(const char *results_path)
{
    g_autofree char *path = g_strconcat(results_path, ".lock", NULL);
    g_autofree char *signature = read_text(path);
    health state = signature ? health_of(signature) : DEAD;
    if (state == DEAD ||
        (state == UNKNOWN && seconds_since(last_heartbeat(path)) > SILENCE_SECONDS))
        return NULL;
    return describe(signature);
}
