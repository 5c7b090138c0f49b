#include "worker/model/least_squares.h"

#include "common/base/gsl.h"

#include <math.h>

/* A column counts as collinear if the others leave less than this share of it. It is R's. */
static const double collinear = 1e-7;

/* By a complete orthogonal decomposition. */
int mc_least_squares(mc_data data, const mc_scale *scale, double *slopes)
{
    size_t inputs = (size_t)data.inputs;
    gsl_vector_view solution = gsl_vector_view_array(slopes, inputs);
    gsl_vector_set_zero(&solution.vector);
    size_t rows = MAX((size_t)data.rows, inputs); /* GSL wants no fewer; zeros change nothing */
    g_autoptr(gsl_matrix) x = gsl_matrix_calloc(rows, inputs);
    g_autoptr(gsl_vector) y = gsl_vector_calloc(rows);
    for (size_t row = 0; row < (size_t)data.rows; row++) {
        for (size_t i = 0; i < inputs; i++)
            x->data[row * inputs + i] = mc_scale_apply(scale[i], data.x[row * inputs + i]);
        y->data[row] = mc_scale_apply(scale[inputs], data.y[row]);
    }
    if (gsl_matrix_isnull(x))
        return 0;
    g_autoptr(gsl_vector) tau_q = gsl_vector_alloc(inputs);
    g_autoptr(gsl_vector) tau_z = gsl_vector_alloc(inputs);
    g_autoptr(gsl_vector) work = gsl_vector_alloc(inputs);
    g_autoptr(gsl_vector) residuals = gsl_vector_alloc(rows);
    g_autoptr(gsl_permutation) pivots = gsl_permutation_alloc(inputs);
    size_t rank = 0;
    gsl_linalg_COD_decomp_e(x, tau_q, tau_z, pivots, collinear * sqrt(data.rows), &rank, work);
    gsl_linalg_COD_lssolve(x, tau_q, tau_z, pivots, rank, y, &solution.vector, residuals);
    return (int)rank;
}
