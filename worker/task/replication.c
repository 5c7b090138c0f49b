/* The tasks of a replication: a trial or a part on its own, and the final task that completes it.
 */
#include "common/statistics/diebold_mariano.h"
#include "worker/measures/measure.h"
#include "worker/task/method_rows.h"
#include "worker/task/predictions.h"
#include "worker/task/task.h"

#include <math.h>
#include <string.h>

/* What the tests need of a method's fit. */
typedef struct {
    bool known;        /* false if the fit was not needed, or could not be repeated */
    double *predicted; /* NULL if it has no loss */
    bool is_stored;    /* whether the rows have those predictions */
} outcome;

static void emit(mc_running_task *running, mc_table table, const void *row)
{
    mc_row_encode(running->output, table, row);
}

/* Rows of one replication must all rest on one sample. If they would not, this ends the run. */
static bool sample_is_unchanged(mc_running_task *running)
{
    mc_workspace *workspace = running->workspace;
    mc_work_item item = running->task->item;
    const char *hash = mc_workspace_sample(workspace, item)->hash;
    if (!hash || mc_rows_count(workspace->rows, MC_SAMPLES) == 0)
        return true;
    const mc_sample_row *stored = mc_rows_at(workspace->rows, MC_SAMPLES, 0);
    if (strcmp(hash, stored->sha256) == 0)
        return true;
    g_autofree char *reason = g_strdup_printf(
        "the command of %s now gives other data for replication %d than the stored rows had; it "
        "must draw from its `seed` alone. Undo what changed it, or start again with --overwrite",
        workspace->study->scenario[item.index].label, item.replication);
    if (workspace->context.end_run)
        workspace->context.end_run(reason, workspace->context.end_run_data);
    running->report.is_partial = true;
    return false;
}

static void emit_sample(mc_running_task *running)
{
    const mc_workspace *workspace = running->workspace;
    if (workspace->sample->hash && running->output->len > 0 &&
        mc_rows_count(workspace->rows, MC_SAMPLES) == 0)
        emit(running, MC_SAMPLES, &(mc_sample_row){workspace->sample->hash});
}

void mc_task_trial(mc_running_task *running)
{
    if (!sample_is_unchanged(running))
        return;
    mc_workspace *workspace = running->workspace;
    const mc_task *task = running->task;
    mc_method_data data = mc_workspace_data(workspace, task->item, task->method);
    const mc_candidate_set *set = mc_workspace_candidates(workspace, task->item, task->method);
    mc_workspace_start_step(workspace, set->spec->folds);
    mc_trial_row trial = mc_selection_try(set, data.problem ? NULL : &data.train, task->round,
                                          task->candidate, &workspace->context);
    running->report.is_partial = mc_is_cancelled(&workspace->context);
    if (!running->report.is_partial)
        emit(running, MC_TRIALS, &trial);
    emit_sample(running);
}

void mc_task_part(mc_running_task *running)
{
    if (!sample_is_unchanged(running))
        return;
    mc_estimates_fit_part(running);
    running->report.is_partial = mc_is_cancelled(&running->workspace->context);
    emit_sample(running);
}

static mc_selection_state select_winner(mc_running_task *running, const mc_candidate_set *set,
                                        const mc_method_data *data)
{
    mc_context *context = &running->workspace->context;
    if (set->spec->folds == 0) /* Reading the clock would be a good part of a quick fit. */
        return mc_selection_finish(set, NULL, NULL, NULL, context);
    g_autoptr(GArray) made = g_array_new(FALSE, FALSE, sizeof(mc_trial_row));
    double start = mc_context_clock(context);
    mc_selection_state state = mc_selection_finish(set, data->problem ? NULL : &data->train,
                                                   running->workspace->rows, made, context);
    running->report.piece_seconds += made->len ? mc_context_clock(context) - start : 0;
    running->report.pieces += made->len;
    for (guint i = 0; i < made->len; i++)
        emit(running, MC_TRIALS, &g_array_index(made, mc_trial_row, i));
    return state;
}

static mc_fit fit_winner(mc_workspace *workspace, const mc_candidate_set *set,
                         const mc_candidate *winner, const mc_method_data *data)
{
    mc_workspace_start_step(workspace, 1);
    if (!data->problem)
        return mc_fit_and_predict(&winner->learner, data->train, data->test, MC_FINAL_FIT,
                                  mc_candidate_final_key(set, winner), &workspace->context);
    mc_fit fit = {.predictor = mc_predictor_new()};
    mc_predictor_give_up(fit.predictor, MC_FIT_FAILED, "%s", data->problem);
    return fit;
}

