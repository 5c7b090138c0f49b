#include "worker/selectors/contest.h"

#include <math.h>
#include <stdlib.h>

mc_contest *mc_contest_new(const mc_study *study, int scenario, int replication, int method,
                           const mc_tools *tools, GPtrArray *warnings, GError **error)
{
    const mc_method *entered = study->scenario[scenario].method[method];
    const mc_estimator *estimator = mc_estimator_of(entered);
    mc_key key = mc_key_with_text(mc_replication_key(study, scenario, replication), "method");
    g_autoptr(mc_contest) contest = g_new(mc_contest, 1);
    *contest = (mc_contest){.method = entered,
                            .tools = tools,
                            .key = mc_key_with_text(key, entered->name),
                            .candidates = mc_candidates_new(),
                            .scenario = &study->scenario[scenario]};
    mc_proposal proposal = {.inputs = entered->inputs,
                            .scenario = &study->scenario[scenario],
                            .key = mc_key_with_text(contest->key, "candidates"),
                            .tools = tools,
                            .candidates = contest->candidates,
                            .warnings = warnings};
    for (int v = 0; v < entered->variants; v++) {
        proposal.variant = &entered->variant[v];
        if (!mc_estimator_propose(estimator, &proposal, error))
            return NULL;
    }
    return g_steal_pointer(&contest);
}

void mc_contest_free(mc_contest *contest)
{
    if (!contest)
        return;
    g_array_unref(contest->candidates);
    g_free(contest);
}

static int by_number(const void *number, const void *candidate)
{
    int wanted = *(const int *)number, found = ((const mc_candidate *)candidate)->number;
    return (wanted > found) - (wanted < found);
}

const mc_candidate *mc_contest_candidate(const mc_contest *contest, int number)
{
    return bsearch(&number, contest->candidates->data, contest->candidates->len,
                   sizeof(mc_candidate), by_number);
}

void mc_outcome_clear(mc_outcome *outcome)
{
    mc_fit_clear(&outcome->fit);
}

/* Of a sample's first `rows`, some are held out. */
typedef struct {
    int rows;
    mc_fold held;
    int round, fold; /* 0 for the final fit */
    double epoch_share;
} heat;

/* A candidate is known by what it is, not by its place in a list that may grow. */
static mc_key fit_key(const mc_contest *contest, const mc_candidate *candidate, heat run)
{
    mc_key key = mc_key_with_text(contest->key, "fit");
    key = mc_key_with_text(mc_key_with_text(key, candidate->variant->facts), candidate->widths);
    return mc_key_with_number(mc_key_with_number(key, (uint64_t)run.round), (uint64_t)run.fold);
}

mc_division mc_contest_divide(const mc_contest *contest, const mc_sample *sample, int rows,
                              mc_fold held)
{
    return mc_data_divide((mc_data){rows, sample->inputs, sample->x, sample->y}, held,
                          contest->method->column, contest->method->inputs);
}

static mc_outcome fit_and_score(const mc_contest *contest, const mc_sample *sample,
                                const mc_candidate *candidate, heat run)
{
    g_auto(mc_division) rows = mc_contest_divide(contest, sample, run.rows, run.held);
    mc_fit_request request = {.candidate = candidate,
                              .train = rows.train,
                              .test = rows.test,
                              .key = fit_key(contest, candidate, run),
                              .tools = contest->tools,
                              .is_trial = run.fold > 0,
                              .epoch_share = run.epoch_share,
                              .scenario = contest->scenario,
                              .column = contest->method->column};
    mc_outcome outcome = {.mse = NAN, .mae = NAN, .risk = NAN, .train_mse = NAN};
    if (sample->problem) {
        outcome.fit = mc_fit_start(&request);
        mc_fit_give_up(&outcome.fit, MC_FIT_FAILED, "%s", sample->problem);
        return outcome;
    }
    outcome.fit = mc_estimator_fit(mc_estimator_of(contest->method), &request);
    g_clear_pointer(&outcome.fit.model, mc_model_free);
    if (mc_status_has_loss(outcome.fit.status)) {
        const double *predicted = outcome.fit.predicted, *observed = sample->y + run.held.first;
        outcome.mse = mc_mean_squared_error(predicted, observed, rows.test.rows);
        outcome.mae = mc_mean_absolute_error(predicted, observed, rows.test.rows);
        outcome.risk =
            mc_mean_squared_error(predicted, sample->mean + run.held.first, rows.test.rows);
        if (!outcome.fit.skipped_training_rows)
            outcome.train_mse = mc_mean_squared_error(outcome.fit.fitted, rows.y, rows.train.rows);
    }
    return outcome;
}

mc_outcome mc_contest_fit(const mc_contest *contest, const mc_sample *sample,
                          const mc_candidate *candidate)
{
    int rows = sample->train + sample->test;
    return fit_and_score(contest, sample, candidate,
                         (heat){rows, {sample->train, rows}, .epoch_share = 1});
}

void mc_contest_cross_validate(const mc_contest *contest, const mc_sample *sample,
                               const mc_candidate *candidate, mc_trial_row *trial)
{
    int folds = contest->method->folds;
    mc_status worst = MC_OK;
    double mse = 0, mae = 0;
    for (int f = 0; f < folds && mc_status_has_loss(worst) && !*contest->tools->cancelled; f++) {
        heat run = {.rows = sample->train,
                    .held = mc_fold_at(sample->train, folds, f),
                    .round = trial->round,
                    .fold = f + 1,
                    .epoch_share = trial->epoch_share};
        g_auto(mc_outcome) outcome = fit_and_score(contest, sample, candidate, run);
        worst = MAX(worst, outcome.fit.status);
        mse += outcome.mse;
        mae += outcome.mae;
        trial->flops += outcome.fit.flops;
    }
    trial->status = mc_status_names[worst];
    trial->cv_mse = mse / folds;
    trial->cv_mae = mae / folds;
}
