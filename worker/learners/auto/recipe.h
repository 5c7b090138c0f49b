/* The recipe behind `kind: auto`. docs/auto.md has the measurements that chose its constants.
 *
 * Short trainings at several levels are scored on held-out rows. The levels then share the members
 * of an ensemble by their scores, and that is blended with a linear fit. */
#pragma once

#include "worker/learners/auto/feature_transforms.h"

enum { MC_MOST_LEVELS = 12, MC_SEARCH_FOLDS = 5 };

/* One way to regularise a network. */
typedef struct {
    double weight_decay, dropout;
    mc_view view[2]; /* of its networks with even and with odd numbers */
} mc_level;

/* How the networks of the search, or else the members, are trained. */
typedef struct {
    mc_widths widths;
    int networks; /* in the search, for each level and fold */
    int epochs;
    double learning_rate;
    double decay_factor[3]; /* They multiply a level's weight decay in turn. */
} mc_phase;

typedef struct {
    int ingredients; /* a set of mc_ingredient */
    mc_views views;
    int levels, usual_level;
    mc_level level[MC_MOST_LEVELS];
    int folds; /* how many fifths of the rows the search holds out in turn */
    mc_phase search, members;
    double sharpness;   /* A level's claim to members is its error to minus this power. */
    double least_share; /* The networks need this weight against the linear fit, to get any. */
    /* The rest serve numerics 2. */
    bool is_adaptive;
    int rows;
    bool has_given_members;
    double noise;         /* as the screening guessed it */
    double member_budget; /* in parameters times epochs, over all members */
    double flops;         /* of the screening */
    mc_key key;
} mc_recipe;

/* What the user has asked for. A number that is 0 is left to the recipe. */
typedef struct {
    int size, ensemble;
    int omitted; /* a set of mc_ingredient */
} mc_auto_settings;

mc_recipe mc_recipe_for(mc_data train, const mc_learner *learner, mc_key key, mc_context *context);
void mc_recipe_clear(mc_recipe *recipe);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(mc_recipe, mc_recipe_clear)

static inline bool mc_recipe_has(const mc_recipe *recipe, mc_ingredient ingredient)
{
    return recipe->ingredients & (int)ingredient;
}

/* mc_recipe_for calls one of these two, for numerics 1 and 2. */
void mc_recipe_fill_fixed(mc_recipe *recipe, mc_data train, const mc_auto_settings *s);
void mc_recipe_fill_adaptive(mc_recipe *recipe, mc_data train, const mc_auto_settings *s,
                             mc_context *context);

/* The epochs and the decays are for 1,200 rows. Four times as many rows halve both. */
static inline double mc_recipe_size_factor(int rows)
{
    return sqrt(1200.0 / rows);
}

/* The fewest fifths of the rows that add up to `rows_to_hold`. */
int mc_recipe_count_folds(int rows, int rows_to_hold);

/* The job that trains one network of a phase. It borrows from the phase and the transforms. */
mc_training_job mc_recipe_job(const mc_recipe *recipe, const mc_phase *phase,
                              const mc_transforms *transforms, int level, int number);

/* What the search of the held-out rows found. */
typedef struct {
    double strength[MC_MOST_LEVELS]; /* the logarithm of each level's claim to members */
    mc_blend blend;
    double loss;  /* of the networks, on the held-out rows */
    double noise; /* their typical error there, as a share of the best constant's */
    GPtrArray *models[MC_SEARCH_FOLDS]; /* one for each level; or NULL if the fold was not fitted */
    double flops;
    double share_of_fit; /* The share of the fit's total cost that the search used. */
} mc_regularisation;

mc_regularisation mc_search_regularisation(const mc_recipe *recipe, mc_data train,
                                           mc_context *context);
void mc_regularisation_clear(mc_regularisation *found);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(mc_regularisation, mc_regularisation_clear)

/* Shares seats among the levels. */
void mc_allot(const mc_recipe *recipe, const mc_regularisation *found, int seats, int *allotted);

/* The work that is left once the search is done. */
typedef struct {
    mc_phase phase;
    int members[MC_MOST_LEVELS];
    double reuse; /* The search's own networks make up this share of the ensemble. */
} mc_effort;

/* There is none if the rows were too few for a search. The second serves an adaptive recipe. */
mc_effort mc_recipe_effort(const mc_recipe *recipe, const mc_regularisation *found);
mc_effort mc_recipe_adapt_effort(const mc_recipe *recipe, const mc_regularisation *found);