static double measure(const mc_measure *type, const mc_measured_fit *fit)
{
    return mc_status_has_loss(fit->predictor->status) ? type->compute(fit) : NAN;
}

static void emit_fit(mc_running_task *running, const char *method,
                     const mc_selection_state *selection, const mc_fit *fit,
                     const mc_measured_fit *measured)
{
    const mc_predictor *predictor = fit->predictor;
    const mc_candidate *winner = selection->winner;
    g_autofree char *settings =
        predictor->chosen ? mc_variant_settings(winner->variant, predictor->chosen) : NULL;
    emit(running, MC_FITS,
         &(mc_fit_row){.method = method,
                       .status = predictor->status,
                       .message = predictor->message,
                       .widths = winner->widths,
                       .settings = settings ? settings : winner->settings,
                       .loss = {[MC_LOSS_SQUARED] = measure(&mc_measure_mse, measured),
                                [MC_LOSS_ABSOLUTE] = measure(&mc_measure_mae, measured),
                                [MC_LOSS_RISK] = measure(&mc_measure_risk, measured)},
                       .train_mse = measure(&mc_measure_train_mse, measured),
                       .cv_mse = selection->cv_mse,
                       .cv_mae = selection->cv_mae,
                       .cv_loss = selection->cv_loss,
                       .parameters = predictor->parameters,
                       .dead_units = predictor->dead_units,
                       .flops = selection->flops + mc_fit_flops(fit)});
}

/* Emits the measures and the predictions that the study asks for and the stored rows lack. Returns
 * whether it keeps this replication's predictions. */
static bool emit_details(mc_running_task *running, const mc_method *method,
                         const mc_measured_fit *fit)
{
    const mc_workspace *workspace = running->workspace;
    for (const char **name = method->measures; *name; name++)
        if (!mc_rows_have_measure(workspace->rows, method->name, *name))
            emit(running, MC_MEASURES,
                 &(mc_measure_row){method->name, *name, mc_measure_find(*name)->compute(fit)});
    bool wanted = running->task->item.replication <= workspace->study->predictions;
    if (wanted && !mc_rows_of(workspace->rows, MC_PREDICTIONS, method->name, NULL))
        mc_predictions_encode(running->output, MC_PREDICTIONS, method->name, workspace->sample,
                              fit->predicted, fit->low);
    return wanted;
}

static mc_measured_fit measured_fit(const mc_fit *fit, const mc_method_data *data,
                                    const mc_sample *sample)
{
    size_t test = (size_t)sample->test;
    bool has_intervals = fit->predicted && fit->predictor->interval;
    return (mc_measured_fit){.train = data->train,
                             .test = data->test,
                             .fitted = {fit->fitted, (size_t)sample->train, data->scored_by},
                             .predicted = {fit->predicted, test, data->scored_by},
                             .low = has_intervals ? fit->predicted + test : NULL,
                             .high = has_intervals ? fit->predicted + 2 * test : NULL,
                             .true_mean = sample->mean + sample->train,
                             .predictor = fit->predictor};
}

/* A stored fit is made again only for the rows that rest on it, and its status stands. If an
 * external command fails this time, the outcome is unknown, and the replication stays incomplete.
 */
static outcome fit_method(mc_running_task *running, int m)
{
    mc_workspace *workspace = running->workspace;
    mc_work_item item = running->task->item;
    const mc_scenario *scenario = &workspace->study->scenario[item.index];
    const mc_method *method = scenario->method[m];
    const mc_candidate_set *set = mc_workspace_candidates(workspace, item, m);
    mc_method_data data = mc_workspace_data(workspace, item, m);
    mc_selection_state selection = select_winner(running, set, &data);
    const mc_fit_row *stored = mc_rows_of(workspace->rows, MC_FITS, method->name, NULL);
    if (!selection.winner || (stored && !mc_status_has_loss(stored->status)))
        return (outcome){.known = selection.winner};
    double *kept = stored && !mc_item_lacks_details(workspace->study, item, workspace->rows, method)
                       ? mc_predictions_recall(workspace->rows, method->name, workspace->sample,
                                               data.scored_by)
                       : NULL;
    if (kept)
        return (outcome){true, kept, .is_stored = true};

    g_auto(mc_fit) fit = fit_winner(workspace, set, selection.winner, &data);
    if (mc_is_cancelled(&workspace->context))
        return (outcome){0};
    mc_measured_fit measured = measured_fit(&fit, &data, workspace->sample);
    if (!stored)
        emit_fit(running, method->name, &selection, &fit, &measured);
    if (fit.predicted && mc_status_has_loss(fit.predictor->status)) {
        if (!stored)
            mc_task_emit_own_measures(running, method->name, method->measures,
                                      fit.predictor->measures);
        bool is_stored = emit_details(running, method, &measured);
        return (outcome){true, g_steal_pointer(&fit.predicted), is_stored};
    }
    if (stored)
        mc_warn(&workspace->context.log, "%s could not repeat its fit of replication %d in %s: %s",
                method->name, item.replication, scenario->label, fit.predictor->message);
    return (outcome){.known = !stored};
}

