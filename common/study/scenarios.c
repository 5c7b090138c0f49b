/* Crosses the sources with the vary values, and resolves each definition in each scenario. */
#include "common/base/limits.h"
#include "common/formula/variable.h"
#include "common/study/study.h"

bool mc_scenario_blame(const mc_study *study, const mc_scenario *scenario, GError **error)
{
    if (study->scenarios > 1)
        mc_error_append(error, " (in the scenario %s)", scenario->label);
    return false;
}

const char *mc_study_describe_point(const mc_study *study, const char *source,
                                    const mc_vary_point *point)
{
    g_autoptr(GString) text = g_string_new(source);
    for (int v = 0; v < point->count; v++)
        g_string_append_printf(text, ", %s=%s", point->vary[v].name, mc_vary_point_label(point, v));
    return mc_document_keep(study->document, text->str);
}

static void place_scenario(const mc_study *study, mc_scenario *scenario, int index, int *source)
{
    int *choice = mc_document_alloc(study->document, (size_t)study->varies, sizeof *choice);
    for (int v = study->varies - 1; v >= 0; v--) {
        choice[v] = index % study->vary[v].count;
        index /= study->vary[v].count;
    }
    *source = index;
    scenario->point = (mc_vary_point){study->varies, study->vary, choice};
    scenario->label =
        mc_study_describe_point(study, mc_names_list(study->sources)[index], &scenario->point);
}

int mc_study_find_scenario(const mc_study *study, const char *source, const char *const *labels)
{
    int index = mc_names_find(study->sources, source);
    for (int v = 0; v < study->varies && index >= 0; v++) {
        int choice = mc_names_find(study->vary[v].labels, labels[v]);
        index = choice < 0 ? -1 : index * study->vary[v].count + choice;
    }
    return index;
}

bool mc_scenario_has_methods(const mc_study *study, const mc_scenario *scenario)
{
    for (int m = 0; m < mc_names_count(study->methods); m++)
        if (scenario->method[m] || scenario->procedure[m])
            return true;
    return false;
}

int mc_scenario_trials(const mc_study *study, const mc_scenario *scenario)
{
    int trials = 0;
    for (int m = 0; m < mc_names_count(study->methods); m++)
        if (scenario->method[m] && scenario->method[m]->spec.folds &&
            !scenario->source->forecasting.window)
            trials += scenario->method[m]->spec.candidates;
    return trials;
}

int mc_scenario_parts(const mc_study *study, const mc_scenario *scenario)
{
    int parts = 0;
    for (int m = 0; m < mc_names_count(study->methods); m++)
        parts += scenario->procedure[m] ? scenario->procedure[m]->spec.parts
                 : scenario->method[m]  ? mc_scenario_origins(scenario)
                                        : 0;
    return parts;
}

static bool resolve_source(mc_study *study, mc_scenario *scenario, int source, int *definitions,
                           GError **error)
{
    const mc_node *data = mc_node_get(study->root, "data");
    const mc_node *node = mc_vary_substitute(&scenario->point, data->item[source], error);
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
    if (scenario->source)
        *definitions += scenario->source->definitions;
    return scenario->source;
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

static bool resolve_method(mc_study *study, mc_scenario *scenario, int m, mc_setting_scope scope,
                           int *definitions, GError **error)
{
    const mc_node *methods = mc_node_get(study->root, "methods");
    const mc_node *node = mc_vary_substitute(&scenario->point, methods->item[m], error);
    const char *name = methods->key[m]->text;
    if (!node)
        return false;
    if (mc_names_find(study->predictors, name) >= 0) {
        const mc_method *method = scenario->method[m] =
            mc_method_read(study->catalogue, name, node, scope, error);
        *definitions += method ? method->spec.variants : 0;
        return method;
    }
    const mc_procedure *procedure = scenario->procedure[m] =
        mc_procedure_read(study->catalogue, name, node, scenario->source, scope, error);
    for (mc_role role = 0; procedure && role < MC_ROLES; role++)
        *definitions += procedure->spec.learner[role].spec.variants;
    *definitions += procedure ? procedure->estimands : 0;
    return procedure;
}

static bool resolve_methods(mc_study *study, mc_scenario *scenario, int source, int *definitions,
                            GError **error)
{
    const mc_node *methods = mc_node_get(study->root, "methods");
    mc_setting_scope scope = scope_of(study, scenario);
    scenario->method =
        mc_document_alloc(study->document, (size_t)methods->count, sizeof(mc_method *));
    scenario->procedure =
        mc_document_alloc(study->document, (size_t)methods->count, sizeof(mc_procedure *));
    for (int m = 0; m < methods->count && *definitions <= MC_MAX_DEFINITIONS; m++) {
        bool runs = false;
        if (!mc_method_runs_in(methods->item[m], study->sources, source, &scenario->point, &runs,
                               error))
            return false;
        if (runs && !resolve_method(study, scenario, m, scope, definitions, error))
            return false;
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
        const mc_node *node =
            mc_vary_substitute(&scenario->point, mc_node_element(compare, c), error);
        mc_comparison *comparison =
            node ? mc_comparison_read(node, study->methods, scenario->source->forecasting.horizon,
                                      error)
                 : NULL;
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
        methods += scenario->method[m] != NULL;
    if (!node || methods < 2)
        return true;
    node = mc_vary_substitute(&scenario->point, node, error);
    scenario->confidence_set = node ? mc_confidence_set_read(node, methods, error) : NULL;
    return scenario->confidence_set;
}

/* `folds` is a default only where there is a choice, so it is written out if there always is. */
static void write_out_folds(const mc_study *study)
{
    const mc_node *methods = mc_node_get(study->root, "methods");
    for (int m = 0; m < methods->count; m++) {
        int folds = G_MAXINT;
        for (int s = 0; s < study->scenarios; s++)
            if (study->scenario[s].method[m])
                folds = MIN(folds, study->scenario[s].method[m]->spec.folds);
        if (folds > 0 && folds < G_MAXINT && !mc_node_get(methods->item[m], "folds"))
            mc_node_set(
                methods->item[m], "folds",
                mc_node_scalar(methods->item[m], mc_document_printf(study->document, "%d", folds)));
    }
}

bool mc_study_make_scenarios(mc_study *study, GError **error)
{
    gint64 count = mc_names_count(study->sources);
    for (int v = 0; v < study->varies && count <= MC_MAX_SCENARIOS; v++)
        count *= study->vary[v].count;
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
        mc_scenario_settle(study, scenario, NULL);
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
