/* A learner as a user specifies it: its kind, the settings to choose among, and a selector that
 * chooses. It needs no study. All that it points to belongs to the document that it was read from.
 */
#pragma once

#include "common/settings/catalogue.h"
#include "common/settings/objective_keys.h"

/* What a learner's settings may refer to. All zeros stand for nothing. */
typedef struct {
    mc_structure structure; /* as the source declares it */
    int constants;          /* the vary names, with NaN for a value that is no number */
    const char *const *name;
    const double *value;
} mc_setting_scope;

/* One point of `tune`. A learner without `tune` has one variant. */
typedef struct {
    const void *settings;        /* the learner's own struct */
    const mc_pairs *tuned;       /* the tuned keys, with their values as JSON */
    const mc_pairs *fingerprint; /* the settings that differ from their defaults */
    const char *identity;        /* the fingerprint's text, which tells variants apart */
    const char *seed; /* the same without the types of options, which seeds the variant's fits */
    int first, candidates; /* the candidate numbers, from 1, that are kept for it */
} mc_variant;

typedef struct {
    const mc_node *node;
    mc_setting_scope scope;
    int kind, select; /* positions in the catalogue */
    const mc_plugin *learner, *selector;
    const void *selector_settings;
    int folds;             /* 0 if nothing is cross-validated */
    mc_pairs *fingerprint; /* what its variants share */
    int variants, candidates;
    const mc_variant *variant;
    mc_node *code;     /* the user's own that it runs, or NULL */
    mc_node *formulas; /* a list of those that the source must compute for it, or NULL */
    mc_stated_objective stated;
    double interval; /* its level, or 0 for none */
} mc_learner_spec;

static inline bool mc_learner_spec_can_fit(const mc_learner_spec *spec, mc_objective objective)
{
    return objective.kind == MC_SQUARED || (spec->learner->objectives >> objective.kind & 1);
}

/* Refuses unknown keys, and writes the defaults into the node. `other_keys` lists those that the
 * caller reads itself, up to a NULL. `training` has defaults for the training keys, or is NULL. */
bool mc_learner_spec_complete(const mc_catalogue *catalogue, mc_node *node,
                              const char *const *other_keys, const mc_node *training,
                              GError **error);

/* Reads a completed node whose vary values are filled in. */
bool mc_learner_spec_read(mc_learner_spec *spec, const mc_catalogue *catalogue, const mc_node *node,
                          mc_setting_scope scope, GError **error);

/* Returns the JSON of the column `settings`, for the caller to free. It has the tuned values, and
 * then those that the learner has chosen itself, which may be NULL. */
char *mc_variant_settings(const mc_variant *variant, const mc_pairs *chosen);
