/* Passes a source's objective on to its methods, their measures and their comparisons. */
#include "common/study/study.h"

static void list_measures(mc_method *method)
{
    static const char *const of_intervals[] = {"interval_coverage", "interval_width", NULL};
    const char *const *lists[] = {mc_objective_type_of(method->scored_by)->measures,
                                  method->spec.interval > 0 ? of_intervals : of_intervals + 2,
                                  method->listed_measures};
    size_t most = 1, count = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++)
        most += g_strv_length((char **)lists[i]);
    method->measures = mc_document_alloc(method->node->document, most, sizeof(char *));
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++)
        for (const char *const *name = lists[i]; *name; name++)
            if (!mc_fits_have_measure(*name) && !g_strv_contains(method->measures, *name))
                method->measures[count++] = *name;
}

static bool check_measures(const mc_method *method, GError **error)
{
    const mc_node *place = mc_node_get(method->node, "measures");
    for (const char **name = method->listed_measures; *name; name++) {
        if (g_str_has_prefix(*name, "interval_") && method->spec.interval == 0)
            return mc_node_refuse(place, error, "the measure %s needs an `interval`", *name);
        for (mc_objective_kind kind = MC_LOGISTIC; kind < MC_OBJECTIVES; kind++)
            if (kind != method->scored_by.kind &&
                g_strv_contains(mc_objective_types[kind].measures, *name))
                return mc_node_refuse(place, error, "the measure %s needs `objective: %s`", *name,
                                      mc_objective_types[kind].name);
    }
    return true;
}

static bool settle_method(const mc_source *source, mc_method *method, GError **error)
{
    const mc_learner_spec *spec = &method->spec;
    mc_objective wanted = spec->stated.place ? spec->stated.objective : source->stated.objective;
    method->objective = mc_learner_spec_can_fit(spec, wanted) ? wanted : (mc_objective){0};
    method->scored_by = wanted.kind != MC_SQUARED ? wanted : source->stated.objective;
    list_measures(method);
    if (spec->interval > 0 && method->scored_by.kind == MC_LOGISTIC)
        return mc_node_refuse(mc_node_get(method->node, "interval"), error,
                              "an `interval` is for a number, and this method predicts classes");
    return check_measures(method, error);
}

/* Sets `shared` to the objective of both, or of one against a prediction of the mean. */
static bool find_shared_objective(mc_objective a, mc_objective b, mc_objective *shared)
{
    *shared = a.kind == MC_SQUARED ? b : a;
    return b.kind == MC_SQUARED || mc_objectives_agree(*shared, b);
}

static bool settle_comparison(const mc_study *study, mc_scenario *scenario, int c, GError **error)
{
    mc_comparison *comparison = scenario->comparison[c];
    const mc_method *method = scenario->method[comparison->method];
    const mc_method *baseline = scenario->method[comparison->baseline];
    const mc_node *stated = mc_node_get(comparison->node, "loss");
    bool agree =
        find_shared_objective(method->scored_by, baseline->scored_by, &comparison->objective);
    if (!stated)
        comparison->loss = (int)mc_objective_loss(comparison->objective);
    mc_objective_kind needed = mc_loss_objective(comparison->loss);
    if (needed == MC_SQUARED || (agree && needed == comparison->objective.kind))
        return true;
    if (agree)
        return mc_node_refuse(stated, error, "the loss %s needs `objective: %s`",
                              mc_loss_names[comparison->loss], mc_objective_name_at((int)needed));
    if (!mc_comparisons_are_default(mc_node_get(study->root, "compare"), study->predictors))
        return mc_node_refuse(comparison->node, error,
                              "%s and %s predict different things, %s and %s, so neither's loss "
                              "suits both; compare others, or choose `loss: absolute`",
                              method->name, baseline->name,
                              mc_objective_text(method->scored_by).text,
                              mc_objective_text(baseline->scored_by).text);
    scenario->comparison[c] = NULL;
    return true;
}

static bool settle_confidence_set(const mc_study *study, mc_scenario *scenario, GError **error)
{
    mc_confidence_set *set = scenario->confidence_set;
    const mc_node *stated = mc_node_get(set->node, "loss");
    bool agree = true;
    set->objective = (mc_objective){0};
    for (int m = 0; m < mc_names_count(study->methods) && agree; m++)
        agree =
            !scenario->method[m] ||
            find_shared_objective(set->objective, scenario->method[m]->scored_by, &set->objective);
    if (!stated)
        set->loss = (int)mc_objective_loss(set->objective);
    mc_objective_kind needed = mc_loss_objective(set->loss);
    if (needed == MC_SQUARED || (agree && needed == set->objective.kind))
        return true;
    return agree ? mc_node_refuse(stated, error, "the loss %s needs `objective: %s`",
                                  mc_loss_names[set->loss], mc_objective_name_at((int)needed))
                 : mc_node_refuse(set->node, error,
                                  "the methods predict different things, so no objective's loss "
                                  "suits them all; give each objective a source of its own");
}

bool mc_scenario_settle(const mc_study *study, mc_scenario *scenario, GError **error)
{
    for (int m = 0; m < mc_names_count(study->methods); m++)
        if (scenario->method[m] && !settle_method(scenario->source, scenario->method[m], error) &&
            error)
            return false;
    for (int c = 0; c < mc_names_count(study->comparisons); c++)
        if (scenario->comparison[c] && !settle_comparison(study, scenario, c, error) && error)
            return false;
    return !scenario->confidence_set || settle_confidence_set(study, scenario, error) || !error;
}
