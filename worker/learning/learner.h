/* A learner turns training rows into a predictor. It knows nothing of studies.
 * A new kind is a file in worker/learners/ and a line in registry.c there; docs/design.md has an
 * example. */
#pragma once

#include "common/settings/catalogue.h"
#include "worker/learning/predictor.h"
#include "worker/network/training.h"
#include "worker/random/stream.h"

typedef struct mc_learner_type mc_learner_type;
typedef struct mc_proposal mc_proposal;

/* One fully specified way to fit. It borrows all that it points to. */
typedef struct {
    const mc_learner_type *type;
    const void *settings; /* the struct that the type's table of settings has filled */
    /* The type's `propose`, if it has one, chose `widths` and `value`. */
    const mc_packed_widths *widths;
    double value;
    double epoch_share; /* the fraction of its epochs that a network trains for */
    int fold;           /* the one that mc_cross_fit holds out, from 0 */
} mc_learner;

struct mc_learner_type {
    mc_plugin plugin; /* its name and its settings */
    /* Fills in the predictor. All that is random must come from the key. Several threads may call
     * it at once, so it must change nothing but the predictor. */
    void (*fit)(const mc_learner *learner, mc_data train, mc_key key, mc_context *context,
                mc_predictor *predictor);

    /* Only `plugin` and `fit` are required. */

    /* Lists the candidates that one choice of settings stands for, or refuses the settings; see
     * candidates.h. Without it there is one candidate. */
    bool (*propose)(mc_proposal *proposal, GError **error);
    /* Before a run, this tries the user's code on one sample, and refuses what no draw could mend.
     */
    bool (*try_code)(const mc_learner *learner, mc_data train, mc_data test, mc_key key,
                     mc_context *context, GError **error);
    /* The memory that a fit needs beyond two copies of its rows, if that is much. */
    double (*own_bytes)(const mc_learner *learner, double rows, int inputs);
    bool takes_training;        /* Its settings then start with an mc_training. */
    int further_outputs;        /* if it makes several predictions for each row */
    bool allows_absent_classes; /* Otherwise training rows that lack a class fail the fit. */
    bool ignores_keys;          /* Nothing in it is random, so no time is spent on its keys. */
};

/* The predictors of these are models, which `fit` can save. The linear ones have their defaults if
 * their settings are NULL. */
extern const mc_learner_type mc_learner_auto, mc_learner_network, mc_learner_ols, mc_learner_glm,
    mc_learner_lasso, mc_learner_ridge;

/* A type starts with its plugin. */
static inline const mc_learner_type *mc_learner_type_of(const mc_plugin *plugin)
{
    return (const mc_learner_type *)plugin;
}

/* How many numbers its predictor gives for each row. */
static inline int mc_learner_outputs(const mc_learner *learner, mc_objective objective)
{
    return mc_objective_outputs(objective) * (1 + learner->type->further_outputs);
}

/* Fits the learner to the objective of at least one row, with the mean of these rows for any
 * missing input. It never returns NULL: the predictor's status says whether the fit is sound. The
 * caller frees the predictor, which may borrow from the settings. */
mc_predictor *mc_learner_fit(const mc_learner *learner, mc_data train, mc_key key,
                             mc_context *context);

/* About the memory that a fit takes, with its own copy of the rows. */
double mc_learner_bytes(const mc_learner *learner, double rows, int inputs);

/* The memory of this many of the learner's networks, while one of them trains. */
double mc_learner_network_bytes(const mc_learner *learner, int inputs, int networks);
