#include "coordinator/run/coordinator.h"

#include "common/base/clock.h"
#include "common/base/limits.h"
#include "common/base/text.h"
#include "coordinator/run/capacity.h"
#include "coordinator/run/dispatcher.h"
#include "coordinator/run/progress_bar.h"
#include "coordinator/run/provenance.h"
#include "coordinator/run/sink.h"
#include "worker/serve/server.h"

#include <math.h>
#include <string.h>

typedef struct {
    mc_world *world;
    mc_results *results;
    const mc_run_settings *settings;
    mc_rank_info *ranks;
    mc_run_setup setup;
    mc_store *store;
    mc_receiver *receiver;
    mc_sink *sink;
    mc_scheduler *scheduler;
    mc_dispatcher dispatcher;
    mc_progress_bar bar;
    double ready_at; /* by mc_clock_wall: when it could hand out the first task */
    gint64 journaled_before;
    GError *ending; /* why the run ends early */
} mc_coordinator;

static void clear_coordinator(mc_coordinator *coordinator)
{
    g_free(coordinator->dispatcher.workers);
    mc_scheduler_free(coordinator->scheduler);
    mc_sink_free(coordinator->sink);
    mc_receiver_free(coordinator->receiver);
    mc_store_free(coordinator->store);
    coordinator->setup.study = NULL; /* the results own it */
    mc_run_setup_clear(&coordinator->setup);
    g_free(coordinator->ranks);
    g_clear_error(&coordinator->ending);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(mc_coordinator, clear_coordinator)

static bool listen_for_results(mc_coordinator *coordinator, GError **error)
{
    const mc_rank_info *ranks = coordinator->ranks;
    int count = coordinator->world->size;
    mc_link_keys keys;
    if (!mc_link_keys_make(&keys, error))
        return false;
    g_autofree mc_link_key *admitted = g_new(mc_link_key, count);
    bool one_host = true;
    for (int rank = 0; rank < count; rank++) {
        admitted[rank] = ranks[rank].public_key;
        one_host = one_host && strcmp(ranks[rank].host, ranks[0].host) == 0;
    }
    const char *interface = coordinator->settings->interface;
    mc_listening listening = {.interface = interface || !one_host ? interface : "127.0.0.1",
                              .port = coordinator->settings->port,
                              .own = &keys,
                              .admitted = admitted,
                              .senders = count,
                              .largest_message = MC_MAX_RECORD_BYTES};
    coordinator->setup = (mc_run_setup){coordinator->results->study, g_strdup(ranks[0].host),
                                        .sink_key = keys.public};
    coordinator->receiver = mc_receiver_new(&listening, &coordinator->setup.endpoints, error);
    return coordinator->receiver;
}

static mc_item_count count_done(const mc_coordinator *coordinator, mc_progress progress)
{
    return mc_count_items(coordinator->results->study, progress.items - progress.items_left,
                          progress.items);
}

static void announce(const mc_coordinator *coordinator, mc_progress progress, int ranks,
                     int threads)
{
    if (progress.items_left < progress.items)
        mc_note("%s has %s already", coordinator->settings->output,
                count_done(coordinator, progress).text);
    if (progress.items_left > 0)
        mc_note(
            "computing %s on %d rank%s with %d thread%s in all",
            mc_count_items(coordinator->results->study, progress.items_left, progress.items).text,
            ranks, mc_plural(ranks), threads, mc_plural(threads));
    if (progress.items_left > 0 && coordinator->results->study->targets > 0)
        mc_note(
            coordinator->settings->shard.count == 1
                ? "that is the most, as each scenario stops once it has its `precision`"
                : "warning: a shard cannot stop at the `precision`, as it lacks the rows of the "
                  "others; `merge` applies it");
}

static bool open_store(mc_coordinator *coordinator, GArray *edits, GError **error)
{
    const mc_run_settings *settings = coordinator->settings;
    g_autoptr(mc_stale_rows) stale = mc_stale_rows_new();
    mc_merge_options how = mc_merge_options_for(settings->may, stale, edits);
    coordinator->store =
        mc_store_open(settings->output, coordinator->results, settings->may.overwrite, how, error);
    return coordinator->store &&
           mc_update_check(coordinator->results, settings->may, how, settings->output, error) &&
           (mc_stale_rows_count(stale) == 0 ||
            mc_store_keep_copy(coordinator->store, stale, error));
}

/* Opens the store and starts listening. */
static bool start(mc_coordinator *coordinator, GError **error)
{
    mc_results *results = coordinator->results;
    const mc_rank_info *ranks = coordinator->ranks;
    mc_shard shard = coordinator->settings->shard;
    int count = coordinator->world->size, threads = 0;
    for (int rank = 0; rank < count; rank++)
        threads += ranks[rank].threads;
    results->give_up_at = coordinator->settings->deadline.give_up_at;
    g_autoptr(GArray) edits = mc_edits_new();
    if (!mc_capacity_check(results->study, shard, ranks, count, error) ||
        !open_store(coordinator, edits, error) || !listen_for_results(coordinator, error) ||
        !mc_provenance_record(results, ranks, count, shard, error))
        return false;
    if (coordinator->settings->may.accept_edits)
        mc_provenance_note_edits(results, edits);
    mc_journal *journal = mc_store_begin(coordinator->store, error);
    if (!journal)
        return false;
    coordinator->journaled_before = results->journaled;
    coordinator->sink = mc_sink_start(coordinator->receiver, journal, results->study);
    coordinator->scheduler = mc_scheduler_new(results, shard, threads);
    coordinator->dispatcher =
        mc_dispatcher_start(coordinator->world, ranks, coordinator->scheduler);
    mc_progress progress = mc_scheduler_progress(coordinator->scheduler);
    announce(coordinator, progress, count, threads);
    coordinator->ready_at = mc_clock_wall();
    coordinator->bar =
        mc_progress_bar_start(1 - (double)progress.items_left / (double)MAX(progress.items, 1));
    return true;
}

/* Takes the reason over. The first reason is kept, unless a failure follows a mere stop. */
static void end_early(mc_coordinator *coordinator, GError *reason)
{
    coordinator->dispatcher.hurried = true;
    mc_dispatcher_dismiss(&coordinator->dispatcher, !mc_sink_failure(coordinator->sink));
    if (coordinator->ending &&
        (coordinator->ending->code == MC_FAILED || reason->code == MC_STOPPED)) {
        g_error_free(reason);
        return;
    }
    g_clear_error(&coordinator->ending);
    coordinator->ending = reason;
}

/* A precision is of all methods, so without one of them no scenario would ever stop. */
static bool is_pointless(const mc_coordinator *coordinator)
{
    const mc_study *study = coordinator->results->study;
    int left_out = mc_scheduler_left_out(coordinator->scheduler);
    return left_out > 0 && (study->targets > 0 || left_out == mc_names_count(study->methods));
}

/* It leaves time for the last snapshot. If that would take most of the time, though, computing
 * comes first, as the journal keeps the rows for a later launch. */
static bool is_time_to_stop(const mc_coordinator *coordinator)
{
    double stop_at = coordinator->settings->deadline.stop_at;
    double reserve = 2 * mc_store_snapshot_seconds(coordinator->store);
    return mc_clock_wall() >= stop_at - fmin(reserve, (stop_at - coordinator->ready_at) / 2);
}

static GError *reason_to_end(mc_coordinator *coordinator)
{
    GError *failure = NULL;
    if (is_pointless(coordinator))
        return g_error_new_literal(mc_error_quark(), MC_FAILED, "a method kept failing");
    if (mc_sink_failure(coordinator->sink))
        return g_error_copy(mc_sink_failure(coordinator->sink));
    if (mc_store_tend(coordinator->store, &failure) && is_time_to_stop(coordinator))
        mc_error_set(&failure, MC_STOPPED, "%s", coordinator->settings->deadline.name);
    return failure;
}

/* Until a task has ended, nothing is known of the costs, and so every step counts the same. */
static double share_done(const mc_coordinator *coordinator, mc_progress progress)
{
    if (progress.seconds_spent > 0)
        return progress.seconds_spent / (progress.seconds_spent + progress.seconds_left);
    int fits = MAX(mc_names_count(coordinator->results->study->predictors), 1);
    return coordinator->dispatcher.steps_done /
           (double)MAX(progress.items_left * fits + progress.pieces_left, 1);
}

/* Does what can be done without waiting, and says whether there was anything. */
static bool step(mc_coordinator *coordinator)
{
    bool active = mc_sink_drain(coordinator->sink, coordinator->results, coordinator->scheduler);
    GError *reason = coordinator->ending ? NULL : reason_to_end(coordinator);
    if (reason)
        end_early(coordinator, g_steal_pointer(&reason));
    active |= mc_dispatcher_step(&coordinator->dispatcher, &reason);
    if (reason)
        end_early(coordinator, reason);
    if (mc_scheduler_is_done(coordinator->scheduler))
        mc_dispatcher_dismiss(&coordinator->dispatcher, false);

    mc_progress progress = mc_scheduler_progress(coordinator->scheduler);
    mc_provenance_update(coordinator->results, mc_clock_wall() - coordinator->settings->started,
                         coordinator->dispatcher.processor_seconds, progress.tasks_done);
    if (mc_progress_bar_is_due(&coordinator->bar))
        mc_progress_bar_show(&coordinator->bar, share_done(coordinator, progress),
                             count_done(coordinator, progress).text);
    return active;
}

/* The missing work items may belong to other shards. If not, a task ended without completing its
 * item, and has said why. */
static void recount(mc_coordinator *coordinator, mc_progress *progress)
{
    mc_remaining_work *remaining =
        mc_remaining_work_new(coordinator->results, coordinator->settings->shard);
    progress->items_left = remaining->items_left;
    mc_remaining_work_free(remaining);
    if (progress->items_left > 0)
        end_early(coordinator,
                  g_error_new_literal(
                      mc_error_quark(), MC_FAILED,
                      mc_scheduler_left_out(coordinator->scheduler) > 0
                          ? "a method was left out too soon; the same command goes on with it"
                          : "some stored fits could not be made again for new tests or "
                            "predictions; the same command tries once more"));
}

/* Whether the run had most of its time, and still finished nothing. Another such run would not
 * either. */
static bool has_stalled(const mc_coordinator *coordinator, double seconds)
{
    const mc_run_settings *settings = coordinator->settings;
    double allowed = settings->deadline.stop_at - settings->started;
    return coordinator->ending->code == MC_STOPPED && allowed > 0 && seconds > allowed / 2 &&
           coordinator->results->journaled == coordinator->journaled_before;
}

static void explain_stall(const mc_coordinator *coordinator, double seconds, GError **error)
{
    double needed = coordinator->dispatcher.step_seconds;
    mc_error_append(
        error, ". No fit or trial finished in this time, so the same limit will get no further; ");
    double starting = coordinator->ready_at - coordinator->settings->started;
    if (starting > seconds / 2)
        mc_error_append(error,
                        "checking the study and storing its results so far took %s, so allow "
                        "several times that",
                        mc_text_from_seconds(starting).text);
    else if (needed > 0)
        mc_error_append(error, "one takes about %s, so allow at least %s",
                        mc_text_from_seconds(needed).text,
                        mc_text_from_seconds(fmax(1.25 * needed, seconds) + 0.5 * seconds).text);
    else
        mc_error_append(error, "one takes more than %s, so allow several times that",
                        mc_text_from_seconds(seconds).text);
    if (coordinator->settings->require_progress)
        (*error)->code = MC_STALLED;
}

static mc_summaries *finish(mc_coordinator *coordinator, GError **error)
{
    coordinator->world->abandoned = coordinator->dispatcher.silent > 0;
    mc_sink_stop(coordinator->sink);
    mc_sink_drain(coordinator->sink, coordinator->results, coordinator->scheduler);
    mc_progress_bar_hide(&coordinator->bar);
    mc_progress progress = mc_scheduler_fresh_progress(coordinator->scheduler);
    double seconds = mc_clock_wall() - coordinator->settings->started;
    mc_provenance_update(coordinator->results, seconds, coordinator->dispatcher.processor_seconds,
                         progress.tasks_done);

    GError *unsaved = NULL;
    g_autoptr(mc_summaries) summaries = mc_store_finish(coordinator->store, &unsaved);
    const char *output = coordinator->settings->output;
    bool has_failed = summaries && summaries->failing_method &&
                      (progress.items_left == 0 || is_pointless(coordinator));
    if (summaries && !has_failed && progress.items_left == 0 &&
        !mc_summaries_are_complete(summaries))
        recount(coordinator, &progress);
    coordinator->results->give_up_at = INFINITY;
    if (has_failed || (summaries && progress.items_left == 0)) {
        if (!has_failed && coordinator->ending && coordinator->ending->code == MC_FAILED)
            mc_note("warning: %s. All the work was done nonetheless", coordinator->ending->message);
        mc_note("wrote %s after %s", output,
                mc_text_from_seconds(mc_clock_wall() - coordinator->settings->started).text);
        return g_steal_pointer(&summaries);
    }
    if (unsaved && unsaved->code == MC_STOPPED)
        mc_note("%s, and the next launch does so", unsaved->message);
    if (unsaved)
        end_early(coordinator, unsaved);
    const GError *ending = coordinator->ending;
    g_autofree char *where =
        summaries ? g_strconcat("kept in ", output, NULL) : mc_store_rescue(coordinator->store);
    mc_error_set(error, ending->code, "%s%s. %s are done, and %s",
                 ending->code == MC_STOPPED ? "stopped by " : "", ending->message,
                 count_done(coordinator, progress).text, where);
    if (has_stalled(coordinator, seconds))
        explain_stall(coordinator, seconds, error);
    return NULL;
}

static void warn_of_crowding(const mc_world *world, const mc_rank_info *ranks)
{
    for (int rank = 0; world->launched && rank < world->size; rank++) {
        const mc_rank_info *own = &ranks[rank];
        if (own->threads <= own->processors)
            continue;
        mc_note("warning: on rank %d on %s, %d threads share %d processor%s; give mpirun --bind-to "
                "none, or ask Slurm for more CPUs a task",
                rank, own->host, own->threads, own->processors, mc_plural(own->processors));
        return;
    }
}

mc_summaries *mc_coordinate(mc_world *world, mc_results *results, const mc_run_settings *settings,
                            int threads, GError **error)
{
    g_auto(mc_coordinator) coordinator = {world, results, settings};
    g_autoptr(mc_server) server = mc_server_new(world, threads);
    coordinator.ranks = mc_server_introduce(server, results ? error : NULL);
    bool started = results && coordinator.ranks && start(&coordinator, error);
    g_autoptr(GBytes) message =
        started && world->size > 1 ? mc_run_setup_encode(&coordinator.setup) : g_bytes_new(NULL, 0);
    g_bytes_unref(mc_world_broadcast(world, message));
    if (!started && results && (*error)->code == MC_STOPPED) {
        mc_error_append(error, ", so nothing has changed; allow more time");
        (*error)->code = settings->require_progress ? MC_STALLED : MC_STOPPED;
    }
    if (!started)
        return NULL;

    warn_of_crowding(world, coordinator.ranks);
    mc_server_start(server, &coordinator.setup);
    while (coordinator.dispatcher.present > 0) {
        bool active = mc_server_step(server);
        active |= step(&coordinator);
        mc_world_pause(world, active);
    }
    return finish(&coordinator, error);
}
