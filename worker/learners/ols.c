/* Least squares with an intercept. */
#include "common/base/text.h"
#include "worker/learners/learner.h"
#include "worker/model/least_squares.h"

static void fit(G_GNUC_UNUSED const mc_learner *learner, mc_data train, G_GNUC_UNUSED mc_key key,
                mc_context *context, mc_predictor *predictor)
{
    int rank = 0;
    mc_predictor_set_model(predictor, mc_least_squares(train, context->kernel->vectors, &rank));
    predictor->parameters = 1 + rank;
    predictor->fit_flops = mc_least_squares_flops(train);
    int dropped = train.inputs - rank;
    if (dropped > 0)
        g_snprintf(predictor->message, sizeof predictor->message,
                   "dropped %d direction%s of %d as constant or collinear", dropped,
                   mc_plural(dropped), train.inputs);
}

const mc_learner_type mc_learner_ols = {.plugin = {.name = "ols"}, .fit = fit};
