#include "coordinator/store/store.h"

#include "common/base/clock.h"
#include "common/base/disk.h"
#include "common/hdf5/handles.h"
#include "coordinator/results/upgrade.h"
#include "coordinator/store/lock.h"

#include <errno.h>
#include <malloc.h>
#include <math.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static const double share_for_snapshots = 0.05, least_seconds_between = 2;

struct mc_store {
    char *path, *journal_path;
    mc_results *results;
    mc_lock *lock;
    mc_journal *journal;
    bool discard_journal, set_journal_aside;
    mc_summaries *first;    /* those of the first snapshot, if that was slow */
    double first_bytes;     /* of that snapshot */
    gint64 first_journaled; /* before the run's first task */
    /* These are of the last snapshot that was written. */
    double snapshot_seconds, ended;
    gint64 journaled_then;
    /* The snapshot in the background: */
    GThread *writer;
    mc_results *frozen;
    double started;
    atomic_bool written;
};

/* `*results` stays NULL if nothing is stored and the file is not `required`. */
static bool read_file_and_journal(const char *path, const mc_catalogue *catalogue, mc_study *known,
                                  bool required, mc_results **results, bool *foreign_journal,
                                  GError **error)
{
    /* The journal first: a run that ends just now removes it only after its last snapshot. */
    g_autofree char *journal_path = mc_journal_path(path);
    g_autoptr(FILE) journal = fopen(journal_path, "rbe");
    int unopened = errno;
    if ((required || mc_disk_holds_something(path)) &&
        !(*results = mc_snapshot_read(path, catalogue, known, error)))
        return false;
    if (!journal)
        return unopened == ENOENT ||
               mc_fail(error, "cannot read %s: %s", journal_path, g_strerror(unopened));

    mc_replay replay;
    if (!mc_journal_replay(journal, journal_path, catalogue, results, &replay, error)) {
        g_prefix_error(error, "%s: ", journal_path);
        return false;
    }
    if (replay.foreign)
        mc_note("%s is damaged at its start, or is not the journal of %s; it is not used",
                journal_path, path);
    if (replay.damaged)
        mc_note("%s has %zu damaged bytes; `run` computes their tasks again", journal_path,
                replay.damaged);
    *foreign_journal = replay.foreign;
    return true;
}

static bool load(const char *path, const mc_catalogue *catalogue, mc_study *known, bool required,
                 mc_results **results, bool *foreign_journal, GError **error)
{
    if (!read_file_and_journal(path, catalogue, known, required, results, foreign_journal, error))
        return false;
    if (*results && (*results)->has_retired_rows)
        mc_results_upgrade(*results);
    return true;
}

mc_results *mc_store_read(const char *path, const mc_catalogue *catalogue, mc_study *known,
                          GError **error)
{
    g_autofree char *real = mc_disk_follow_link(path);
    g_autoptr(mc_results) results = NULL;
    return load(real, catalogue, known, true, &results, &(bool){false}, error)
               ? g_steal_pointer(&results)
               : NULL;
}

/* A run replaces its file whole, and under NFS that cuts off a reader on another host. */
mc_stored mc_store_read_and_summarise(const char *path, const mc_catalogue *catalogue,
                                      GError **error)
{
    enum { MOST_TRIES = 5 };
    mc_stored stored = mc_store_read_finished(path, catalogue);
    for (int tries = 1; !stored.results; tries++) {
        g_autoptr(GError) failure = NULL;
        stored.results = mc_store_read(path, catalogue, NULL, &failure);
        stored.summaries = stored.results ? mc_summaries_new(stored.results) : NULL;
        if (stored.results && mc_results_check(stored.results, &failure))
            break;
        mc_stored_clear(&stored);
        if (!mc_hdf5_was_replaced() || tries == MOST_TRIES) {
            g_propagate_error(error, g_steal_pointer(&failure));
            break;
        }
    }
    return stored;
}

mc_stored mc_store_read_finished(const char *path, const mc_catalogue *catalogue)
{
    enum { LARGE_BYTES = 2 << 20 }; /* Reading a smaller file is quick, and checks all its rows. */
    g_autofree char *real = mc_disk_follow_link(path);
    g_autofree char *journal_path = mc_journal_path(real);
    struct stat status;
    if (g_file_test(journal_path, G_FILE_TEST_EXISTS) || stat(real, &status) != 0 ||
        status.st_size < LARGE_BYTES)
        return (mc_stored){0};
    return mc_snapshot_read_summaries(real, catalogue);
}

char *mc_store_writer(const char *path)
{
    g_autofree char *real = mc_disk_follow_link(path);
    return mc_lock_holder(real);
}

