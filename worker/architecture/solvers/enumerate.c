/* Tries every architecture. The space falls into pieces of about equal length, each a stretch of
 * the architectures of one depth in the order "widest layers first". */
#include "worker/architecture/solver.h"

#include <math.h>

static const double most_with_lower_bound = 1e12, most_with_upper_bound = 1e8;

static double count_at(const mc_problem *problem, int depth)
{
    return mc_architecture_count(problem->size, depth, problem->least_width);
}

static double count_all(const mc_problem *problem)
{
    double count = 0;
    for (int depth = problem->least_depth; depth <= problem->most_depth; depth++)
        count += count_at(problem, depth);
    return count;
}

static gint64 piece_length(const mc_problem *problem)
{
    enum { MOST_PIECES = 10000 };
    double shortest = problem->bound->factor ? 4e6 : 1e4; /* some hundredths of a second */
    return (gint64)fmax(shortest, ceil(count_all(problem) / MOST_PIECES));
}

static int pieces_at(const mc_problem *problem, int depth, gint64 length)
{
    return (int)(((gint64)count_at(problem, depth) + length - 1) / length);
}

static int count_pieces(const mc_problem *problem)
{
    gint64 length = piece_length(problem);
    int pieces = 0;
    for (int depth = problem->least_depth; depth <= problem->most_depth; depth++)
        pieces += pieces_at(problem, depth, length);
    return pieces;
}

/* Sets the widths to the architecture that has `skipped` before it. */
static void seek(const mc_problem *problem, gint64 skipped, mc_widths *widths)
{
    int units = problem->size, least = problem->least_width;
    for (int l = 0; l < widths->depth; l++) {
        /* At its widest, this layer leaves one way to fill the rest. Each unit less leaves more. */
        int layers_after = widths->depth - 1 - l, width = units - layers_after * least;
        gint64 ways = 1;
        while (skipped >= ways) {
            skipped -= ways;
            width--;
            ways = (gint64)mc_architecture_count(units - width, layers_after, least);
        }
        widths->width[l] = width;
        units -= width;
    }
}

/* Moves on to the next architecture. Returns the first layer that changed, or -1 at the end. */
static int step(mc_widths *widths, int least)
{
    int *width = widths->width, last = widths->depth - 1, l = last - 1;
    while (l >= 0 && width[l] == least)
        l--;
    if (l >= 0) {
        int freed = width[last] + 1;
        width[l]--;
        width[last] = least;
        width[l + 1] = freed;
    }
    return l;
}

/* Passes on only the architectures whose logarithm is close to the best so far. */
static void offer_the_near_best(const mc_problem *problem, mc_widths *widths, gint64 count,
                                mc_widths_offer *offer, void *context)
{
    g_autofree double *inner = g_new0(double, problem->size + 1);
    g_autofree double *last = g_new0(double, problem->size + 1);
    g_autofree double *before = g_new0(double, widths->depth); /* the earlier layers' sum */
    mc_bound_logs(problem->bound, problem->inputs, problem->least_width, problem->size, inner,
                  last);
    double sign = problem->goal == MC_GOAL_MIN ? -1 : 1, best = -INFINITY;
    int end = widths->depth - 1;
    for (int changed = 0; changed >= 0 && count-- > 0;
         changed = step(widths, problem->least_width)) {
        for (int l = changed; l < end; l++)
            before[l + 1] = before[l] + inner[widths->width[l]];
        double score = sign * (before[end] + last[widths->width[end]]);
        if (score >= best - MC_TOO_CLOSE) {
            best = MAX(best, score);
            offer(widths, context);
        }
    }
}

static void solve(const mc_problem *problem, int piece, mc_widths_offer *offer, void *context)
{
    gint64 length = piece_length(problem);
    mc_widths widths = {.depth = problem->least_depth};
    while (piece > pieces_at(problem, widths.depth, length))
        piece -= pieces_at(problem, widths.depth++, length);
    seek(problem, (piece - 1) * length, &widths);
    if (problem->bound->factor && problem->goal != MC_GOAL_ALL) {
        offer_the_near_best(problem, &widths, length, offer, context);
        return;
    }
    do
        offer(&widths, context);
    while (--length > 0 && step(&widths, problem->least_width) >= 0);
}

static bool check(const mc_problem *problem, GError **error)
{
    double count = count_all(problem);
    if (problem->goal == MC_GOAL_ALL) {
        /* A row has its widths, and at most 2^size regions. */
        double most =
            fmin(MC_MAX_LISTED, floor(MC_MAX_RECORD_BYTES /
                                      (100 + 6.0 * problem->most_depth + 0.31 * problem->size)));
        return count <= most || mc_refuse(error,
                                          "there are %.3g architectures, and `goal: all` lists at "
                                          "most %.0f; lower the depth or the size",
                                          count, most);
    }
    double most = problem->bound->factor ? most_with_lower_bound : most_with_upper_bound;
    return count <= most ||
           mc_refuse(error,
                     "there are %.3g architectures, and `enumerate` tries at most %.0g; lower the "
                     "depth or the size%s",
                     count, most, problem->bound->factor ? ", or use the solver `exact`" : "");
}

const mc_solver mc_solver_enumerate = {
    .name = "enumerate", .check = check, .pieces = count_pieces, .solve = solve};
