#include "common/study/study.h"

#include "common/base/limits.h"
#include "common/study/revisions.h"
#include "common/yaml/yaml.h"

#include <string.h>

mc_study *mc_study_new(const mc_catalogue *catalogue, const char *path)
{
    mc_study *study = g_atomic_rc_box_new(mc_study);
    *study = (mc_study){.document = mc_document_new(path),
                        .catalogue = catalogue,
                        .rows_vary = -1,
                        .points = g_ptr_array_new(),
                        .point_keys = mc_names_new(),
                        .files = g_hash_table_new_full(g_str_hash, g_str_equal, g_free,
                                                       (GDestroyNotify)g_bytes_unref),
                        .sources = mc_names_new(),
                        .methods = mc_names_new(),
                        .predictors = mc_names_new(),
                        .comparisons = mc_names_new(),
                        .search_labels = mc_names_new()};
    study->scenario = mc_document_alloc(study->document, 0, sizeof(mc_scenario)); /* never NULL */
    study->spare_runners = mc_document_alloc(study->document, 1, sizeof(GData *));
    return study;
}

mc_study *mc_study_share(mc_study *study)
{
    return g_atomic_rc_box_acquire(study);
}

static void clear_study(gpointer data)
{
    mc_study *study = data;
    for (int v = 0; v < study->varies; v++)
        mc_vary_clear(&study->vary[v]);
    g_ptr_array_unref(study->points);
    mc_names_free(study->point_keys);
    g_datalist_clear(study->spare_runners);
    g_hash_table_unref(study->files);
    mc_names_free(study->sources);
    mc_names_free(study->methods);
    mc_names_free(study->predictors);
    mc_names_free(study->comparisons);
    mc_names_free(study->search_labels);
    mc_document_free(study->document);
}

void mc_study_free(mc_study *study)
{
    if (study)
        g_atomic_rc_box_release_full(study, clear_study);
}

mc_node *mc_study_section(const mc_study *study, const char *key)
{
    mc_node *node = mc_node_get(study->root, key);
    return node && !mc_node_is(node, "") ? node : NULL;
}

const mc_own_summary *mc_study_own_summary(const mc_study *study, const char *name)
{
    for (int i = 0; i < study->own_summaries; i++)
        if (strcmp(study->own_summary[i].name, name) == 0)
            return &study->own_summary[i];
    return NULL;
}

char *mc_study_text(const mc_study *study)
{
    return mc_yaml_write(study->root);
}

const mc_method *mc_scenario_method(const mc_study *study, const mc_scenario *scenario,
                                    const char *name)
{
    int m = mc_names_find(study->methods, name);
    return m < 0 ? NULL : scenario->method[m];
}

bool mc_scenario_needs_frame(const mc_study *study, const mc_scenario *scenario)
{
    for (int m = 0; m < mc_names_count(study->methods); m++)
        if (scenario->method[m] && !scenario->method[m]->type->is_function)
            return true;
    return false;
}

double mc_scenario_stored_bytes(const mc_study *study, const mc_scenario *scenario,
                                bool keeps_predictions)
{
    double bytes = 0;
    for (int c = 0; c < mc_names_count(study->comparisons); c++)
        if (scenario->comparison[c]) /* Its name has those of both methods, which follow it too. */
            bytes += mc_row_bytes(MC_TESTS) + 2.0 * (double)strlen(scenario->comparison[c]->name);
    for (int m = 0; m < mc_names_count(study->methods); m++) {
        const mc_method *method = scenario->method[m];
        bytes += method ? method->type->stored_bytes(method, scenario, keeps_predictions) : 0;
    }
    return bytes;
}

bool mc_scenario_is_within_record_limit(const mc_study *study, const mc_scenario *scenario,
                                        bool keeps_predictions)
{
    return 2 * mc_scenario_stored_bytes(study, scenario, keeps_predictions) < MC_MAX_RECORD_BYTES;
}

void mc_scenario_withdraw_truth(mc_study *study, mc_scenario *scenario)
{
    scenario->source->has_truth = false;
    mc_node *map = mc_node_find_or_add(study->root, "uncentred", MC_MAP);
    mc_node_set(map, scenario->label, mc_node_scalar(map, "true"));
}

bool mc_scenario_truth_is_withdrawn(const mc_study *study, const mc_scenario *scenario)
{
    return mc_node_get(mc_node_get(study->root, "uncentred"), scenario->label);
}

bool mc_scenario_blame(const mc_study *study, const mc_scenario *scenario, GError **error)
{
    if (study->scenarios > 1)
        mc_error_append(error, " (in the scenario %s)", scenario->label);
    return false;
}
