/* The exact optimum of a lower bound, by dynamic programming over (layers left, units left).
 *
 * A first pass works in logarithms. Exact integers then settle only the choices that it finds too
 * close to call, which are few: mostly the same layers in another order. */
#include "worker/architecture/solver.h"

#include <math.h>

typedef struct {
    mc_integer regions;
    int width; /* of the first layer */
} choice;

typedef struct {
    const mc_problem *problem;
    int sign;      /* scores are logarithms, negated for a minimum */
    double *inner; /* the score of a layer that is not the last, by width */
    double *best;  /* by state */
    choice **settled;
} table;

static size_t state(const table *t, int layers, int units)
{
    return (size_t)(layers - 1) * (t->problem->size + 1) + units;
}

static void score_all_states(table *t)
{
    const mc_problem *p = t->problem;
    int least = p->least_width;
    mc_bound_logs(p->bound, p->inputs, least, p->size, t->inner, t->best);
    for (int width = least; width <= p->size; width++) {
        t->inner[width] *= t->sign;
        t->best[width] *= t->sign;
    }
    for (int layers = 2; layers <= p->most_depth; layers++) {
        const double *rest = t->best + state(t, layers - 1, 0);
        double *best = t->best + state(t, layers, 0);
        for (int units = layers * least; units <= p->size; units++)
            best[units] = -INFINITY;
        for (int width = least; width <= p->size - (layers - 1) * least; width++)
            for (int left = (layers - 1) * least; left <= p->size - width; left++)
                best[left + width] = MAX(best[left + width], t->inner[width] + rest[left]);
    }
}

static const choice *settle(table *t, int layers, int units)
{
    const mc_problem *p = t->problem;
    size_t here = state(t, layers, units);
    if (t->settled[here])
        return t->settled[here];
    choice *best = t->settled[here] = g_new0(choice, 1);
    mpz_init(best->regions.z);
    if (layers == 1) {
        best->width = units;
        mc_hyperplane_regions(best->regions.z, units, p->inputs);
        return best;
    }
    g_auto(mc_integer) regions = mc_integer_zero();
    const double *rest = t->best + state(t, layers - 1, 0);
    double threshold = t->best[here] - MC_TOO_CLOSE;
    /* Widest first, so that it keeps a tie. */
    for (int width = units - (layers - 1) * p->least_width; width >= p->least_width; width--) {
        if (t->inner[width] + rest[units - width] < threshold)
            continue;
        p->bound->factor(regions.z, width, p->inputs);
        mpz_mul(regions.z, regions.z, settle(t, layers - 1, units - width)->regions.z);
        if (best->width == 0 || t->sign * mpz_cmp(regions.z, best->regions.z) > 0) {
            best->width = width;
            mpz_swap(best->regions.z, regions.z);
        }
    }
    return best;
}

static void solve(const mc_problem *problem, G_GNUC_UNUSED int piece, mc_widths_offer *offer,
                  void *context)
{
    size_t states = (size_t)problem->most_depth * (problem->size + 1);
    g_autofree double *inner = g_new0(double, problem->size + 1);
    g_autofree double *best = g_new0(double, states);
    g_autofree choice **settled = g_new0(choice *, states);
    table t = {problem, problem->goal == MC_GOAL_MIN ? -1 : 1, inner, best, settled};
    score_all_states(&t);
    for (int depth = problem->least_depth; depth <= problem->most_depth; depth++) {
        mc_widths widths = {.depth = depth};
        for (int l = 0, units = problem->size; l < depth; units -= widths.width[l++])
            widths.width[l] = settle(&t, depth - l, units)->width;
        offer(&widths, context);
    }
    for (size_t i = 0; i < states; i++)
        if (settled[i]) {
            mc_integer_clear(&settled[i]->regions);
            g_free(settled[i]);
        }
}

static bool check(const mc_problem *problem, GError **error)
{
    static const double most_steps = 2e10;
    if (!mc_problem_require_lower_bound(problem, error))
        return false;
    double steps_a_layer = (double)problem->size * problem->size;
    return steps_a_layer * problem->most_depth <= most_steps ||
           mc_refuse(error, "at size %d the exact solver takes a depth of at most %.0f",
                     problem->size, floor(most_steps / steps_a_layer));
}

const mc_solver mc_solver_exact = {.name = "exact", .check = check, .solve = solve};
