#include "worker/selectors/contest.h"

#include "worker/data/scale.h"

#include <math.h>
#include <stdlib.h>

mc_contest *mc_contest_new(const mc_study *study, int scenario, int replication, int method,
                           const mc_tools *tools, GPtrArray *warnings, GError **error)
{
    const mc_method *entered = study->scenario[scenario].method[method];
    const mc_estimator *estimator = mc_estimator_of(entered);
    mc_key key = mc_key_with_text(mc_replication_key(study, scenario, replication), "method");
    g_autoptr(mc_contest) contest = g_new(mc_contest, 1);
    *contest = (mc_contest){entered, tools, mc_key_with_text(key, entered->name),
                            mc_candidates_new(), &study->scenario[scenario]};
    mc_proposal proposal = {.inputs = entered->inputs,
                            .scenario = &study->scenario[scenario],
                            .key = mc_key_with_text(contest->key, "candidates"),
                            .tools = tools,
                            .candidates = contest->candidates,
                            .warnings = warnings};
    for (int v = 0; v < entered->variants; v++) {
        proposal.variant = &entered->variant[v];
        if (!estimator->propose)
            mc_proposal_add(&proposal, "");
        else if (!estimator->propose(&proposal, error))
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
    g_clear_pointer(&outcome->fit.predicted, g_free);
}

/* Of a sample's first `rows`, those from `first` to before `end` are held out. */
typedef struct {
    int rows, first, end;
    int round, fold; /* 0 for the final fit */
} holdout;

/* The rows that train come first. */
static int sample_row(holdout held, int position)
{
    int train = held.rows - (held.end - held.first);
    if (position >= train)
        return held.first + position - train;
    return position < held.first ? position : position + held.end - held.first;
}

/* A candidate is known by what it is, not by its place in a list that may grow. */
static mc_key fit_key(const mc_contest *contest, const mc_candidate *candidate, holdout held)
{
    mc_key key = mc_key_with_text(contest->key, "fit");
    key = mc_key_with_text(mc_key_with_text(key, candidate->variant->facts), candidate->widths);
    return mc_key_with_number(mc_key_with_number(key, (uint64_t)held.round), (uint64_t)held.fold);
}

static void check_predictions(const mc_fit_request *request, mc_fit *fit)
{
    static const double flat = 1e-6; /* of the target's spread: about single precision's rounding */
    for (int row = 0; row < request->train + request->test; row++)
        if (!(fabs(fit->predicted[row]) <= 1e20 * MC_MAX_MAGNITUDE)) {
            mc_fit_give_up(fit, MC_DIVERGED, "a prediction is not finite");
            return;
        }
    mc_scale target = mc_scale_of(request->y, 1, request->train);
    bool by_test = fit->skipped_training_rows;
    mc_scale fitted = mc_scale_of(fit->predicted + (by_test ? request->train : 0), 1,
                                  by_test ? request->test : request->train);
    bool can_tell = !by_test || (!request->is_trial && request->test > 1);
    if (can_tell && !target.constant && (fitted.constant || fitted.spread <= flat * target.spread))
        mc_fit_give_up(fit, MC_COLLAPSED, "it predicts one value for every %s row",
                       by_test ? "test" : "training");
}

static double mean_power(const double *a, const double *b, int count, bool squared)
{
    double sum = 0;
    for (int i = 0; i < count; i++)
        sum += squared ? (a[i] - b[i]) * (a[i] - b[i]) : fabs(a[i] - b[i]);
    return sum / count;
}

static mc_outcome fit_and_score(const mc_contest *contest, const mc_sample *sample,
                                const mc_candidate *candidate, holdout held)
{
    const mc_method *method = contest->method;
    int test = held.end - held.first, train = held.rows - test;
    mc_outcome outcome = {.fit = {.predicted = g_new0(double, held.rows), .parameters = NAN},
                          .mse = NAN,
                          .mae = NAN,
                          .risk = NAN,
                          .train_mse = NAN};
    outcome.test_predicted = outcome.fit.predicted + train;
    if (sample->problem) {
        mc_fit_give_up(&outcome.fit, MC_FIT_FAILED, "%s", sample->problem);
        return outcome;
    }

    g_autofree double *x = g_new(double, (size_t)held.rows * method->inputs);
    g_autofree double *y = g_new(double, train);
    for (int position = 0; position < held.rows; position++) {
        size_t row = (size_t)sample_row(held, position);
        for (int i = 0; i < method->inputs; i++)
            x[(size_t)position * method->inputs + i] =
                sample->x[row * sample->inputs + method->column[i]];
        if (position < train)
            y[position] = sample->y[row];
    }
    mc_fit_request request = {candidate,
                              train,
                              test,
                              method->inputs,
                              x,
                              y,
                              fit_key(contest, candidate, held),
                              contest->tools,
                              held.fold > 0,
                              contest->scenario,
                              method->column};
    mc_estimator_of(method)->fit(&request, &outcome.fit);
    if (outcome.fit.status == MC_OK)
        check_predictions(&request, &outcome.fit);
    if (mc_status_has_loss(outcome.fit.status)) {
        outcome.mse = mean_power(outcome.test_predicted, sample->y + held.first, test, true);
        outcome.mae = mean_power(outcome.test_predicted, sample->y + held.first, test, false);
        outcome.risk = mean_power(outcome.test_predicted, sample->mean + held.first, test, true);
        if (!outcome.fit.skipped_training_rows)
            outcome.train_mse = mean_power(outcome.fit.predicted, y, train, true);
    }
    return outcome;
}

mc_outcome mc_contest_fit(const mc_contest *contest, const mc_sample *sample,
                          const mc_candidate *candidate)
{
    int rows = sample->train + sample->test;
    return fit_and_score(contest, sample, candidate,
                         (holdout){.rows = rows, .first = sample->train, .end = rows});
}

void mc_contest_cross_validate(const mc_contest *contest, const mc_sample *sample,
                               const mc_candidate *candidate, mc_trial_row *trial)
{
    int folds = contest->method->folds;
    holdout held = {.rows = sample->train, .round = trial->round};
    mc_status worst = MC_OK;
    double mse = 0, mae = 0;
    for (held.fold = 1;
         held.fold <= folds && mc_status_has_loss(worst) && !*contest->tools->cancelled;
         held.fold++) {
        held.first = held.end;
        held.end += held.rows / folds + (held.fold <= held.rows % folds);
        g_auto(mc_outcome) outcome = fit_and_score(contest, sample, candidate, held);
        worst = MAX(worst, outcome.fit.status);
        mse += outcome.mse;
        mae += outcome.mae;
        trial->flops += outcome.fit.flops;
    }
    trial->status = mc_status_names[worst];
    trial->cv_mse = mse / folds;
    trial->cv_mae = mae / folds;
}
