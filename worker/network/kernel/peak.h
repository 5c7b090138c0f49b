/* The yardstick for the benchmarks: nothing but independent fused multiply-adds. */
#pragma once

#include "worker/network/kernel/vector.h"

static double peak(int64_t rounds)
{
    enum { CHAINS = LANES == 8 ? 12 : 16 }; /* AVX2 has only 16 registers */
    volatile float opaque = 0.5F;           /* keeps the compiler from folding the loop */
    vec chain[CHAINS], factor = vec_splat(opaque), term = vec_splat(opaque);
    UNROLLED
    for (int c = 0; c < CHAINS; c++)
        chain[c] = vec_splat(opaque);
    for (int64_t round = 0; round < rounds; round++) {
        UNROLLED
        for (int c = 0; c < CHAINS; c++)
            chain[c] = vec_fma(factor, term, chain[c]);
    }
    UNROLLED
    for (int c = 1; c < CHAINS; c++)
        chain[0] += chain[c];
    for (int lane = 0; lane < LANES; lane++)
        opaque = opaque + chain[0][lane];
    return 2.0 * LANES * CHAINS * (double)rounds;
}
