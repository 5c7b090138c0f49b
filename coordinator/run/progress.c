#include "coordinator/run/progress.h"

#include "common/base/clock.h"
#include "common/base/text.h"

#include <math.h>
#include <stdio.h>
#include <unistd.h>

static const double redraw_seconds = 0.2, first_line_seconds = 5, longest_gap_seconds = 300;

mc_progress mc_progress_start(mc_outlook outlook)
{
    bool terminal = isatty(STDERR_FILENO) && g_strcmp0(g_getenv("TERM"), "dumb") != 0;
    double now = mc_clock_wall();
    return (mc_progress){terminal, false, now,
                         now + (terminal ? redraw_seconds : first_line_seconds),
                         1 - (double)outlook.cells_left / (double)MAX(outlook.cells, 1)};
}

bool mc_progress_is_due(const mc_progress *progress)
{
    return mc_clock_wall() >= progress->next;
}

void mc_progress_show(mc_progress *progress, mc_outlook outlook, const char *unit)
{
    static const char full[] = "########################", empty[] = "........................";
    double elapsed = mc_clock_wall() - progress->start;
    bool measured = outlook.seconds_spent > 0;
    double of_this_run =
        measured ? outlook.seconds_spent / (outlook.seconds_spent + outlook.seconds_left) : 0;
    double share = progress->share_before + (1 - progress->share_before) * of_this_run;
    g_autofree char *left =
        measured ? g_strdup_printf(", about %s left",
                                   mc_text_from_seconds(elapsed * (1 / of_this_run - 1)).text)
                 : g_strdup("");
    g_autofree char *line = g_strdup_printf(
        "%.0f%%, %" G_GINT64_FORMAT " of %" G_GINT64_FORMAT " %s%s", floor(100 * share),
        outlook.cells - outlook.cells_left, outlook.cells, unit, left);
    if (progress->terminal) {
        int filled = (int)(share * (sizeof full - 1));
        fprintf(stderr, "\r[%.*s%s] %s\033[K", filled, full, empty + filled, line);
        progress->drawn = true;
    } else {
        mc_note("%s", line);
    }
    double gap = fmin(fmax(first_line_seconds, elapsed / 4), longest_gap_seconds);
    progress->next = mc_clock_wall() + (progress->terminal ? redraw_seconds : gap);
}

void mc_progress_hide(mc_progress *progress)
{
    if (progress->drawn)
        fputs("\r\033[K", stderr);
    progress->drawn = false;
}

const char *mc_progress_unit(const mc_study *study)
{
    if (study->scenarios == 0)
        return "searches";
    return study->searches ? "searches and replications" : "replications";
}
