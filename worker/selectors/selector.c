#include "worker/selectors/selector.h"

#include <math.h>

extern const mc_selector mc_selector_kfold;

static const mc_selector *const selectors[] = {&mc_selector_kfold, NULL};

const mc_member *mc_selector_at(int index)
{
    return selectors[index] ? &selectors[index]->member : NULL;
}

static const mc_selector *selector_of(const mc_contest *contest)
{
    return (const mc_selector *)contest->method->selector;
}

const mc_trial_row *mc_round_best(mc_round round)
{
    const mc_trial_row *best = round.trial;
    for (const mc_trial_row *trial = best + 1; trial < round.trial + round.trials; trial++) {
        mc_status status = mc_status_from_name(trial->status),
                  to_beat = mc_status_from_name(best->status);
        if (status < to_beat || (status == to_beat && trial->cv_mse < best->cv_mse))
            best = trial;
    }
    return best;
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
                          .settings = tried->settings};
    selector_of(contest)->score(contest, sample, tried, &trial);
    return trial;
}
