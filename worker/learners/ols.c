/* Least squares with an intercept. */
#include "worker/learners/learner.h"
#include "worker/model/least_squares.h"

static void fit(G_GNUC_UNUSED const mc_learner *learner, mc_data train, G_GNUC_UNUSED mc_key key,
                G_GNUC_UNUSED mc_context *context, mc_predictor *predictor)
{
    mc_model *model = mc_model_for(train, MC_STANDARDIZE_BOTH);
    int rank = mc_least_squares(train, model->scale, model->slopes);
    mc_predictor_set_model(predictor, model);
    predictor->parameters = 1 + rank;
    predictor->fit_flops = mc_least_squares_flops(train);
}

const mc_learner_type mc_learner_ols = {.plugin = {.name = "ols"}, .fit = fit};
