#include "common/study/scenarios.h"

#include "common/base/limits.h"
#include "common/settings/variable.h"
#include "common/study/estimand_names.h"
#include "common/study/losses.h"
#include "common/study/replications.h"

/* A label and a number of replications decide no row, so they are left out. A $ in a label is only
 * text. */
static mc_node *resolve(const mc_scenario *scenario, mc_node *definition, GError **error)
{
    if (mc_node_get(definition, "label") || mc_node_get(definition, "replications")) {
        definition = mc_node_copy(definition);
        mc_node_remove(definition, "label");
        mc_node_remove(definition, "replications");
    }
    return mc_vary_substitute(&scenario->point, definition, error);
}

static void place_scenario(const mc_study *study, mc_scenario *scenario, int index, int *source)
{
    int points = (int)study->points->len;
    *source = index / points;
    scenario->point =
        (mc_vary_point){study->varies, study->vary, study->points->pdata[index % points]};
    g_autofree char *label =
        mc_vary_point_describe(&scenario->point, mc_names_list(study->sources)[*source], -1);
    scenario->label = mc_document_keep(study->document, label);
}

static bool resolve_source(mc_study *study, mc_scenario *scenario, int source, int *definitions,
                           GError **error)
{
    const mc_node *data = mc_node_get(study->root, "data");
    const mc_node *node = resolve(scenario, data->item[source], error);
    if (!node)
        return false;
    const mc_node *train = mc_node_get(data->item[source], "train");
    for (int v = 0; train && study->rows_vary < 0 && v < study->varies; v++)
        if (study->vary[v].count > 1 && mc_name_is_in(train->text, study->vary[v].name))
            study->rows_vary = v;
    scenario->rows_vary = train && study->rows_vary >= 0 &&
                          mc_name_is_in(train->text, study->vary[study->rows_vary].name);
    scenario->source =
        mc_source_read(study->catalogue, data->key[source]->text, node, &scenario->point, error);
    if (!scenario->source)
        return false;
    *definitions += scenario->source->definitions;
    mc_estimand_names_read(study, scenario);
    return true;
}

static mc_setting_scope scope_of(const mc_study *study, const mc_scenario *scenario)
{
    const char **name = mc_document_alloc(study->document, (size_t)study->varies, sizeof *name);
    double *value = mc_document_alloc(study->document, (size_t)study->varies, sizeof *value);
    for (int v = 0; v < study->varies; v++) {
        name[v] = study->vary[v].name;
        value[v] = mc_vary_point_number(&scenario->point, v);
    }
    return (mc_setting_scope){scenario->source->structure, study->varies, name, value};
}

/* Sets `runs` to whether the method's `only` admits a scenario. Fails if `only` has a mistake. */
static bool read_only(const mc_node *node, const mc_names *sources, int source,
                      const mc_vary_point *point, bool *runs, GError **error)
{
    const mc_node *only = mc_node_get(node, "only");
    *runs = true;
    if (!only)
        return true;
    g_autofree const char **keys = g_new0(const char *, point->count + 2);
    keys[0] = "data";
    for (int v = 0; v < point->count; v++)
        keys[v + 1] = point->vary[v].name;
    if (!mc_node_check_map(only, "`only`", keys, error))
        return false;
    for (int k = 0; k < only->count; k++) {
        int v = mc_vary_find(point, only->key[k]->text);
        bool listed = false;
        if (mc_node_length(only->item[k]) == 0)
            return mc_node_refuse(only->item[k], error, "with no value here the method never runs");
        for (int i = 0; i < mc_node_length(only->item[k]); i++) {
            const mc_node *value = mc_node_element(only->item[k], i);
            int index = v < 0 ? mc_node_look_up(sources, value, "data source", error)
                              : mc_node_look_up(point->vary[v].labels,
                                                mc_node_scalar(value, mc_node_label(value)),
                                                "value", error);
            if (index < 0)
                return false;
            listed = listed || index == (v < 0 ? source : point->choice[v]);
        }
        *runs = *runs && listed;
    }
    return true;
}

