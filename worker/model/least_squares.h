/* Least squares with an intercept, in standardised units. */
#pragma once

#include "common/data/dataset.h"
#include "common/statistics/scale.h"

/* Fills a slope for each input, and returns the rank. Where columns are collinear it takes the
 * solution of least norm. `scale` is that of these rows. */
int mc_least_squares(mc_data data, const mc_scale *scale, double *slopes);

static inline double mc_least_squares_flops(mc_data data)
{
    return 2.0 * data.rows * data.inputs * data.inputs;
}
