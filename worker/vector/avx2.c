/* The operations on doubles for AVX2 with FMA. */
#include <immintrin.h>
#include <stdint.h>

typedef double vec __attribute__((vector_size(32), aligned(8), may_alias));
typedef uint64_t words __attribute__((vector_size(32), aligned(8), may_alias));

enum { LANES = 4 };

static inline vec vec_load_first(const double *from, size_t count)
{
    words wanted = (words){0, 1, 2, 3} - count; /* Their sign bits are set. */
    return _mm256_maskload_pd(from, (__m256i)wanted);
}

static inline vec vec_fma(vec a, vec b, vec c)
{
    return _mm256_fmadd_pd(a, b, c);
}

static inline vec vec_sqrt(vec a)
{
    return _mm256_sqrt_pd(a);
}

static inline words multiply_low_halves(words a, words b)
{
    return (words)_mm256_mul_epu32((__m256i)a, (__m256i)b);
}

#include "worker/vector/all.h"

const mc_vector_kernel mc_vectors_avx2 = {VECTOR_FUNCTIONS};
