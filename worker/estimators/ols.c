/* Least squares with an intercept. */
#include "worker/data/least_squares.h"
#include "worker/estimators/estimator.h"

static void fit(const mc_fit_request *request, mc_fit *result)
{
    mc_model *model = result->model = mc_model_for(request->train, MC_STANDARDIZE_BOTH);
    result->parameters = 1 + mc_least_squares(request->train, model->scale, model->slopes);
    result->flops = mc_least_squares_flops(request->train);
}

const mc_estimator mc_estimator_ols = {.member = {.name = "ols"}, .fit = fit};
