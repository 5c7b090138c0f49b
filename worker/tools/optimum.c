#include "worker/tools/optimum.h"

bool mc_find_optimum(const mc_tools *tools, const mc_search *search, mc_widths *widths,
                     GError **error)
{
    g_autofree char *label = mc_search_label(search);
    const char *known = g_hash_table_lookup(tools->optima, label);
    if (known)
        return mc_widths_from_text(known, widths);
    mc_problem problem = mc_problem_from(search);
    if (!mc_problem_require_feasible(&problem, error) || !mc_problem_check(&problem, error))
        return false;
    g_auto(mc_best) best = mc_best_start(&problem);
    mc_problem_solve(&problem, mc_best_offer, &best);
    *widths = best.widths;
    g_hash_table_insert(tools->optima, g_steal_pointer(&label), mc_widths_to_text(widths));
    return true;
}
