#include "worker/learners/optimum.h"

static mc_packed_widths *solve(const mc_search *search, GError **error)
{
    mc_problem problem = mc_problem_from(search);
    if (!mc_problem_require_feasible(&problem, error) || !mc_problem_check(&problem, error))
        return NULL;
    g_auto(mc_best) best = mc_best_start(&problem);
    mc_problem_solve(&problem, mc_best_offer, &best);
    return mc_widths_pack(&best.widths);
}

bool mc_find_optimum(mc_context *context, const mc_search *search, mc_widths *widths,
                     GError **error)
{
    g_autofree char *label = mc_search_label(search);
    mc_packed_widths *optimum = mc_cache_take(context->cache, label);
    if (!optimum && !(optimum = solve(search, error)))
        return false;
    *widths = mc_widths_unpack(optimum);
    mc_cache_put(context->cache, label, optimum, g_free, widths->depth * sizeof(int));
    return true;
}
