/* The exponential function in vectors. */
#pragma once

#include "worker/network/kernel/vector.h"

/* 2^x for x <= 120, to 2e-7; the same bits everywhere, unlike libm's. Below 2^-120 it stays there.
 */
INLINE vec vec_exp2(vec x)
{
    static const float round_to_integer = 0x1.8p23F;
    /* Taylor's coefficients, ln(2)^k / k!, from k = 6 down. */
    static const float taylor[] = {
        1.540353e-4F, 1.3333558e-3F, 9.618129e-3F, 5.550411e-2F, 0.2402265F, 0.6931472F, 1};
    x = vec_select(x > -120, x, vec_splat(-120));
    vec shifted = x + round_to_integer, fraction = x - (shifted - round_to_integer);
    vec power = vec_splat(taylor[0]);
    UNROLLED
    for (int k = 1; k < (int)G_N_ELEMENTS(taylor); k++)
        power = vec_fma(power, fraction, vec_splat(taylor[k]));
    return (vec)((uvec)power + ((uvec)shifted << 23));
}

INLINE vec vec_exp(vec x)
{
    static const float log2_of_e = 1.442695F;
    return vec_exp2(x * log2_of_e);
}
