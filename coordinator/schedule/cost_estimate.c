#include "coordinator/schedule/cost_estimate.h"

#include "coordinator/schedule/gaps.h"
#include "coordinator/store/snapshot.h"
#include "worker/planning/pilot.h"

#include <math.h>

enum { MOST_ITEMS = 211, PIECES_IN_ALL = 400, FEW_PIECES = 3, BYTES_OF_AN_EMPTY_FILE = 20000 };

/* What messages, the journal and the snapshots add to a work item; see docs/performance.md. */
static const double handling_seconds = 1e-6;

/* Pilots evenly spaced items of one kind, and returns how many items each stands for. */
static double pilot_items(mc_results *scratch, const mc_kernel *kernel, int replication, int count,
                          double *seconds)
{
    g_autoptr(mc_workspace) workspace = mc_workspace_new(scratch->study, kernel, NULL);
    workspace->context.log = mc_standard_log;
    int sampled = MIN(count, MOST_ITEMS);
    for (int i = 0; i < count; i++)
        seconds[i] = NAN;
    for (int i = 0; i < sampled; i++) {
        mc_work_item item = {(int)((gint64)i * count / sampled), replication};
        int pieces = replication == MC_SEARCH_ITEM ? FEW_PIECES : MAX(2, PIECES_IN_ALL / sampled);
        mc_rows_clear(workspace->rows);
        seconds[item.index] = handling_seconds + mc_pilot_item(workspace, item, pieces);
        mc_record record = mc_record_of(item, workspace->output);
        mc_results_add(scratch, &record);
        workspace->context.log = (mc_log){0}; /* The others would mostly repeat its warnings. */
    }
    return sampled ? (double)count / sampled : 0;
}

static double sum_known(const double *values, int count)
{
    double sum = 0;
    for (int i = 0; i < count; i++)
        sum += isnan(values[i]) ? 0 : values[i];
    return sum;
}

mc_cost_estimate mc_cost_estimate_make(mc_results *scratch, const mc_kernel *kernel)
{
    const mc_study *study = scratch->study;
    mc_cost_estimate estimate = {.bytes = BYTES_OF_AN_EMPTY_FILE,
                                 .seconds_a_replication = g_new0(double, study->scenarios)};
    g_autofree double *seconds_a_search = g_new0(double, study->searches);
    double searches =
        pilot_items(scratch, kernel, MC_SEARCH_ITEM, study->searches, seconds_a_search);
    double scenarios =
        pilot_items(scratch, kernel, 1, study->scenarios, estimate.seconds_a_replication);
    estimate.seconds = searches * sum_known(seconds_a_search, study->searches) +
                       scenarios * study->replications *
                           sum_known(estimate.seconds_a_replication, study->scenarios);

    g_autoptr(mc_summaries) summaries = mc_summaries_new(scratch);
    double bytes[MC_TABLES];
    mc_snapshot_measure(summaries, bytes);
    for (int t = 0; t < MC_TABLES; t++) {
        mc_scope scope = mc_schemas[t].scope;
        int replications = mc_schemas[t].follows_predictions
                               ? MIN(study->predictions, study->replications)
                               : study->replications;
        double copies = scope == MC_PER_REPLICATION ? scenarios * replications
                        : scope == MC_PER_SEARCH    ? searches
                                                    : 1;
        estimate.bytes += copies * bytes[t];
    }
    return estimate;
}

/* The items of one scenario that lack about the same. The first stands for them all. */
typedef struct {
    int first, count;
} alike;

double mc_cost_of_missing(const mc_summaries *summaries, int last_replication,
                          const mc_kernel *kernel)
{
    enum { EMPTY, BEGUN, KINDS };
    const mc_results *results = summaries->results;
    const mc_study *study = results->study;
    g_autoptr(mc_workspace) workspace = mc_workspace_new(study, kernel, NULL);
    int pilots = 0;
    double seconds = 0, piloted = 0, missing = 0;
    for (int s = 0; s < study->scenarios; s++) {
        int last = MIN(last_replication, summaries->scenario[s].wanted);
        g_autoptr(GArray) gaps = mc_find_gaps(results, (mc_shard){1, 1}, s, last);
        alike items[KINDS] = {0};
        for (int i = (int)gaps->len - 1; i >= 0; i--) {
            mc_gap gap = g_array_index(gaps, mc_gap, i);
            alike *kind = &items[gap.is_begun ? BEGUN : EMPTY];
            *kind = (alike){gap.block.first.replication, kind->count + gap.block.count};
        }
        for (const alike *kind = items; kind < items + KINDS; kind++) {
            missing += kind->count;
            if (kind->count == 0 || pilots++ >= MOST_ITEMS)
                continue;
            mc_work_item item = {s, kind->first};
            mc_results_read(results, item, workspace->rows);
            seconds +=
                kind->count * (handling_seconds + mc_pilot_item(workspace, item, FEW_PIECES));
            piloted += kind->count;
        }
    }
    return piloted > 0 ? seconds * missing / piloted : 0;
}
