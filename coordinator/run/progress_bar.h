/* Progress on standard error: a bar on a terminal, and ever rarer lines in a log. */
#pragma once

#include <stdbool.h>

typedef struct {
    bool terminal, drawn;
    double start, next;
    double share_before; /* that earlier runs had done */
} mc_progress_bar;

mc_progress_bar mc_progress_bar_start(double share_before);
bool mc_progress_bar_is_due(const mc_progress_bar *bar);

/* `share` is the fraction done of the work that was left at the start, or 0 if that is unknown. The
 * text `counts` follows the percentage. */
void mc_progress_bar_show(mc_progress_bar *bar, double share, const char *counts);

/* Clears the bar, before anything else is printed. */
void mc_progress_bar_hide(mc_progress_bar *bar);
