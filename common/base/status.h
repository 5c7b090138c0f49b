/* How a fit turned out. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* The statuses run from best to worst. */
typedef enum { MC_OK, MC_COLLAPSED, MC_DIVERGED, MC_FIT_FAILED, MC_STATUSES } mc_status;

static const char *const mc_status_names[] = {"ok", "collapsed", "diverged", "failed", NULL};

/* Whether a fit with this status has predictions, and so a loss. */
static inline bool mc_status_has_loss(mc_status status)
{
    return status <= MC_COLLAPSED;
}
