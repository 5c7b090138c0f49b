#include "common/study/estimand_names.h"

static const char key[] = "estimand_names";

static mc_node *find(const mc_study *study, const char *owner)
{
    mc_node *names = mc_node_get(mc_node_get(study->root, key), owner);
    return names && names->kind == MC_LIST ? names : NULL;
}

void mc_estimand_names_read(const mc_study *study, const mc_scenario *scenario)
{
    mc_source *source = scenario->source;
    if (!source->estimands_function)
        return;
    const mc_node *names = find(study, scenario->label);
    names = names ? names : find(study, source->name);
    mc_node *estimands = mc_node_at(source->estimands_function, MC_MAP);
    for (int e = 0; names && e < names->count; e++)
        mc_node_append(estimands, names->item[e], mc_node_scalar(estimands, "computed"));
    source->estimands = estimands;
}

void mc_estimand_names_write(mc_study *study, const mc_scenario *scenario, mc_node *names)
{
    const mc_node *usual = find(study, scenario->source->name);
    mc_node *all = mc_node_find_or_add(study->root, key, MC_MAP);
    if (!usual || !g_str_equal(mc_node_json(usual), mc_node_json(names)))
        mc_node_set(all, usual ? scenario->label : scenario->source->name, names);
    mc_estimand_names_read(study, scenario);
}
