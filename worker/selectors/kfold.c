/* k-fold cross-validation: one round, which every candidate enters. */
#include "worker/selectors/selector.h"

const mc_selector mc_selector_kfold = {.plugin = {.name = "kfold"},
                                       .entrants = mc_round_enter_all,
                                       .score = mc_cross_validate,
                                       .winner = mc_round_best};
