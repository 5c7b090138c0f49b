/* Least squares with an intercept. */
#include "worker/learning/learner.h"
#include "worker/linear/least_squares.h"

static void fit(G_GNUC_UNUSED const mc_learner *learner, mc_data train, G_GNUC_UNUSED mc_key key,
                mc_context *context, mc_predictor *predictor)
{
    int rank = 0;
    mc_predictor_set_model(predictor, mc_least_squares(train, context->kernel->vectors, &rank));
    predictor->parameters = 1 + rank;
    predictor->fit_flops = mc_least_squares_flops(train);
    mc_predictor_note_dropped(predictor, train.inputs - rank, train.inputs);
}

const mc_learner_type mc_learner_ols = {
    .plugin = {.name = "ols"}, .fit = fit, .ignores_keys = true};
