/* The linear model of the objective: least squares, or logit, quantile or Poisson regression. */
#include "worker/linear/glm.h"

#include "worker/learning/learner.h"
#include "worker/linear/quantile_regression.h"

static mc_glm_outcome solve(mc_linear_fit *linear, int *rank)
{
    if (linear->objective.kind != MC_QUANTILE)
        return mc_glm_solve(linear, rank);
    return mc_quantile_regression_solve(linear, rank) ? MC_GLM_CONVERGED : MC_GLM_UNFINISHED;
}

static void fit(const mc_learner *learner, mc_data train, mc_key key, mc_context *context,
                mc_predictor *predictor)
{
    if (train.objective.kind == MC_SQUARED) {
        mc_learner_ols.fit(learner, train, key, context, predictor);
        return;
    }
    g_autoptr(mc_linear_fit) linear =
        mc_linear_fit_new(train, MC_STANDARDIZE_BOTH, context->kernel->vectors);
    int rank = 0;
    mc_glm_outcome outcome = solve(linear, &rank);
    predictor->fit_flops = linear->flops;
    if (outcome == MC_GLM_SEPARATED) {
        mc_predictor_give_up(predictor, MC_FIT_FAILED,
                             "perfect separation: the inputs tell every training row's class, so "
                             "the logit has no finite estimate; use `kind: ridge`");
        return;
    }
    if (outcome == MC_GLM_UNFINISHED) {
        mc_predictor_give_up(predictor, MC_DIVERGED, "the fit did not converge; use `kind: ridge`");
        return;
    }
    mc_predictor_set_model(predictor, mc_linear_fit_model(linear));
    predictor->parameters = rank;
    mc_predictor_note_dropped(predictor, train.inputs + 1 - rank / MAX(linear->outputs - 1, 1),
                              train.inputs);
    if (outcome == MC_GLM_PARTLY_SEPARATED)
        mc_predictor_note(predictor,
                          "partial separation: some training rows are fitted exactly, so "
                          "some coefficients have no finite estimate; `kind: ridge` has");
}

static double own_bytes(G_GNUC_UNUSED const mc_learner *learner, double rows, int inputs)
{
    return (rows + inputs) * (inputs + 16) * sizeof(double);
}

const mc_learner_type mc_learner_glm = {.plugin = {.name = "glm", .objectives = MC_ALL_OBJECTIVES},
                                        .fit = fit,
                                        .own_bytes = own_bytes,
                                        .ignores_keys = true};
