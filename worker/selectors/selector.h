/* The selectors. One has no state: it maps the trial rows of complete rounds to further trials or
 * to a winner. A new one is a file here and a line in selector.c. */
#pragma once

#include "common/table/rows.h"
#include "worker/selectors/contest.h"

/* The trials of one complete round, by rising candidate number. Round 0 has none. */
typedef struct {
    int number;
    const mc_trial_row *trial;
    int trials;
} mc_round;

typedef struct {
    mc_member member;
    /* Appends, rising, the numbers of the candidates that enter the next round: none to finish. */
    void (*entrants)(const mc_contest *contest, mc_round last, GArray *numbers);
    /* Fills in a row that names the round and the candidate. */
    void (*score)(const mc_contest *contest, const mc_sample *sample, const mc_candidate *candidate,
                  mc_trial_row *trial);
    const mc_trial_row *(*winner)(mc_round last);
    bool needs_networks;
} mc_selector;

const mc_member *mc_selector_at(int index);

/* The entrants of a selector with one round. */
void mc_round_enter_all(const mc_contest *contest, mc_round last, GArray *numbers);

/* In these three, unsound candidates rank last, and ties go to the first. */
const mc_trial_row *mc_round_lowest(mc_round round, const double *loss); /* one for each trial */
const mc_trial_row *mc_round_best(mc_round round);  /* by cross-validated error */
int mc_trial_compare(const void *a, const void *b); /* the same, for qsort */

/* Refuses an estimator that the method's selector cannot judge. */
bool mc_selection_check(const mc_contest *contest, GError **error);

/* Where a selection stands. */
typedef struct {
    const mc_candidate *winner; /* NULL until no trial is missing */
    double cv_mse, cv_mae, flops;
    int round; /* of the missing trials */
} mc_standing;

/* Reads the ordered rows of the contest's cell. `missing` is set to the candidates to try next. */
mc_standing mc_selection_standing(const mc_contest *contest, const mc_rows *rows, GArray *missing);

/* The row borrows its text from the contest. */
mc_trial_row mc_selection_try(const mc_contest *contest, const mc_sample *sample, int round,
                              int candidate);
