/* The tasks of a replication: a trial on its own, and the final that completes it. */
#include "worker/selectors/selector.h"
#include "worker/statistics/accuracy.h"
#include "worker/task/task.h"

#include <math.h>

static void emit(mc_job *job, mc_table table, const void *row)
{
    mc_row_encode(job->output, table, row);
}

static bool cancelled(const mc_job *job)
{
    return *job->workspace->tools.cancelled;
}

static void run_trial(mc_job *job, int method, int round, int candidate)
{
    const mc_sample *sample = mc_workspace_sample(job->workspace, job->task->cell);
    const mc_contest *contest = mc_workspace_contest(job->workspace, job->task->cell, method);
    double start = mc_tools_clock(&job->workspace->tools);
    mc_trial_row trial = mc_selection_try(contest, sample, round, candidate);
    job->receipt.trial_seconds += mc_tools_clock(&job->workspace->tools) - start;
    job->receipt.trials++;
    emit(job, MC_TRIALS, &trial);
    mc_rows_add(job->workspace->rows, MC_TRIALS, &trial);
}

void mc_job_trial(mc_job *job)
{
    run_trial(job, job->task->method, job->task->round, job->task->candidate);
}

/* There is no winner if the job was cancelled. */
static mc_standing select_winner(mc_job *job, const mc_contest *contest, int method)
{
    g_autoptr(GArray) missing = g_array_new(FALSE, FALSE, sizeof(int));
    for (;;) {
        mc_standing standing = mc_selection_standing(contest, job->workspace->rows, missing);
        if (standing.winner || cancelled(job))
            return standing;
        for (guint i = 0; i < missing->len && !cancelled(job); i++)
            run_trial(job, method, standing.round, g_array_index(missing, int, i));
        mc_rows_put_in_order(job->workspace->rows, job->workspace->study);
    }
}

static void emit_fit(mc_job *job, const char *method, const mc_standing *standing,
                     const mc_outcome *outcome)
{
    const mc_fit *fit = &outcome->fit;
    g_autofree char *settings =
        *fit->chosen ? mc_variant_settings(standing->winner->variant, fit->chosen) : NULL;
    emit(job, MC_FITS,
         &(mc_fit_row){.method = method,
                       .status = mc_status_names[fit->status],
                       .message = fit->message,
                       .widths = standing->winner->widths,
                       .settings = settings ? settings : standing->winner->settings,
                       .mse = outcome->mse,
                       .mae = outcome->mae,
                       .risk = outcome->risk,
                       .train_mse = outcome->train_mse,
                       .cv_mse = standing->cv_mse,
                       .cv_mae = standing->cv_mae,
                       .parameters = fit->parameters,
                       .dead_units = fit->dead_units,
                       .flops = standing->flops + fit->flops});
}

static void emit_predictions(mc_job *job, const char *method, const mc_sample *sample,
                             const mc_outcome *outcome)
{
    for (int i = 0, row = sample->train; i < sample->test; i++, row++)
        emit(job, MC_PREDICTIONS,
             &(mc_prediction_row){method, sample->number[row], sample->y[row],
                                  outcome->fit.predicted[i]});
}

/* A stored fit is made again only for its predictions, and its status stands. If an external
 * command fails this time, the outcome is left empty, and so the cell incomplete. */
static void fit_method(mc_job *job, int m, const mc_sample *sample, mc_outcome *outcome)
{
    const mc_rows *stored = job->workspace->rows;
    const mc_contest *contest = mc_workspace_contest(job->workspace, job->task->cell, m);
    const char *name = contest->method->name;
    mc_standing standing = select_winner(job, contest, m);
    const mc_fit_row *earlier = mc_rows_of(stored, MC_FITS, name, NULL);
    if (earlier)
        outcome->fit.status = mc_status_from_name(earlier->status);
    if (!standing.winner || !mc_status_has_loss(outcome->fit.status))
        return;
    *outcome = mc_contest_fit(contest, sample, standing.winner);
    bool has_loss = mc_status_has_loss(outcome->fit.status);
    if (!earlier) {
        emit_fit(job, name, &standing, outcome);
    } else if (!has_loss && !cancelled(job)) {
        mc_note("%s could not repeat its fit of replication %d in %s: %s", name,
                job->task->cell.replication, contest->scenario->label, outcome->fit.message);
        mc_outcome_clear(outcome);
        *outcome = (mc_outcome){0};
    }
    if (job->task->cell.replication <= job->workspace->study->predictions && has_loss &&
        !mc_rows_of(stored, MC_PREDICTIONS, name, NULL))
        emit_predictions(job, name, sample, outcome);
}

static bool is_empty(const mc_outcome *outcome)
{
    return outcome->fit.status == MC_OK && !outcome->fit.predicted;
}

static double loss_of(mc_loss loss, const mc_sample *sample, const mc_outcome *outcome, int i)
{
    const double *truth = (loss == MC_LOSS_RISK ? sample->mean : sample->y) + sample->train;
    double error = outcome->fit.predicted[i] - truth[i];
    return loss == MC_LOSS_ABSOLUTE ? fabs(error) : error * error;
}

static void emit_test(mc_job *job, const mc_comparison *comparison, const mc_sample *sample,
                      const mc_outcome *outcomes)
{
    const mc_outcome *method = &outcomes[comparison->method],
                     *baseline = &outcomes[comparison->baseline];
    int lags = comparison->lags == MC_LAGS_AUTO ? mc_accuracy_auto_lags(sample->test)
                                                : MIN(comparison->lags, sample->test - 1);
    if (is_empty(method) || is_empty(baseline))
        return;
    mc_accuracy test = {NAN, NAN, NAN};
    if (mc_status_has_loss(method->fit.status) && mc_status_has_loss(baseline->fit.status)) {
        g_autofree double *gain = g_new(double, sample->test);
        for (int i = 0; i < sample->test; i++)
            gain[i] = loss_of(comparison->loss, sample, baseline, i) -
                      loss_of(comparison->loss, sample, method, i);
        test = mc_accuracy_test(gain, sample->test, lags, comparison->small_sample);
    }
    const char *const *names = mc_names_list(job->workspace->study->methods);
    emit(job, MC_TESTS,
         &(mc_test_row){.comparison = comparison->name,
                        .method = names[comparison->method],
                        .baseline = names[comparison->baseline],
                        .loss = mc_loss_names[comparison->loss],
                        .lags = lags,
                        .difference = test.difference,
                        .statistic = test.statistic,
                        .p_value = test.p_value});
}

void mc_job_final(mc_job *job)
{
    const mc_study *study = job->workspace->study;
    const mc_rows *stored = job->workspace->rows;
    mc_cell cell = job->task->cell;
    const mc_sample *sample = mc_workspace_sample(job->workspace, cell);
    int methods = mc_names_count(study->methods);
    g_autofree mc_outcome *outcomes = g_new0(mc_outcome, methods);
    for (int m = 0; m < methods && !cancelled(job); m++)
        if (mc_cell_needs_fit(study, cell, stored, m))
            fit_method(job, m, sample, &outcomes[m]);
    for (int c = 0; c < mc_names_count(study->comparisons) && !cancelled(job); c++) {
        const mc_comparison *comparison = study->scenario[cell.index].comparison[c];
        if (comparison && !mc_rows_of(stored, MC_TESTS, comparison->name, NULL))
            emit_test(job, comparison, sample, outcomes);
    }
    for (int m = 0; m < methods; m++)
        mc_outcome_clear(&outcomes[m]);
}
