/* A procedure's share of the tasks of a replication. */
#include "common/base/named_value.h"
#include "common/base/text.h"
#include "worker/task/procedure_rows.h"
#include "worker/task/task.h"

#include <math.h>

static const mc_procedure *procedure_of(const mc_running_task *running, int m)
{
    return running->workspace->study->scenario[running->task->item.index].procedure[m];
}

static bool prepare(mc_running_task *running, int m, mc_procedure_rows *rows, GError **error)
{
    return mc_procedure_rows_make(rows, running->workspace, running->task->item, m, error) &&
           mc_procedure_type_of(rows->job.spec)->check(&rows->job, false, error);
}

/* It appends nothing if it fails, or is cancelled. */
static bool fit_part(mc_running_task *running, int m, const mc_estimation *job, int part,
                     GArray *nuisances, GError **error)
{
    guint first = nuisances->len;
    mc_workspace_start_step(running->workspace, 1);
    bool fitted = mc_procedure_type_of(job->spec)->fit_part(job, part, nuisances, error) &&
                  (!mc_is_cancelled(job->context) || mc_fail(error, "the fit was cancelled"));
    g_array_set_size(nuisances, fitted ? nuisances->len : first);
    for (guint i = first; i < nuisances->len; i++) {
        g_array_index(nuisances, mc_nuisance_row, i).method = procedure_of(running, m)->name;
        g_array_index(nuisances, mc_nuisance_row, i).part = part;
    }
    return fitted;
}

static void emit_nuisances(mc_running_task *running, mc_table table, const GArray *nuisances)
{
    for (guint i = 0; i < nuisances->len; i++)
        mc_row_encode(running->output, table, &g_array_index(nuisances, mc_nuisance_row, i));
}

/* A part that fails leaves no rows. The final task then fails in the same way, and says why. */
void mc_estimates_fit_part(mc_running_task *running)
{
    g_auto(mc_procedure_rows) rows = {0};
    g_autoptr(GArray) nuisances = g_array_new(FALSE, FALSE, sizeof(mc_nuisance_row));
    int m = running->task->method;
    if (prepare(running, m, &rows, NULL) &&
        fit_part(running, m, &rows.job, running->task->part, nuisances, NULL))
        emit_nuisances(running, MC_KEPT_NUISANCES, nuisances);
}

static bool fit_missing_parts(mc_running_task *running, int m, const mc_estimation *job,
                              GArray *made, GError **error)
{
    g_autofree bool *is_kept = mc_rows_kept_parts(running->workspace->rows, MC_KEPT_NUISANCES,
                                                  procedure_of(running, m)->name, job->spec->parts);
    for (int part = 1; part <= job->spec->parts; part++) {
        if (is_kept[part])
            continue;
        double start = mc_context_clock(job->context);
        if (!fit_part(running, m, job, part, made, error))
            return false;
        running->report.piece_seconds += mc_context_clock(job->context) - start;
        running->report.pieces++;
    }
    return true;
}

/* Fills the job's nuisances from the stored rows, and from the parts that it must fit itself. A
 * stop keeps those that were finished. */
static bool gather_nuisances(mc_running_task *running, int m, const mc_estimation *job,
                             GError **error)
{
    const mc_workspace *workspace = running->workspace;
    if (job->spec->parts == 0)
        return true;
    bool whole = fit_missing_parts(running, m, job, job->nuisances, error);
    if (!whole && mc_is_cancelled(job->context) &&
        mc_scenario_fits_a_record(workspace->study,
                                  &workspace->study->scenario[running->task->item.index], true))
        emit_nuisances(running, MC_KEPT_NUISANCES, job->nuisances);
    int count = 0;
    const mc_nuisance_row *kept =
        mc_rows_of(workspace->rows, MC_KEPT_NUISANCES, procedure_of(running, m)->name, &count);
    for (int i = 0; i < count; i++)
        if (kept[i].part >= 1 && kept[i].part <= job->spec->parts)
            g_array_append_val(job->nuisances, kept[i]);
    return whole;
}

/* Returns whether any was missing from the stored rows. */
static bool emit_estimates(mc_running_task *running, const mc_procedure *procedure,
                           const mc_estimates *result, const double *truth, const GError *failure)
{
    bool any = false;
    g_autofree char *message =
        mc_text_clip(failure ? failure->message : result->note->str, MC_MAX_MESSAGE_BYTES);
    for (int e = 0; e < procedure->estimands; e++) {
        mc_estimate_row row = {
            procedure->name, procedure->estimand[e].name, failure ? MC_FIT_FAILED : MC_OK, message,
            failure ? (mc_estimate){NAN, NAN, NAN, NAN, NAN, NAN, NAN} : result->estimate[e]};
        row.value.truth = truth[e];
        if (mc_rows_estimate(running->workspace->rows, row.method, row.estimand))
            continue;
        mc_row_encode(running->output, MC_ESTIMATES, &row);
        any = true;
    }
    return any;
}

void mc_estimates_make(mc_running_task *running, int m)
{
    mc_workspace *workspace = running->workspace;
    const mc_procedure *procedure = procedure_of(running, m);
    g_autofree mc_estimate *values = g_new0(mc_estimate, procedure->estimands);
    g_autoptr(GString) note = g_string_new(NULL);
    g_autoptr(GArray) measures = g_array_new(FALSE, FALSE, sizeof(mc_named_value));
    g_autoptr(GArray) nuisances = g_array_new(FALSE, FALSE, sizeof(mc_nuisance_row));
    mc_estimates result = {values, note, measures};
    g_auto(mc_procedure_rows) rows = {0};
    g_autoptr(GError) failure = NULL;
    bool ready = prepare(running, m, &rows, &failure);
    rows.job.nuisances = nuisances;
    if (ready && gather_nuisances(running, m, &rows.job, &failure))
        mc_procedure_type_of(&procedure->spec)->estimate(&rows.job, &result, &failure);
    running->report.is_partial = mc_is_cancelled(&workspace->context);
    if (running->report.is_partial)
        return;
    if (!emit_estimates(running, procedure, &result, rows.truth, failure) && failure)
        mc_warn(&workspace->context.log, "%s could not repeat its estimate of replication %d: %s",
                procedure->name, running->task->item.replication, failure->message);
    if (!failure && !mc_rows_of(workspace->rows, MC_ESTIMATES, procedure->name, NULL))
        mc_task_emit_own_measures(running, procedure->name, (const char *[]){NULL}, measures);
    if (!failure && running->task->item.replication <= workspace->study->predictions)
        emit_nuisances(running, MC_NUISANCES, nuisances);
}
