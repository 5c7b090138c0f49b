/* The variance of an estimate whose error is a sum of weights times residuals, over rows that are
 * one series. */
#pragma once

#include "worker/vector/vector_kernel.h"

typedef struct {
    int rows;
    const double *weights, *residual;
    /* This turns the weights of a sum of the residuals into those that the sum puts on the errors.
     * For least squares, that is to take their own residuals. */
    void (*solve_out)(const void *fit, double *weights);
    const void *fit;
} mc_series_error;

/* It also sets the degrees of freedom of Student's t that go with the variance. */
double mc_series_variance(mc_series_error error, const mc_vector_kernel *vectors, double *freedom);
