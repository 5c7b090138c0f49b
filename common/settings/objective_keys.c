#include "common/settings/objective_keys.h"

static const mc_setting kind_setting = {"objective", .choice_at = mc_objective_name_at};
static const mc_setting quantile_setting = {"quantile", .above_least = true, .most = 1,
                                            .below_most = true};

bool mc_objective_read(const mc_node *map, mc_stated_objective *stated, GError **error)
{
    const mc_node *name = mc_node_get(map, "objective"), *level = mc_node_get(map, "quantile");
    int kind = level ? MC_QUANTILE : MC_SQUARED;
    double quantile = 0.5;
    if ((name && !mc_read_choice(&kind_setting, name, &kind, error)) ||
        (level && !mc_read_number(&quantile_setting, level, &quantile, error)))
        return false;
    if (level && kind != MC_QUANTILE)
        return mc_node_refuse(level, error, "`quantile` goes with `objective: quantile`, not %s",
                              mc_objective_name_at(kind));
    *stated = (mc_stated_objective){{kind, .quantile = kind == MC_QUANTILE ? quantile : 0},
                                    name ? name : level};
    return true;
}

mc_short_text mc_objective_text(mc_objective objective)
{
    mc_short_text text;
    g_snprintf(text.text, sizeof text.text, objective.kind == MC_QUANTILE ? "%s %.12g" : "%s",
               mc_objective_name_at((int)objective.kind), objective.quantile);
    return text;
}
