/* The operations on doubles for AVX-512F. */
#include <immintrin.h>
#include <stdint.h>

typedef double vec __attribute__((vector_size(64), aligned(8), may_alias));
typedef uint64_t words __attribute__((vector_size(64), aligned(8), may_alias));

enum { LANES = 8 };

static inline vec vec_load_first(const double *from, size_t count)
{
    return _mm512_maskz_loadu_pd((__mmask8)((1U << count) - 1), from);
}

static inline vec vec_fma(vec a, vec b, vec c)
{
    return _mm512_fmadd_pd(a, b, c);
}

static inline vec vec_sqrt(vec a)
{
    return _mm512_sqrt_pd(a);
}

static inline words multiply_low_halves(words a, words b)
{
    return (words)_mm512_mul_epu32((__m512i)a, (__m512i)b);
}

#include "worker/vector/all.h"

const mc_vector_kernel mc_vectors_avx512 = {VECTOR_FUNCTIONS};
