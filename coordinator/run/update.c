#include "coordinator/run/update.h"

#include "common/base/text.h"
#include "coordinator/run/edit_check.h"
#include "coordinator/schedule/cost_estimate.h"

static double seconds_of_stored_runs(const mc_results *results)
{
    double seconds = 0;
    for (int i = 0; i < mc_rows_count(results->runs, MC_RUNS); i++)
        seconds += ((const mc_run_row *)mc_rows_at(results->runs, MC_RUNS, i))->cpu_seconds;
    return seconds;
}

/* A refusal must not start the user's programs, so only a study without any gets a pilot. */
static char *describe_cost(const mc_results *results, const mc_stale_rows *stale,
                           const mc_kernel *kernel)
{
    if (results->study->has_commands)
        return g_strdup_printf("some of the %.2g core-hours that the stored runs took; `plan` "
                               "times the study's commands for a closer figure",
                               seconds_of_stored_runs(results) / 3600);
    g_autoptr(mc_summaries) summaries = mc_summaries_new(results);
    double seconds = mc_cost_of_missing(summaries, mc_stale_rows_last_replication(stale), kernel);
    return g_strdup_printf("what it needs in about %.2g core-hours (%s)", seconds / 3600,
                           mc_text_from_seconds(seconds).text);
}

bool mc_update_check(const mc_results *results, mc_permissions may, mc_merge_options found,
                     const char *path, GError **error)
{
    const mc_stale_rows *stale = found.stale;
    gint64 rows = mc_stale_rows_count(stale);
    bool has_edits = found.edits->len > 0;
    if (rows == 0 || may.update)
        return !has_edits || !may.accept_edits || mc_edits_check(results, found.edits, error);
    const mc_kernel *kernel = mc_kernel_choose(error);
    if (!kernel)
        return false;
    g_autofree char *list = mc_stale_rows_list(stale);
    g_autofree char *cost = describe_cost(results, stale, kernel);
    return mc_refuse(
        error,
        "this study would alter or discard the results in %s:%s\nWith --update it "
        "drops %" G_GINT64_FORMAT " row%s, and redoes %s. Or undo the change, choose "
        "another file with -o, or start afresh with --overwrite%s",
        path, list, rows, mc_plural(rows), cost,
        has_edits && !may.accept_edits
            ? ". If an edit of your code changes no result, --accept-edits keeps its rows"
            : "");
}
