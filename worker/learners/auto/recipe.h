/* The recipe behind `kind: auto`. docs/auto.md has the measurements that chose its constants.
 *
 * Short trainings at five levels of regularisation are scored on held-out rows. The levels then
 * share the members of an ensemble by their scores, and that is blended with a linear fit. */
#pragma once

#include "worker/learners/auto/feature_transforms.h"

enum { MC_LEVELS = 5 };

/* Each of these can be left out, to measure what it is worth. */
typedef enum {
    MC_CHOICE = 1 << 0,
    MC_DROPOUT = 1 << 1,
    MC_BLEND = 1 << 2,
    MC_RESIDUALS = 1 << 3,
    MC_WHITENING = 1 << 4,
    MC_WARMUP = 1 << 5,
} mc_ingredient;

typedef struct {
    int rows; /* all the training rows, which set the epochs and the decay for the search too */
    mc_widths widths;
    int members;
    int rows_to_hold; /* Fifths of the rows are held out in turn, until they add up to this many. */
    int omitted;      /* a set of mc_ingredient */
    mc_key key;
} mc_recipe;

static inline bool mc_recipe_has(const mc_recipe *recipe, mc_ingredient ingredient)
{
    return !(recipe->omitted & (int)ingredient);
}

/* The caller frees the result. */
mc_transforms *mc_recipe_transforms(const mc_recipe *recipe, mc_data train, mc_context *context);

/* The job that trains a network at one level, for a fraction of the epochs. Networks with odd
 * numbers get the adjusted examples. The job borrows from both arguments. */
mc_training_job mc_recipe_job(const mc_recipe *recipe, const mc_transforms *transforms, int level,
                              int number, double epoch_share);

/* What the search of the held-out rows found. */
typedef struct {
    int members[MC_LEVELS]; /* how many networks to train at each level */
    mc_blend blend;
    double loss; /* of the networks, on the held-out rows */
    double flops;
    double share_of_fit; /* The share of the fit's total cost that the search used. */
} mc_regularisation;

mc_regularisation mc_search_regularisation(const mc_recipe *recipe, mc_data train,
                                           mc_context *context);