static mc_predictions predictions_of(outcome fit, const mc_sample *sample, mc_objective objective)
{
    return (mc_predictions){fit.predicted, (size_t)sample->test,
                            mc_sample_objective(sample, objective)};
}

static double mean_loss(mc_loss loss, mc_predictions predictions, const mc_paired_predictions *pair)
{
    return predictions.value ? mc_mean_loss(loss, predictions, pair->actual, pair->rows) : NAN;
}

static void emit_test(mc_running_task *running, const mc_comparison *comparison,
                      const mc_sample *sample, const outcome *outcomes)
{
    outcome method = outcomes[comparison->method], baseline = outcomes[comparison->baseline];
    if (!method.known || !baseline.known)
        return;
    int lags = comparison->lags == MC_LAGS_AUTO ? mc_newey_west_lags(sample->test)
                                                : MIN(comparison->lags, sample->test - 1);
    mc_paired_predictions pair = {
        (comparison->loss == MC_LOSS_RISK ? sample->mean : sample->y) + sample->train,
        predictions_of(method, sample, comparison->objective),
        predictions_of(baseline, sample, comparison->objective), sample->test};
    mc_test_result test =
        method.predicted && baseline.predicted
            ? mc_test_predictions(pair, comparison->loss, lags, comparison->small_sample)
            : (mc_test_result){NAN, NAN, NAN};
    const char *const *names = mc_names_list(running->workspace->study->methods);
    emit(running, MC_TESTS,
         &(mc_test_row){.comparison = comparison->name,
                        .method = names[comparison->method],
                        .baseline = names[comparison->baseline],
                        .loss = comparison->loss,
                        .lags = lags,
                        .difference = test.difference,
                        .statistic = test.statistic,
                        .p_value = test.p_value,
                        .method_loss = mean_loss(comparison->loss, pair.by_method, &pair),
                        .baseline_loss = mean_loss(comparison->loss, pair.by_baseline, &pair)});
}

/* The tests that are still to come need these, and making them again may take longer than a run
 * has. */
static void keep_predictions(mc_running_task *running, const outcome *outcomes)
{
    const mc_study *study = running->workspace->study;
    const mc_scenario *scenario = &study->scenario[running->task->item.index];
    const mc_sample *sample = running->workspace->sample;
    if (!mc_scenario_fits_a_record(study, scenario, true))
        return;
    for (int m = 0; m < mc_names_count(study->methods); m++)
        if (outcomes[m].predicted && !outcomes[m].is_stored)
            mc_predictions_encode(
                running->output, MC_KEPT_PREDICTIONS, scenario->method[m]->name, sample,
                predictions_of(outcomes[m], sample, scenario->method[m]->scored_by), NULL);
}

void mc_task_final(mc_running_task *running)
{
    if (!sample_is_unchanged(running))
        return;
    mc_workspace *workspace = running->workspace;
    const mc_study *study = workspace->study;
    mc_work_item item = running->task->item;
    const mc_sample *sample = mc_workspace_sample(workspace, item);
    int methods = mc_names_count(study->methods);
    g_autofree outcome *outcomes = g_new0(outcome, methods);
    for (int m = 0; m < methods && !running->report.is_partial; m++) {
        if (mc_item_needs_estimates(study, item, workspace->rows, m))
            mc_estimates_make(running, m);
        if (!mc_item_needs_fit(study, item, workspace->rows, m))
            continue;
        outcomes[m] = fit_method(running, m);
        running->report.is_partial = !outcomes[m].known && mc_is_cancelled(&workspace->context);
    }
    for (int c = 0; c < mc_names_count(study->comparisons); c++) {
        const mc_comparison *comparison = study->scenario[item.index].comparison[c];
        if (comparison && !mc_rows_of(workspace->rows, MC_TESTS, comparison->name, NULL))
            emit_test(running, comparison, sample, outcomes);
    }
    if (running->report.is_partial)
        keep_predictions(running, outcomes);
    emit_sample(running);
    for (int m = 0; m < methods; m++)
        g_free(outcomes[m].predicted);
}
