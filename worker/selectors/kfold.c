/* k-fold cross-validation: one round, which every candidate enters. */
#include "worker/selectors/selector.h"

static void entrants(const mc_contest *contest, mc_round last, GArray *numbers)
{
    for (guint i = 0; last.number == 0 && i < contest->candidates->len; i++)
        g_array_append_val(numbers, g_array_index(contest->candidates, mc_candidate, i).number);
}

const mc_selector mc_selector_kfold = {.member = {.name = "kfold"},
                                       .entrants = entrants,
                                       .score = mc_contest_cross_validate,
                                       .winner = mc_round_best};
