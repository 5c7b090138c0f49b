#include "worker/selectors/selector.h"

#include <math.h>

extern const mc_selector mc_selector_kfold, mc_selector_halving, mc_selector_naswot,
    mc_selector_tenas;

static const mc_selector *const selectors[] = {&mc_selector_kfold, &mc_selector_halving,
                                               &mc_selector_naswot, &mc_selector_tenas, NULL};

const mc_member *mc_selector_at(int index)
{
    return selectors[index] ? &selectors[index]->member : NULL;
}

static const mc_selector *selector_of(const mc_contest *contest)
{
    return (const mc_selector *)contest->method->selector;
}

bool mc_selection_check(const mc_contest *contest, GError **error)
{
    return !selector_of(contest)->needs_networks ||
           mc_estimator_of(contest->method)->trains_by_keys ||
           mc_refuse(
               error,
               "`select: %s` chooses among networks, and this method is of kind %s; use kfold",
               contest->method->selector->name, contest->method->estimator->name);
}

void mc_round_enter_all(const mc_contest *contest, mc_round last, GArray *numbers)
{
    for (guint i = 0; last.number == 0 && i < contest->candidates->len; i++)
        g_array_append_val(numbers, g_array_index(contest->candidates, mc_candidate, i).number);
}

static int compare_trials(const mc_trial_row *a, double a_loss, const mc_trial_row *b,
                          double b_loss)
{
    int by_status = (int)mc_status_from_name(a->status) - (int)mc_status_from_name(b->status);
    int by_loss = (a_loss > b_loss) - (a_loss < b_loss);
    return by_status ? by_status : by_loss ? by_loss : a->candidate - b->candidate;
}

int mc_trial_compare(const void *a, const void *b)
{
    const mc_trial_row *left = a, *right = b;
    return compare_trials(left, left->cv_mse, right, right->cv_mse);
}

const mc_trial_row *mc_round_lowest(mc_round round, const double *loss)
{
    int best = 0;
    for (int t = 1; t < round.trials; t++)
        if (compare_trials(&round.trial[t], loss[t], &round.trial[best], loss[best]) < 0)
            best = t;
    return &round.trial[best];
}

const mc_trial_row *mc_round_best(mc_round round)
{
    g_autofree double *loss = g_new0(double, round.trials);
    for (int t = 0; t < round.trials; t++)
        loss[t] = round.trial[t].cv_mse;
    return mc_round_lowest(round, loss);
}

/* Leaves in `numbers` those that the round has no row for. */
static void drop_tried(mc_round round, GArray *numbers)
{
    int *number = (int *)(void *)numbers->data, t = 0;
    guint kept = 0;
    for (guint i = 0; i < numbers->len; i++) {
        while (t < round.trials && round.trial[t].candidate < number[i])
            t++;
        if (t == round.trials || round.trial[t].candidate != number[i])
            number[kept++] = number[i];
    }
    g_array_set_size(numbers, kept);
}

mc_standing mc_selection_standing(const mc_contest *contest, const mc_rows *rows, GArray *missing)
{
    mc_standing standing = {.cv_mse = NAN, .cv_mae = NAN};
    g_array_set_size(missing, 0);
    if (contest->method->folds == 0) {
        standing.winner = &g_array_index(contest->candidates, mc_candidate, 0);
        return standing;
    }
    int stored = 0, next = 0;
    const mc_trial_row *trials = mc_rows_of(rows, MC_TRIALS, contest->method->name, &stored);
    mc_round round = {0};
    for (;;) {
        selector_of(contest)->entrants(contest, round, missing);
        if (missing->len == 0)
            break;
        round = (mc_round){round.number + 1, next < stored ? &trials[next] : NULL, 0};
        for (; next < stored && trials[next].round == round.number; next++, round.trials++)
            standing.flops += trials[next].flops;
        drop_tried(round, missing);
        standing.round = round.number;
        if (missing->len > 0)
            return standing;
    }
    const mc_trial_row *winner = selector_of(contest)->winner(round);
    standing.winner = mc_contest_candidate(contest, winner->candidate);
    if (!standing.winner) /* a results file that was edited by hand */
        standing.winner = &g_array_index(contest->candidates, mc_candidate, 0);
    standing.cv_mse = winner->cv_mse;
    standing.cv_mae = winner->cv_mae;
    return standing;
}

mc_trial_row mc_selection_try(const mc_contest *contest, const mc_sample *sample, int round,
                              int candidate)
{
    const mc_candidate *tried = mc_contest_candidate(contest, candidate);
    mc_trial_row trial = {.method = contest->method->name,
                          .round = round,
                          .candidate = candidate,
                          .widths = tried->widths,
                          .settings = tried->settings,
                          .cv_mse = NAN,
                          .cv_mae = NAN,
                          .epoch_share = 1,
                          .log_det = NAN,
                          .ntk_condition = NAN,
                          .patterns = NAN};
    selector_of(contest)->score(contest, sample, tried, &trial);
    return trial;
}
