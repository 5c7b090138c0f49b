/* The recipe behind `kind: auto`. docs/auto.md has the measurements that chose its constants.
 *
 * Short trainings at five levels of regularisation are scored on held-out rows. The levels then
 * share the members of an ensemble by their scores, and that is blended with least squares. */
#pragma once

#include "worker/recipe/views.h"

enum { MC_LEVELS = 5 };

/* What can be left out, to measure what it is worth. */
typedef enum {
    MC_CHOICE = 1 << 0,
    MC_DROPOUT = 1 << 1,
    MC_BLEND = 1 << 2,
    MC_RESIDUALS = 1 << 3,
    MC_WHITENING = 1 << 4,
    MC_WARMUP = 1 << 5,
} mc_ingredient;

typedef struct {
    mc_data train;
    mc_widths widths;
    int members;
    int rows_to_hold; /* folds of a fifth are held out in turn, until they have this many */
    int omitted;      /* of mc_ingredient */
    mc_key key;
    const mc_tools *tools;
} mc_recipe;

static inline bool mc_recipe_has(const mc_recipe *recipe, mc_ingredient ingredient)
{
    return !(recipe->omitted & (int)ingredient);
}

mc_views *mc_recipe_views(const mc_recipe *recipe, mc_data train);

/* A network at a level, for this share of the epochs. Odd numbers get the assisted view. */
mc_trainee mc_recipe_trainee(const mc_recipe *recipe, const mc_views *views, int level, int number,
                             double epoch_share);

/* What the held-out rows suggest. */
typedef struct {
    int members[MC_LEVELS];
    double network_share; /* against least squares */
    double mse;           /* of the networks, on those rows */
    double flops;
    double share_of_fit; /* of its work, that finding this out was */
} mc_advice;

mc_advice mc_recipe_probe(const mc_recipe *recipe);
