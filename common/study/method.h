/* A method of a study that predicts: a named learner, with the columns that it sees and the
 * measures to take. */
#pragma once

#include "common/settings/learner_spec.h"
#include "common/study/vary.h"

typedef struct {
    const char *name;
    const mc_node *node;
    mc_learner_spec spec;
    const char **listed_measures; /* beyond the columns of /fits, up to a NULL */
    mc_node *listed_inputs;       /* NULL if it sees all */
    /* mc_scenario_settle sets these. A learner that cannot fit its source's objective fits the
     * mean, and is still scored as the others are. */
    mc_objective objective, scored_by;
    const char **measures; /* those of its objective and its interval, and then the listed ones */
    /* mc_study_bind sets the rest. A method with formulas has those as its inputs. */
    int inputs;
    const int *column; /* of each input, among the source's inputs or its derived columns */
    const char **input_names;
} mc_method;

/* These two serve procedures as well. The first checks the keys, and writes in the defaults and
 * those of `training`, which may be NULL. */
bool mc_method_complete(const mc_catalogue *catalogue, const mc_node *name, mc_node *node,
                        const mc_node *training, GError **error);

/* Sets `runs` to whether the method's `only` admits a scenario. Fails if `only` has a mistake. */
bool mc_method_runs_in(const mc_node *node, const mc_names *sources, int source,
                       const mc_vary_point *point, bool *runs, GError **error);

/* Reads a completed method whose vary values are filled in. The node's document owns the result. */
mc_method *mc_method_read(const mc_catalogue *catalogue, const char *name, const mc_node *node,
                          mc_setting_scope scope, GError **error);
