#include "coordinator/run/provenance.h"

#include "common/mpi/world.h"
#include "coordinator/store/snapshot.h"

#include <gmp.h>
#include <gnu/libc-version.h>
#include <gsl/gsl_version.h>
#include <jansson.h>
#include <string.h>

/* The different values of one text field, joined. */
static char *distinct(const mc_rank_info *ranks, int count, size_t field)
{
    g_autoptr(mc_names) values = mc_names_new();
    for (int rank = 0; rank < count; rank++)
        mc_names_add(values, (const char *)&ranks[rank] + field);
    return g_strjoinv(" ", (char **)mc_names_list(values));
}

void mc_provenance_check_libm(const mc_results *results)
{
    const char *first = NULL;
    for (int i = 0; i < mc_rows_count(results->runs, MC_RUNS); i++) {
        const mc_run_row *run = mc_rows_at(results->runs, MC_RUNS, i);
        first = first ? first : run->libm;
        if (strchr(run->libm, ' ') || strcmp(run->libm, first) != 0) {
            mc_note("warning: the hosts' maths libraries round differently (see /provenance/runs). "
                    "The results are valid, but another run may not repeat them to the bit");
            return;
        }
    }
}

bool mc_provenance_record(mc_results *results, const mc_rank_info *ranks, int count, mc_shard shard,
                          GError **error)
{
    int threads = 0;
    for (int rank = 0; rank < count; rank++) {
        if (strcmp(ranks[rank].version, MC_VERSION) != 0)
            return mc_fail(error,
                           "rank %d on %s runs netcarlo %s, and rank 0 runs %s; install one "
                           "version everywhere",
                           rank, ranks[rank].host, ranks[rank].version, MC_VERSION);
        threads += ranks[rank].threads;
    }
    g_autoptr(GDateTime) now = g_date_time_new_now_utc();
    g_autofree char *started = g_date_time_format(now, "%Y-%m-%dT%H:%M:%SZ");
    g_autofree char *hosts = distinct(ranks, count, offsetof(mc_rank_info, host));
    g_autofree char *kernels = distinct(ranks, count, offsetof(mc_rank_info, kernel));
    g_autofree char *libm = distinct(ranks, count, offsetof(mc_rank_info, libm));
    g_autofree char *shard_text = g_strdup_printf("%d/%d", shard.index, shard.count);
    g_autofree char *libraries =
        g_strdup_printf("%s, %s, %s, GSL %s, GMP %s, Jansson %s, glibc %s, compiler %s",
                        mc_world_library(), mc_link_library(), mc_snapshot_library(), gsl_version,
                        gmp_version, jansson_version_str(), gnu_get_libc_version(), __VERSION__);
    mc_rows_add(results->runs, MC_RUNS,
                &(mc_run_row){.started = started,
                              .version = MC_VERSION,
                              .hosts = hosts,
                              .kernels = kernels,
                              .libraries = libraries,
                              .libm = libm,
                              .shard = shard_text,
                              .accepted_edits = "",
                              .ranks = count,
                              .threads = threads});
    mc_provenance_check_libm(results);
    return true;
}

void mc_provenance_note_edits(mc_results *results, const GArray *edits)
{
    mc_run_row *run = mc_rows_at(results->runs, MC_RUNS, mc_rows_count(results->runs, MC_RUNS) - 1);
    g_autofree char *described = mc_edits_describe(edits);
    run->accepted_edits = g_string_chunk_insert(results->runs->text, described);
}

void mc_provenance_update(mc_results *results, double seconds, double processor_seconds,
                          gint64 tasks)
{
    mc_run_row *run = mc_rows_at(results->runs, MC_RUNS, mc_rows_count(results->runs, MC_RUNS) - 1);
    run->seconds = seconds;
    run->cpu_seconds = processor_seconds;
    run->tasks = (double)tasks;
}
