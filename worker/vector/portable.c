/* The operations on doubles in plain C, which define what the others must do. */
#include <math.h>
#include <stddef.h>
#include <stdint.h>

typedef double vec __attribute__((vector_size(16), aligned(8), may_alias));
typedef uint64_t words __attribute__((vector_size(16), aligned(8), may_alias));

enum { LANES = 2 };

/* Loads fewer values than there are lanes, and fills the rest with zeros. */
static inline vec vec_load_first(const double *from, size_t count)
{
    return (vec){count ? from[0] : 0, 0};
}

static inline vec vec_fma(vec a, vec b, vec c)
{
    return (vec){fma(a[0], b[0], c[0]), fma(a[1], b[1], c[1])};
}

static inline vec vec_sqrt(vec a)
{
    return (vec){sqrt(a[0]), sqrt(a[1])};
}

static inline words multiply_low_halves(words a, words b)
{
    return (a & UINT32_MAX) * (b & UINT32_MAX);
}

#include "worker/vector/all.h"

const mc_vector_kernel mc_vectors_portable = {VECTOR_FUNCTIONS};
