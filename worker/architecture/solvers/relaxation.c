#include "worker/architecture/solvers/relaxation.h"

#include <math.h>

/* log S(width, inputs) for a real width of at least `inputs`, where C(w, j) = w (w-1) ... / j!. */
static double log_regions(double width, int inputs, double *derivative)
{
    double term = 1, sum = 1, term_slope = 0, weighted_slopes = 0, log_scale = 0;
    for (int j = 1; j <= inputs; j++) {
        term *= (width - j + 1) / j;
        term_slope += 1 / (width - j + 1);
        sum += term;
        weighted_slopes += term * term_slope;
        /* In units of the sum, nothing overflows. */
        log_scale += log(sum);
        term /= sum;
        weighted_slopes /= sum;
        sum = 1;
    }
    *derivative = weighted_slopes;
    return log_scale;
}

double mc_relaxed_score(const mc_problem *problem, int depth, const double *widths,
                        double *gradient)
{
    double sign = problem->goal == MC_GOAL_MIN ? -1 : 1, inputs = problem->inputs, slope = 0;
    double score = log_regions(widths[depth - 1], problem->inputs, &slope);
    if (gradient)
        gradient[depth - 1] = sign * slope;
    for (int l = 0; l < depth - 1; l++) {
        double folds = widths[l] / inputs + problem->bound->smooth_shift;
        score += inputs * log(folds);
        if (gradient)
            gradient[l] = sign / folds;
    }
    return sign * score;
}

nlopt_opt mc_relaxed_optimizer(const mc_problem *problem, int depth, nlopt_algorithm algorithm,
                               int count)
{
    nlopt_opt optimizer = nlopt_create(algorithm, (unsigned)count);
    nlopt_set_lower_bounds1(optimizer, problem->least_width);
    nlopt_set_upper_bounds1(optimizer, problem->size - (depth - 1) * problem->least_width);
    nlopt_set_xtol_rel(optimizer, 1e-10);
    nlopt_set_maxeval(optimizer, 2000);
    return optimizer;
}

/* Rounds down, then moves single units where the rounding is furthest off. Ties favour earlier
 * layers, and count as ties within the optimizers' tolerance. */
static void round_widths(const mc_problem *problem, const double *real, mc_widths *widths)
{
    int missing = problem->size;
    for (int l = 0; l < widths->depth; l++) {
        widths->width[l] = (int)fmin(fmax(real[l], problem->least_width), problem->size);
        missing -= widths->width[l];
    }
    for (int move = missing > 0 ? 1 : -1; missing != 0; missing -= move) {
        int chosen = -1;
        for (int l = 0; l < widths->depth; l++)
            if (widths->width[l] + move >= problem->least_width &&
                (chosen < 0 || move * (real[l] - widths->width[l]) >
                                   move * (real[chosen] - widths->width[chosen]) + 1e-4))
                chosen = l;
        g_assert(chosen >= 0); /* the problem is feasible */
        widths->width[chosen] += move;
    }
}

void mc_relaxed_solve(const mc_problem *problem, G_GNUC_UNUSED int piece, mc_widths_offer *offer,
                      void *context)
{
    for (int depth = problem->least_depth; depth <= problem->most_depth; depth++) {
        g_autofree double *real = g_new(double, depth);
        for (int l = 0; l < depth; l++)
            real[l] = (double)problem->size / depth;
        if (depth > 1 && problem->size > depth * problem->least_width)
            problem->solver->search(problem, depth, real);
        mc_widths widths = {.depth = depth};
        round_widths(problem, real, &widths);
        offer(&widths, context);
    }
}

bool mc_relaxed_check(const mc_problem *problem, GError **error)
{
    enum { MOST_LAYERS = 200 }; /* SLSQP takes the cube of this a step */
    return mc_problem_require_lower_bound(problem, error) &&
           (problem->most_depth <= MOST_LAYERS ||
            mc_refuse(error, "the solver `%s` takes a depth of at most %d; use `exact`",
                      problem->solver->name, MOST_LAYERS));
}
