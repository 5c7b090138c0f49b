/* Half the Poisson deviance, as a function of the log of the mean. */
#pragma once

#include "worker/network/kernel/exponential.h"

INLINE vec poisson_slope(vec log_mean, vec target)
{
    static const float highest = 30; /* The square of the slope must not overflow. */
    return vec_exp(vec_select(log_mean > highest, vec_splat(highest), log_mean)) - target;
}
