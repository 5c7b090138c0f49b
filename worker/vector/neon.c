/* The operations on doubles for 64-bit Arm. */
#include <arm_neon.h>
#include <stddef.h>
#include <stdint.h>

typedef double vec __attribute__((vector_size(16), aligned(8), may_alias));
typedef uint64_t words __attribute__((vector_size(16), aligned(8), may_alias));

enum { LANES = 2 };

static inline vec vec_load_first(const double *from, size_t count)
{
    return (vec){count ? from[0] : 0, 0};
}

static inline vec vec_fma(vec a, vec b, vec c)
{
    return vfmaq_f64(c, a, b);
}

static inline vec vec_sqrt(vec a)
{
    return vsqrtq_f64(a);
}

static inline words multiply_low_halves(words a, words b)
{
    return vmull_u32(vmovn_u64(a), vmovn_u64(b));
}

#include "worker/vector/all.h"

const mc_vector_kernel mc_vectors_neon = {VECTOR_FUNCTIONS};
