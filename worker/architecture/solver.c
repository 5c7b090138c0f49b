#include "worker/architecture/solver.h"

#include <string.h>

extern const mc_solver mc_solver_exact, mc_solver_enumerate, mc_solver_lbfgs, mc_solver_slsqp;

static const mc_solver *const solvers[] = {&mc_solver_exact, &mc_solver_enumerate, &mc_solver_lbfgs,
                                           &mc_solver_slsqp, NULL};

static const char *const goals[] = {"max", "min", "all", NULL};

const mc_setting mc_search_settings[] = {
    {"inputs", mc_read_integer, offsetof(mc_search, inputs), .required = true, .least = 1,
     .most = MC_MAX_INPUTS},
    {"size", mc_read_integer, offsetof(mc_search, size), .required = true, .least = 1,
     .most = MC_MAX_SIZE},
    {"depth", mc_read_integer, offsetof(mc_search, depth), "optimal", .least = 1,
     .most = MC_MAX_DEPTH, .word = "optimal"},
    {"max_depth", mc_read_integer, offsetof(mc_search, max_depth), G_STRINGIFY(MC_USUAL_MAX_DEPTH),
     .least = 1, .most = MC_MAX_DEPTH},
    {"bound", mc_read_name, offsetof(mc_search, bound), "montufar", .choice_at = mc_bound_name_at},
    {"solver", mc_read_name, offsetof(mc_search, solver), "exact", .choice_at = mc_solver_name_at},
    {"goal", mc_read_name, offsetof(mc_search, goal), "max", .choices = goals},
    {0},
};

const char *mc_solver_name_at(int index)
{
    return solvers[index] ? solvers[index]->name : NULL;
}

mc_problem mc_problem_from(const mc_search *search)
{
    mc_problem problem = {
        .inputs = search->inputs, .size = search->size, .bound = mc_bound_find(search->bound)};
    for (int i = 0; goals[i]; i++)
        if (strcmp(goals[i], search->goal) == 0)
            problem.goal = (mc_goal)i;
    for (int i = 0; solvers[i]; i++)
        if (strcmp(solvers[i]->name, search->solver) == 0)
            problem.solver = solvers[i];
    if (problem.goal == MC_GOAL_ALL)
        problem.solver = &mc_solver_enumerate;
    problem.least_width = problem.bound->units_an_input * search->inputs;
    problem.least_depth = MAX(search->depth, 1);
    problem.most_depth =
        MIN(search->depth ? search->depth : search->max_depth, search->size / problem.least_width);
    return problem;
}

bool mc_problem_check(const mc_problem *problem, GError **error)
{
    return !mc_problem_is_feasible(problem) || problem->solver->check(problem, error);
}

int mc_problem_pieces(const mc_problem *problem)
{
    if (!mc_problem_is_feasible(problem))
        return 0;
    return problem->solver->pieces ? problem->solver->pieces(problem) : 1;
}

void mc_problem_solve(const mc_problem *problem, mc_widths_offer *offer, void *context)
{
    for (int piece = 1, pieces = mc_problem_pieces(problem); piece <= pieces; piece++)
        problem->solver->solve(problem, piece, offer, context);
}

mc_best mc_best_start(const mc_problem *problem)
{
    return (mc_best){.problem = problem, .regions = mc_integer_zero()};
}

void mc_best_clear(mc_best *best)
{
    mc_integer_clear(&best->regions);
}

static bool wins_tie(const mc_widths *a, const mc_widths *b)
{
    if (a->depth != b->depth)
        return a->depth < b->depth;
    int l = 0;
    while (l < a->depth - 1 && a->width[l] == b->width[l])
        l++;
    return a->width[l] > b->width[l];
}

void mc_best_offer(const mc_widths *widths, void *context)
{
    mc_best *best = context;
    const mc_problem *problem = best->problem;
    g_auto(mc_integer) regions = mc_integer_zero();
    mc_bound_value(regions.z, problem->bound, widths, problem->inputs);
    int lead = mpz_cmp(regions.z, best->regions.z) * (problem->goal == MC_GOAL_MIN ? -1 : 1);
    if (best->widths.depth == 0 || lead > 0 || (lead == 0 && wins_tie(widths, &best->widths))) {
        best->widths = *widths;
        mpz_swap(best->regions.z, regions.z);
    }
}

static void offer_at_its_depth(const mc_widths *widths, void *context)
{
    mc_best *best = context;
    mc_best_offer(widths, &best[MC_FREE_DEPTH]);
    mc_best_offer(widths, &best[widths->depth]);
}

GArray *mc_problem_optima(const mc_problem *problem)
{
    GArray *optima = g_array_new(FALSE, FALSE, sizeof(mc_best));
    g_array_set_clear_func(optima, (GDestroyNotify)mc_best_clear);
    for (int depth = 0; depth <= problem->most_depth; depth++)
        g_array_append_vals(optima, &(mc_best){problem, .regions = mc_integer_zero()}, 1);
    mc_problem_solve(problem, offer_at_its_depth, optima->data);
    return optima;
}
