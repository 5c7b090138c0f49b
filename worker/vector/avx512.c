/* The operations on doubles for AVX-512F. */
#include <immintrin.h>

typedef double vec __attribute__((vector_size(64), aligned(8), may_alias));

enum { LANES = 8 };

static inline vec vec_fma(vec a, vec b, vec c)
{
    return _mm512_fmadd_pd(a, b, c);
}

#include "worker/vector/all.h"

const mc_vector_kernel mc_vectors_avx512 = {VECTOR_FUNCTIONS};
