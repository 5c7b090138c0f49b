/* A method: an estimator, the settings to choose among, and a selector that chooses. */
#pragma once

#include "common/study/setting.h"
#include "common/study/vary.h"

/* One point of `tune`. Without `tune` there is one. */
typedef struct {
    const void *settings;  /* the estimator's own struct */
    const char *tuned;     /* the tuned values, as JSON */
    const char *facts;     /* a line for each setting that differs from its default */
    int first, candidates; /* the candidate numbers, from 1, that are kept for it */
} mc_variant;

typedef struct {
    const char *name;
    const mc_node *node;
    const mc_structure *structure; /* of its scenario's source */
    const mc_member *estimator, *selector;
    const void *selector_settings;
    int folds;         /* 0 if nothing is cross-validated */
    const char *facts; /* what its variants share */
    int variants, candidates;
    const mc_variant *variant;
    mc_node *possible_files; /* the words of its commands, or NULL if it runs none */
    mc_node *input_names;    /* NULL for all */
    int inputs;              /* these two are set by mc_study_bind */
    const int *column;
} mc_method;

/* Checks the keys, and writes in the defaults and those of `training`, which may be NULL. */
bool mc_method_complete(const mc_catalogue *catalogue, const mc_node *name, mc_node *node,
                        const mc_node *training, GError **error);

/* Whether the method's `only` admits a scenario. */
bool mc_method_runs_in(const mc_node *node, const mc_names *sources, int source,
                       const mc_vary_point *point, bool *runs, GError **error);

/* Reads a completed method whose vary values are filled in. */
mc_method *mc_method_read(const mc_catalogue *catalogue, const char *name, const mc_node *node,
                          const mc_structure *structure, GError **error);

/* A candidate's `settings`: the tuned values, and then `own`, such as "knots": 5, if the estimator
 * itself chooses something. The second function gets `own` back. */
char *mc_variant_settings(const mc_variant *variant, const char *own);
char *mc_variant_own_setting(const mc_variant *variant, const char *settings);
