/* A procedure as a user specifies it: its kind, what it estimates, the parts that named columns
 * play, and its learners. It needs no study. All its parts belong to its node's document. */
#pragma once

#include "common/settings/learner_spec.h"

enum { MC_NO_COLUMN = -1, MC_ARMS = 2 };

/* What a procedure's learners predict. */
typedef enum { MC_OUTCOME, MC_TREATMENT, MC_INSTRUMENT, MC_ROLES } mc_role;

/* The key of each role's learner. */
extern const char *const mc_learner_keys[MC_ROLES];

typedef struct {
    mc_learner_spec spec; /* Its node is NULL unless the kind takes this learner. */
    /* The kind's `settle` sets these. If the learner is fitted apart for the values 0 and 1 of a
     * column, which are its arms, `arms` names that column. */
    bool is_used;
    const mc_node *arms;
} mc_role_learner;

struct mc_procedure_spec {
    const mc_node *node;
    int kind; /* its position in the catalogue */
    const mc_procedure_plugin *plugin;
    const void *settings;  /* the kind's own struct */
    mc_pairs *fingerprint; /* all that decides its estimates, but for `estimate` */
    double level;
    double hypothesis; /* NaN stands for the truth. */
    mc_stated_objective stated;
    const mc_node *estimate; /* maps each estimand to its column, or to "" if the kind needs none */
    /* These are lists of names with their ranges written out, or NULL if they were not given. */
    mc_node *inputs, *endogenous, *instruments;
    const mc_node *cluster, *absorb; /* or NULL */
    mc_role_learner learner[MC_ROLES];
    mc_node *possible_files; /* the words of its commands, or NULL if it runs none */
    /* The kind's `settle` sets these. A part is a fit that any rank can make on its own. */
    int parts, nuisances_a_row;
};

/* Whether a method's node asks for a procedure, and not for a learner. */
bool mc_node_is_procedure(const mc_catalogue *catalogue, const mc_node *node);

/* These are like the functions of learner_spec.h. The node must be that of a procedure. */
bool mc_procedure_spec_complete(const mc_catalogue *catalogue, mc_node *node,
                                const char *const *other_keys, const mc_node *training,
                                GError **error);
bool mc_procedure_spec_read(mc_procedure_spec *spec, const mc_catalogue *catalogue,
                            const mc_node *node, mc_setting_scope scope, GError **error);

/* A kind takes one of the keys that fill the specification by having this in its table. */
// clang-format off
#define MC_SHARED_KEY(key) {key, mc_read_elsewhere, .changes_no_result = true}
// clang-format on
