#include "coordinator/run/rank.h"

#include "common/base/limits.h"
#include "common/base/machine.h"
#include "common/base/text.h"
#include "coordinator/run/provenance.h"
#include "worker/serve/server.h"
#include "worker/task/catalogue.h"

/* In a larger world, the lost core matters less than prompt answers. */
enum { MOST_RANKS_FOR_RANK_0_TO_COMPUTE = 32 };

static int count_threads(const mc_world *world, int asked)
{
    gint64 granted = 0;
    const char *slurm = g_getenv("SLURM_CPUS_PER_TASK");
    if (mc_world_rank(world) == 0 && mc_world_size(world) > MOST_RANKS_FOR_RANK_0_TO_COMPUTE)
        return 0;
    if (asked > 0)
        return asked;
    if (slurm && g_ascii_string_to_signed(slurm, 10, 1, MC_MAX_THREADS, &granted, NULL))
        return (int)granted;
    return mc_world_launched(world) ? 1 : mc_machine_processors();
}

static void warn_of_pinning(const mc_world *world, int threads)
{
    if (mc_world_launched(world) && mc_world_rank(world) == 0 && threads > mc_machine_processors())
        mc_note("warning: %d threads share %d processor%s; give mpirun --bind-to none", threads,
                mc_machine_processors(), mc_plural(mc_machine_processors()));
}

/* What a rank brings to the run. */
typedef struct {
    const mc_kernel *kernel;
    mc_link_keys keys;
    int threads;
    GError *trouble;
} equipment;

static mc_tables *coordinate(mc_world *world, mc_results *results, const mc_run_settings *settings,
                             const mc_introduction *ranks, const equipment *own, GError **error)
{
    g_autoptr(mc_coordinator) coordinator = NULL;
    if (results && own->trouble)
        g_propagate_error(error, g_error_copy(own->trouble));
    else if (results)
        coordinator = mc_coordinator_new(world, results, settings, ranks, error);
    const mc_briefing *briefing = coordinator ? mc_coordinator_briefing(coordinator) : NULL;
    g_autoptr(GBytes) message =
        briefing && mc_world_size(world) > 1 ? mc_briefing_encode(briefing) : g_bytes_new(NULL, 0);
    g_bytes_unref(mc_world_broadcast(world, message));
    if (!coordinator)
        return NULL;

    warn_of_pinning(world, own->threads);
    g_autoptr(mc_server) server =
        mc_server_new(world, briefing, &own->keys, own->kernel, own->threads, NULL);
    while (!mc_coordinator_is_done(coordinator)) {
        bool active = mc_server_step(server);
        active |= mc_coordinator_step(coordinator);
        mc_world_pause(world, active);
    }
    return mc_coordinator_finish(coordinator, error);
}

static void work(mc_world *world, equipment *own)
{
    g_autoptr(GBytes) message = mc_world_broadcast(world, NULL);
    if (g_bytes_get_size(message) == 0)
        return;
    g_auto(mc_briefing) briefing = {0};
    if (!own->trouble)
        mc_briefing_decode(&mc_worker_catalogue, message, &briefing, &own->trouble);
    g_autoptr(mc_server) server =
        mc_server_new(world, &briefing, &own->keys, own->kernel, own->threads, own->trouble);
    while (!mc_server_is_done(server))
        mc_world_pause(world, mc_server_step(server));
}

mc_tables *mc_rank_run(mc_world *world, mc_results *results, const mc_run_settings *settings,
                       int threads, GError **error)
{
    equipment own = {.threads = count_threads(world, threads)};
    own.kernel = mc_kernel_choose(&own.trouble);
    if (own.kernel)
        mc_link_keys_make(&own.keys, &own.trouble);
    mc_introduction introduction = mc_provenance_introduce(own.kernel ? own.kernel->name : NULL,
                                                           &own.keys.public, own.threads);
    g_autofree mc_introduction *ranks = mc_world_gather(world, &introduction, sizeof introduction);
    mc_tables *tables = NULL;
    if (ranks)
        tables = coordinate(world, results, settings, ranks, &own, error);
    else
        work(world, &own);
    g_clear_error(&own.trouble);
    return tables;
}
