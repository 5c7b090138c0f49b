/* Progress on standard error: a bar on a terminal, and ever rarer lines in a log. */
#pragma once

#include "coordinator/schedule/backlog.h"

typedef struct {
    bool terminal, drawn;
    double start, next;
    double share_before; /* that earlier runs had done */
} mc_progress;

mc_progress mc_progress_start(mc_outlook outlook);
bool mc_progress_is_due(const mc_progress *progress);

/* `unit` is what a cell is called. */
void mc_progress_show(mc_progress *progress, mc_outlook outlook, const char *unit);

/* Clears the bar, before anything else is printed. */
void mc_progress_hide(mc_progress *progress);

/* What to call several of a study's cells. */
const char *mc_progress_unit(const mc_study *study);
