#include "coordinator/run/progress_bar.h"

#include "common/base/clock.h"
#include "common/base/error.h"
#include "common/base/text.h"

#include <math.h>
#include <stdio.h>
#include <unistd.h>

static const double redraw_seconds = 0.2, first_line_seconds = 5, longest_gap_seconds = 300;

mc_progress_bar mc_progress_bar_start(double share_before)
{
    bool terminal = isatty(STDERR_FILENO) && g_strcmp0(g_getenv("TERM"), "dumb") != 0;
    double now = mc_clock_wall();
    return (mc_progress_bar){.terminal = terminal,
                             .start = now,
                             .next = now + (terminal ? redraw_seconds : first_line_seconds),
                             .share_before = share_before};
}

bool mc_progress_bar_is_due(const mc_progress_bar *bar)
{
    return mc_clock_wall() >= bar->next;
}

void mc_progress_bar_show(mc_progress_bar *bar, double share, const char *counts)
{
    static const char full[] = "########################", empty[] = "........................";
    double elapsed = mc_clock_wall() - bar->start;
    double in_all = bar->share_before + (1 - bar->share_before) * share;
    g_autofree char *left =
        share > 0 ? g_strdup_printf(", about %s left",
                                    mc_text_from_seconds(elapsed * (1 / share - 1)).text)
                  : g_strdup("");
    g_autofree char *line = g_strdup_printf("%.0f%%, %s%s", floor(100 * in_all), counts, left);
    if (bar->terminal) {
        int filled = (int)(in_all * (sizeof full - 1));
        fprintf(stderr, "\r[%.*s%s] %s\033[K", filled, full, empty + filled, line);
        bar->drawn = true;
    } else {
        mc_note("%s", line);
    }
    double gap = fmin(fmax(first_line_seconds, elapsed / 4), longest_gap_seconds);
    bar->next = mc_clock_wall() + (bar->terminal ? redraw_seconds : gap);
}

void mc_progress_bar_hide(mc_progress_bar *bar)
{
    if (bar->drawn)
        fputs("\r\033[K", stderr);
    bar->drawn = false;
}
