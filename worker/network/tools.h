/* What one thread lends to its estimators. None of it changes a stored result. */
#pragma once

#include "worker/network/kernel/kernel.h"

#include <stdatomic.h>

typedef struct {
    const mc_kernel *kernel;
    const atomic_bool *cancelled; /* once set, a fit may return early with anything */
    GHashTable *optima;           /* widths as text, by mc_search_label */
    double
        *skipped_seconds; /* in a pilot: a fit does a little, and adds what the rest would take */
} mc_tools;
