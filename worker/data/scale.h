/* Standardisation. */
#pragma once

#include <stdbool.h>

typedef struct {
    double center, spread;
    bool constant; /* then the center is the value and the spread is 1 */
} mc_scale;

static const mc_scale mc_unit_scale = {0, 1, false};

/* The mean and the standard deviation, with divisor `count`, of every `stride`-th value. */
mc_scale mc_scale_of(const double *values, int stride, int count);

/* Those of each input in x[row][input], and then that of y. Release with g_free. */
mc_scale *mc_scales_of(const double *x, const double *y, int rows, int inputs);

static inline double mc_scale_apply(mc_scale scale, double value)
{
    return (value - scale.center) / scale.spread;
}

static inline double mc_scale_undo(mc_scale scale, double value)
{
    return scale.center + scale.spread * value;
}
