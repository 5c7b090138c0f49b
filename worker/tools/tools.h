/* What one thread lends to its estimators. None of it changes a stored result. */
#pragma once

#include "common/base/clock.h"
#include "worker/network/kernel/kernel.h"
#include "worker/tools/crew.h"

#include <stdatomic.h>

/* What a whole fit adds to a count of progress. */
#define MC_WHOLE_FIT 1e12

typedef struct {
    const mc_kernel *kernel;
    const atomic_bool *cancelled; /* once set, a fit may return early with anything */
    GHashTable *optima;           /* widths as text, by mc_search_label */
    const char *folder;           /* where commands run */
    GHashTable *children;         /* the running ones, by their words as JSON */
    double *seconds_elsewhere;    /* that they have taken */
    /* In a pilot, a fit does a little, and adds what the rest would take: */
    double *skipped_seconds;
    /* For a fit on its own: */
    mc_crew *crew;
    atomic_llong *progress;
} mc_tools;

/* Without `cancelled`, nothing is ever cancelled. */
mc_tools mc_tools_new(const mc_kernel *kernel, const atomic_bool *cancelled, const char *folder);
void mc_tools_clear(mc_tools *tools);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(mc_tools, mc_tools_clear)

/* The seconds of work that the thread has done, or had done for it, or skipped. */
static inline double mc_tools_clock(const mc_tools *tools)
{
    return mc_clock_thread() + *tools->seconds_elsewhere +
           (tools->skipped_seconds ? *tools->skipped_seconds : 0);
}