static bool resolve_methods(mc_study *study, mc_scenario *scenario, int source, int *definitions,
                            GError **error)
{
    const mc_node *methods = mc_node_get(study->root, "methods");
    mc_method_setup setup = {study->catalogue, scenario, scope_of(study, scenario)};
    scenario->method =
        mc_document_alloc(study->document, (size_t)methods->count, sizeof(mc_method *));
    int of_source = MC_MAX_REPLICATIONS;
    if (!mc_replications_read(study, mc_node_get(study->root, "data")->item[source],
                              &scenario->point, &of_source, error))
        return false;
    for (int m = 0; m < methods->count && *definitions <= MC_MAX_DEFINITIONS; m++) {
        bool runs = false;
        if (!read_only(methods->item[m], study->sources, source, &scenario->point, &runs, error))
            return false;
        if (!runs)
            continue;
        const mc_node *node = resolve(scenario, methods->item[m], error);
        if (!node)
            return false;
        const mc_method_type *type =
            mc_method_type_of(study->catalogue, methods->item[m], scenario->source);
        mc_method *method = scenario->method[m] = mc_method_new(type, methods->key[m]->text, node);
        method->study_methods = study->methods;
        method->scenario = scenario;
        method->most_replications = of_source;
        if (!mc_replications_read(study, methods->item[m], &scenario->point,
                                  &method->most_replications, error) ||
            !type->read(method, setup, error))
            return false;
        *definitions += method->definitions;
    }
    return true;
}

static bool resolve_comparisons(mc_study *study, mc_scenario *scenario, int *definitions,
                                GError **error)
{
    mc_node *compare = mc_node_get(study->root, "compare");
    int count = mc_node_length(compare);
    scenario->comparison =
        mc_document_alloc(study->document, (size_t)count, sizeof(mc_comparison *));
    for (int c = 0; c < count; c++) {
        const mc_node *node = resolve(scenario, mc_node_element(compare, c), error);
        mc_comparison *comparison =
            node ? mc_comparison_read(node, study->methods, scenario->source, error) : NULL;
        if (!comparison)
            return false;
        if (scenario->method[comparison->method] && scenario->method[comparison->baseline])
            scenario->comparison[c] = comparison;
    }
    *definitions += count;
    return true;
}

static bool resolve_confidence_set(const mc_study *study, mc_scenario *scenario, GError **error)
{
    mc_node *node = mc_node_get(study->root, "confidence_set");
    int methods = 0;
    for (int m = 0; m < mc_names_count(study->methods); m++)
        methods += mc_method_predicts(scenario->method[m]);
    if (!node || methods < 2)
        return true;
    node = mc_vary_substitute(&scenario->point, node, error);
    scenario->confidence_set =
        node ? mc_confidence_set_read(node, methods, scenario->source, error) : NULL;
    return scenario->confidence_set;
}

/* `folds` is a default only where there is a choice, so it is written out if there always is. */
static void write_out_folds(const mc_study *study)
{
    const mc_node *methods = mc_node_get(study->root, "methods");
    for (int m = 0; m < methods->count; m++) {
        int folds = G_MAXINT;
        for (int s = 0; s < study->scenarios; s++)
            if (mc_method_predicts(study->scenario[s].method[m]))
                folds = MIN(folds, study->scenario[s].method[m]->learner->folds);
        if (folds > 0 && folds < G_MAXINT && !mc_node_get(methods->item[m], "folds"))
            mc_node_set(
                methods->item[m], "folds",
                mc_node_scalar(methods->item[m], mc_document_printf(study->document, "%d", folds)));
    }
}

bool mc_study_make_scenarios(mc_study *study, GError **error)
{
    gint64 count = (gint64)mc_names_count(study->sources) * study->points->len;
    if (count > MC_MAX_SCENARIOS)
        return mc_node_refuse(mc_node_get(study->root, study->varies ? "vary" : "data"), error,
                              "the sources and vary values make more than %d scenarios",
                              MC_MAX_SCENARIOS);
    study->scenarios = (int)count;
    study->scenario = mc_document_alloc(study->document, (size_t)count, sizeof(mc_scenario));
    for (int s = 0, definitions = 0; s < study->scenarios; s++) {
        mc_scenario *scenario = &study->scenario[s];
        int source = 0;
        place_scenario(study, scenario, s, &source);
        /* A mistake that the first scenario of a source shows rarely depends on the vary values. */
        int each = study->scenarios / mc_names_count(study->sources);
        bool first = s % each == 0;
        if (!resolve_source(study, scenario, source, &definitions, error) ||
            !resolve_methods(study, scenario, source, &definitions, error) ||
            !resolve_comparisons(study, scenario, &definitions, error) ||
            !resolve_confidence_set(study, scenario, error))
            return !first && mc_scenario_blame(study, scenario, error);
        mc_scenario_settle_losses(study, scenario, NULL);
        /* The source's other scenarios will have as many variables, and compiling them takes a
         * while. */
        gint64 to_come = (gint64)scenario->source->definitions * (each - 1 - s % each);
        if (definitions + to_come > MC_MAX_DEFINITIONS)
            return mc_node_refuse(study->root, error,
                                  "over all scenarios, the study has more than %d variables, tuned "
                                  "settings and comparisons; split it",
                                  MC_MAX_DEFINITIONS);
    }
    write_out_folds(study);
    return true;
}