static bool refuse_unreadable(const GError *cause, GError **error)
{
    mc_error_set(error, cause->code, "%s%s", cause->message,
                 cause->code == MC_BAD_INPUT
                     ? ". It is left as it is: move it away, or choose another file with -o"
                     : "");
    return false;
}

static bool take_over(mc_store *store, mc_merge_options how, GError **error)
{
    g_autoptr(mc_results) stored = NULL;
    g_autoptr(GError) cause = NULL;
    if (!load(store->path, store->results->study->catalogue, store->results->study, false, &stored,
              &store->set_journal_aside, &cause))
        return refuse_unreadable(cause, error);
    if (!stored)
        return true;
    memcpy(store->results->generation, stored->generation, sizeof stored->generation);
    stored->give_up_at = store->results->give_up_at;
    if (mc_results_merge(store->results, stored, how, &cause))
        return true;
    if (!mc_results_check(stored, NULL))
        return refuse_unreadable(cause, error);
    return mc_refuse(error,
                     "this study would alter or discard the results in %s: %s. Undo the change, "
                     "choose another file with -o, or start afresh with --overwrite",
                     store->path, cause->message);
}

static mc_store *store_new(const char *path, mc_results *results)
{
    mc_store *store = g_new0(mc_store, 1);
    /* The journal lies beside the real file, and a snapshot must not replace a link to it. */
    store->path = mc_disk_follow_link(path);
    store->journal_path = mc_journal_path(store->path);
    store->results = results;
    return store;
}

/* Even --overwrite spares a file that is not ours, and take_over says why. */
static bool may_replace(const char *path)
{
    return !mc_disk_holds_something(path) || mc_snapshot_is_ours(path);
}

bool mc_store_preview(const char *path, mc_results *results, bool overwrite, mc_merge_options how,
                      GError **error)
{
    g_autoptr(mc_store) store = store_new(path, results);
    return (overwrite && may_replace(store->path)) || take_over(store, how, error);
}

mc_store *mc_store_open(const char *path, mc_results *results, bool overwrite, mc_merge_options how,
                        GError **error)
{
    g_autoptr(mc_store) store = store_new(path, results);
    store->discard_journal = overwrite && mc_journal_is_at(store->journal_path);
    store->set_journal_aside = overwrite && !store->discard_journal &&
                               g_file_test(store->journal_path, G_FILE_TEST_EXISTS);
    if (!(store->lock = mc_lock_take(store->path, error)))
        return NULL;
    return (overwrite && may_replace(store->path)) || take_over(store, how, error)
               ? g_steal_pointer(&store)
               : NULL;
}

static bool copy_or_remove(const char *from, const char *to, GError **error)
{
    if (g_file_test(from, G_FILE_TEST_EXISTS))
        return mc_disk_copy(from, to, error);
    return unlink(to) == 0 || errno == ENOENT || mc_disk_refuse(error, "remove", to);
}

bool mc_store_keep_copy(const mc_store *store, const mc_stale_rows *stale, GError **error)
{
    g_autofree char *copy = g_strconcat(store->path, ".before-update", NULL);
    g_autofree char *journal_copy = mc_journal_path(copy);
    g_autofree char *list = mc_stale_rows_list(stale);
    if (!may_replace(copy))
        return mc_refuse(error, "%s is in the way of the copy that --update keeps; move it away",
                         copy);
    if (!copy_or_remove(store->journal_path, journal_copy, error) ||
        !copy_or_remove(store->path, copy, error))
        return false;
    mc_note("%s keeps the old results. The update drops these from %s:%s", copy, store->path, list);
    return true;
}

static mc_summaries *save(const mc_store *store, const mc_results *results, GError **error)
{
    g_autoptr(mc_summaries) summaries = mc_summaries_new(results);
    g_autofree char *draft = mc_disk_draft_path(store->path);
    if (!mc_results_check(results, error) || !mc_lock_confirm(store->lock, error))
        return NULL;
    if (!mc_snapshot_write(summaries, draft, error) ||
        !mc_disk_publish(draft, store->path, error)) {
        unlink(draft);
        return NULL;
    }
    return g_steal_pointer(&summaries);
}

static bool clear_old_journal(const mc_store *store, GError **error)
{
    if (store->discard_journal && unlink(store->journal_path) != 0 && errno != ENOENT)
        return mc_disk_refuse(error, "remove", store->journal_path);
    if (!store->set_journal_aside)
        return true;
    g_autofree char *aside =
        g_strdup_printf("%s.unused-%" G_GINT64_FORMAT, store->journal_path, g_get_real_time());
    mc_note("%s is in the way; keeping it as %s", store->journal_path, aside);
    return rename(store->journal_path, aside) == 0 ||
           mc_disk_refuse(error, "rename", store->journal_path);
}

