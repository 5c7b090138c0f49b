/* What one thread lends to its estimators. None of it changes a stored result. */
#pragma once

#include "common/base/clock.h"
#include "worker/network/kernel/kernel.h"

#include <stdatomic.h>

typedef struct {
    const mc_kernel *kernel;
    const atomic_bool *cancelled; /* once set, a fit may return early with anything */
    GHashTable *optima;           /* widths as text, by mc_search_label */
    double
        *skipped_seconds; /* in a pilot: a fit does a little, and adds what the rest would take */
    const char *folder;   /* where commands run */
    GHashTable *children; /* the running ones, by their words as JSON */
    double *seconds_elsewhere; /* that they have taken */
} mc_tools;

/* The seconds of work that the thread has done, or had done for it, or skipped. */
static inline double mc_tools_clock(const mc_tools *tools)
{
    return mc_clock_thread() + *tools->seconds_elsewhere +
           (tools->skipped_seconds ? *tools->skipped_seconds : 0);
}
