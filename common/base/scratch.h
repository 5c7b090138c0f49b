/* Room for numbers that a function needs only until it returns. A little of it lies on the stack,
 * because allocating would be much of a small fit's time. */
#pragma once

#include <glib.h>

enum { MC_SCRATCH_ON_STACK = 1024 };

typedef struct {
    double *on_heap;
    _Alignas(64) double on_stack[MC_SCRATCH_ON_STACK];
} mc_scratch;

/* Call it once, right after the declaration. The numbers start as anything. */
static inline double *mc_scratch_open(mc_scratch *scratch, size_t count)
{
    scratch->on_heap = count > MC_SCRATCH_ON_STACK ? g_new(double, count) : NULL;
    return scratch->on_heap ? scratch->on_heap : scratch->on_stack;
}

static inline void mc_scratch_clear(mc_scratch *scratch)
{
    if (scratch->on_heap)
        g_free(scratch->on_heap);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(mc_scratch, mc_scratch_clear)
