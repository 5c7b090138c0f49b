/* The operations on doubles for AVX2 with FMA. */
#include <immintrin.h>

typedef double vec __attribute__((vector_size(32), aligned(8), may_alias));

enum { LANES = 4 };

static inline vec vec_fma(vec a, vec b, vec c)
{
    return _mm256_fmadd_pd(a, b, c);
}

#include "worker/vector/all.h"

const mc_vector_kernel mc_vectors_avx2 = {VECTOR_FUNCTIONS};
