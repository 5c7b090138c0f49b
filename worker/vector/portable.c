/* The operations on doubles in plain C, which define what the others must do. */
#include <math.h>

typedef double vec __attribute__((vector_size(16), aligned(8), may_alias));

enum { LANES = 2 };

static inline vec vec_fma(vec a, vec b, vec c)
{
    return (vec){fma(a[0], b[0], c[0]), fma(a[1], b[1], c[1])};
}

#include "worker/vector/all.h"

const mc_vector_kernel mc_vectors_portable = {VECTOR_FUNCTIONS};
