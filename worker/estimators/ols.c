/* Least squares with an intercept. Where columns are collinear it takes the solution of least norm
 * in the standardised inputs, by a complete orthogonal decomposition. */
#include "worker/data/scale.h"
#include "worker/estimators/estimator.h"

#include <gsl/gsl_linalg.h>
#include <math.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(gsl_matrix, gsl_matrix_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(gsl_vector, gsl_vector_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(gsl_permutation, gsl_permutation_free)

/* A column counts as collinear if the others leave less than this share of it. It is R's. */
static const double collinear = 1e-7;

/* Returns the rank. The slopes are for standardised inputs and target. */
static size_t solve(const mc_fit_request *request, const mc_scale *scale, gsl_vector *slopes)
{
    size_t inputs = (size_t)request->inputs;
    size_t rows =
        MAX((size_t)request->train, inputs); /* GSL wants no fewer; zeros change nothing */
    g_autoptr(gsl_matrix) x = gsl_matrix_calloc(rows, inputs);
    g_autoptr(gsl_vector) y = gsl_vector_calloc(rows);
    for (size_t row = 0; row < (size_t)request->train; row++) {
        for (size_t i = 0; i < inputs; i++)
            x->data[row * inputs + i] = mc_scale_apply(scale[i], request->x[row * inputs + i]);
        y->data[row] = mc_scale_apply(scale[inputs], request->y[row]);
    }
    g_autoptr(gsl_vector) tau_q = gsl_vector_alloc(inputs);
    g_autoptr(gsl_vector) tau_z = gsl_vector_alloc(inputs);
    g_autoptr(gsl_vector) work = gsl_vector_alloc(inputs);
    g_autoptr(gsl_vector) residuals = gsl_vector_alloc(rows);
    g_autoptr(gsl_permutation) pivots = gsl_permutation_alloc(inputs);
    size_t rank = 0;
    gsl_linalg_COD_decomp_e(x, tau_q, tau_z, pivots, collinear * sqrt(request->train), &rank, work);
    gsl_linalg_COD_lssolve(x, tau_q, tau_z, pivots, rank, y, slopes, residuals);
    return rank;
}

static void fit(const mc_fit_request *request, mc_fit *result)
{
    int inputs = request->inputs, rows = request->train + request->test;
    g_autofree mc_scale *scale = mc_scales_of(request->x, request->y, request->train, inputs);
    bool any_varies = false;
    for (int i = 0; i < inputs; i++)
        any_varies = any_varies || !scale[i].constant;
    g_autoptr(gsl_vector) slopes = gsl_vector_calloc((size_t)inputs);
    result->parameters = 1 + (any_varies ? (double)solve(request, scale, slopes) : 0);
    for (size_t row = 0; row < (size_t)rows; row++) {
        double sum = 0;
        for (int i = 0; i < inputs; i++)
            sum += slopes->data[i] * mc_scale_apply(scale[i], request->x[row * inputs + i]);
        result->predicted[row] = mc_scale_undo(scale[inputs], sum);
    }
    result->flops = 2.0 * request->train * inputs * inputs + 2.0 * rows * inputs;
}

const mc_estimator mc_estimator_ols = {.member = {.name = "ols"}, .fit = fit};
