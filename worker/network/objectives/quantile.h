/* The pinball loss of Koenker and Bassett (1978). */
#pragma once

#include "worker/network/kernel/vector.h"

INLINE vec quantile_slope(vec predicted, vec target, float quantile)
{
    return vec_where(predicted > target, vec_splat(1)) - quantile;
}
