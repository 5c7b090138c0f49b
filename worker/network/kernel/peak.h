/* The benchmarks measure the peak rate with this loop of independent fused multiply-adds. */
#pragma once

#include "worker/network/kernel/vector.h"

static double peak(int64_t rounds)
{
    enum { CHAINS = LANES == 8 ? 12 : 16 }; /* AVX2 has only 16 registers */
    volatile float unknown = 0.5F;          /* keeps the compiler from folding the loop */
    vec chain[CHAINS], factor = vec_splat(unknown), term = vec_splat(unknown);
    UNROLLED
    for (int c = 0; c < CHAINS; c++)
        chain[c] = vec_splat(unknown);
    for (int64_t round = 0; round < rounds; round++) {
        UNROLLED
        for (int c = 0; c < CHAINS; c++)
            chain[c] = vec_fma(factor, term, chain[c]);
    }
    UNROLLED
    for (int c = 1; c < CHAINS; c++)
        chain[0] += chain[c];
    for (int lane = 0; lane < LANES; lane++)
        unknown = unknown + chain[0][lane];
    return 2.0 * LANES * CHAINS * (double)rounds;
}
