#include "worker/learners/registry.h"

extern const mc_learner_type mc_learner_sparse, mc_learner_nadaraya_watson, mc_learner_splines,
    mc_learner_external, mc_learner_function, mc_learner_formula;

const mc_learner_type *const mc_learner_types[] = {
    &mc_learner_ols,
    &mc_learner_network,
    &mc_learner_sparse,
    &mc_learner_nadaraya_watson,
    &mc_learner_splines,
    &mc_learner_auto,
    &mc_learner_external,
    &mc_learner_glm,
    &mc_learner_lasso,
    &mc_learner_ridge,
    &mc_learner_formula,
    &mc_learner_function,
    NULL,
};

const mc_plugin *mc_learner_plugin_at(int index)
{
    return mc_learner_types[index] ? &mc_learner_types[index]->plugin : NULL;
}