static void note_snapshot(mc_store *store, gint64 journaled)
{
    store->ended = mc_clock_wall();
    store->snapshot_seconds = store->ended - store->started;
    store->journaled_then = journaled;
}

/* From here on the rows come from the new file, and need no merging. */
mc_journal *mc_store_begin(mc_store *store, GError **error)
{
    mc_results *results = store->results;
    store->started = mc_clock_wall();
    g_autoptr(mc_summaries) summaries =
        clear_old_journal(store, error) ? save(store, results, error) : NULL;
    if (!summaries || !mc_snapshot_take_rows(store->path, results, error))
        return NULL;
    store->journal = mc_journal_start(store->journal_path, results, error);
    note_snapshot(store, store->first_journaled = results->journaled);
    struct stat status;
    store->first_bytes = stat(store->path, &status) == 0 ? (double)status.st_size : 0;
    if (store->snapshot_seconds > least_seconds_between)
        store->first = g_steal_pointer(&summaries);
    return store->journal;
}

/* Returns a GError, or NULL. */
static gpointer write_frozen(gpointer context)
{
    mc_store *store = context;
    GError *error = NULL;
    mc_summaries_free(save(store, store->frozen, &error));
    store->written = true;
    return error;
}

static bool join_writer(mc_store *store, GError **error)
{
    GError *failure = store->writer ? g_thread_join(g_steal_pointer(&store->writer)) : NULL;
    g_clear_pointer(&store->frozen, mc_results_unref);
    malloc_trim(0); /* No other thread would reuse what the writer has freed. */
    if (failure)
        g_propagate_error(error, failure);
    return !failure;
}

static void cancel_writer(mc_store *store)
{
    if (store->frozen)
        store->frozen->give_up_at = 0;
    join_writer(store, NULL);
}

bool mc_store_tend(mc_store *store, GError **error)
{
    if (store->writer && store->written) {
        note_snapshot(store, store->frozen->journaled);
        return join_writer(store, error);
    }
    double pause =
        fmax(least_seconds_between, mc_store_snapshot_seconds(store) / share_for_snapshots);
    if (!store->writer && store->results->journaled > store->journaled_then &&
        mc_clock_wall() >= store->ended + pause) {
        store->started = mc_clock_wall();
        g_clear_pointer(&store->first, mc_summaries_free);
        malloc_trim(0); /* The writer has a heap of its own. */
        store->frozen = mc_results_freeze(store->results);
        store->written = false;
        store->writer = g_thread_new("snapshot", write_frozen, store);
    }
    return mc_results_check(store->results, error);
}

/* The time grows with the bytes, beyond a fixed part. A snapshot without rows tells only that part,
 * and so the rest counts at a cautious rate. */
double mc_store_snapshot_seconds(const mc_store *store)
{
    static const double least_to_measure = 4e6, cautious_seconds_a_byte = 2e-8;
    double measured = store->first_bytes + (double)(store->journaled_then - store->first_journaled);
    double added = (double)(store->results->journaled - store->journaled_then);
    double rate = measured > least_to_measure ? store->snapshot_seconds / measured : 0;
    return store->snapshot_seconds + added * fmax(rate, cautious_seconds_a_byte);
}

mc_summaries *mc_store_finish(mc_store *store, GError **error)
{
    cancel_writer(store); /* The last snapshot supersedes it. */
    if (!store->journal && !clear_old_journal(store, error))
        return NULL;
    bool is_saved = store->first && store->results->journaled == store->first_journaled;
    if (!is_saved)
        g_clear_pointer(&store->first, mc_summaries_free);
    mc_summaries *summaries =
        is_saved ? g_steal_pointer(&store->first) : save(store, store->results, error);
    if (summaries)
        unlink(store->journal_path);
    return summaries;
}

char *mc_store_rescue(const mc_store *store)
{
    if (mc_lock_confirm(store->lock, NULL) || g_file_test(store->journal_path, G_FILE_TEST_EXISTS))
        return g_strdup_printf("kept in %s and its journal", store->path);
    g_autoptr(mc_summaries) summaries = mc_summaries_new(store->results);
    g_autofree char *spare = NULL;
    int descriptor = g_file_open_tmp("netcarlo-XXXXXX.h5", &spare, NULL);
    if (descriptor < 0 || close(descriptor) != 0 || !mc_snapshot_write(summaries, spare, NULL))
        return g_strdup_printf("lost, as %s and its journal are gone", store->path);
    return g_strdup_printf(
        "saved in %s, as the journal of %s is gone; move that file where you want it", spare,
        store->path);
}

void mc_store_free(mc_store *store)
{
    if (!store)
        return;
    cancel_writer(store);
    mc_summaries_free(store->first);
    mc_journal_free(store->journal);
    mc_lock_free(store->lock);
    g_free(store->path);
    g_free(store->journal_path);
    g_free(store);
}
