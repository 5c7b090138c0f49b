#include "common/study/load.h"

#include "common/base/file.h"
#include "common/base/limits.h"
#include "common/base/text.h"
#include "common/base/version.h"
#include "common/settings/grid.h"
#include "common/settings/numerics.h"
#include "common/study/labels.h"
#include "common/study/points.h"
#include "common/study/precision.h"
#include "common/study/replications.h"
#include "common/study/revisions.h"
#include "common/study/scenarios.h"
#include "common/yaml/range.h"
#include "common/yaml/yaml.h"

#include <string.h>

static bool read_study_name(const mc_setting *setting, const mc_node *value, void *field,
                            GError **error)
{
    if (strchr(value->text, '/'))
        return mc_node_refuse(value, error,
                              "the name is also the results file's, so it cannot hold a /; use -o "
                              "to choose a folder");
    return mc_node_check_label(value, error) && mc_read_text(setting, value, field, error);
}

static const mc_setting scalars[] = {
    {"name", read_study_name, offsetof(mc_study, name)},
    {"folder", mc_read_text, offsetof(mc_study, folder)},
    {"seed", mc_read_seed, offsetof(mc_study, seed), "1"},
    {"numerics", mc_read_integer, offsetof(mc_study, numerics), G_STRINGIFY(MC_NUMERICS_VERSION),
     .least = 1, .most = MC_NUMERICS_VERSION},
    {"replications", mc_read_integer, offsetof(mc_study, replications), "1", .least = 1,
     .most = MC_MAX_REPLICATIONS},
    {"predictions", mc_read_integer, offsetof(mc_study, predictions), "1",
     .most = MC_MAX_REPLICATIONS, .word = "all", .word_value = MC_MAX_REPLICATIONS},
    {0},
};

/* A run adds these to the study that it stores. */
static bool check_added_sections(const mc_study *study, GError **error)
{
    static const char *const keys[] = {"checksums", "functions", "regressors", "uncentred"};
    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++) {
        const mc_node *section = mc_node_get(study->root, keys[i]);
        g_autofree char *what = g_strdup_printf("`%s`", keys[i]);
        if (section && !mc_node_check_map(section, what, NULL, error))
            return false;
    }
    return true;
}

static bool read_scalars(mc_study *study, const char *path, GError **error)
{
    if (!mc_node_get(study->root, "name")) {
        g_autofree char *stem = g_filename_display_basename(path);
        char *dot = strrchr(stem, '.');
        if (dot && dot > stem)
            *dot = '\0';
        mc_node_set(study->root, "name", mc_node_string(study->root, stem));
    }
    mc_settings_complete(scalars, study->root);
    if (!mc_settings_read(scalars, study->root, NULL, study, NULL, error) ||
        !check_added_sections(study, error))
        return false;
    g_autofree char *beside = g_path_get_dirname(path);
    g_autofree char *absolute = g_canonicalize_filename(beside, NULL);
    g_autofree char *folder =
        g_canonicalize_filename(study->folder ? study->folder : ".", absolute);
    study->folder = mc_document_keep(study->document, folder);
    return true;
}

/* The methods have not been checked yet, and their mistakes are found later. */
static bool has_predictors(const mc_study *study, const char *source)
{
    const mc_node *methods = mc_study_section(study, "methods");
    for (int m = 0; m < methods->count; m++) {
        const mc_node *method = methods->item[m];
        if (!mc_method_type_of(study->catalogue, method, NULL)->predicts)
            continue;
        mc_node *listed = mc_node_get(mc_node_get(method, "only"), "data");
        for (int i = 0; listed && i < mc_node_length(listed); i++)
            if (mc_node_is(mc_node_element(listed, i), source))
                return true;
        if (!listed)
            return true;
    }
    return false;
}

static bool complete_sources(mc_study *study, const mc_node *data, GError **error)
{
    if (!mc_node_check_map(data, "`data`", NULL, error))
        return false;
    mc_node *estimands = mc_study_section(study, "estimands");
    for (int i = 0; i < data->count; i++) {
        if (estimands && data->item[i]->kind == MC_MAP && !mc_node_get(data->item[i], "estimands"))
            mc_node_set(data->item[i], "estimands", mc_node_copy(estimands));
        if (!mc_source_complete(study->catalogue, data->key[i], data->item[i],
                                has_predictors(study, data->key[i]->text), error))
            return false;
        mc_names_add(study->sources, data->key[i]->text);
    }
    return data->count > 0 || mc_node_refuse(data, error, "`data` needs at least one source");
}

static bool complete_methods(mc_study *study, const mc_node *methods, GError **error)
{
    const mc_node *training = mc_study_section(study, "training");
    if (training &&
        !mc_settings_check_keys(study->catalogue->training, training, "`training`", error))
        return false;
    if (!mc_node_check_map(methods, "`methods`", NULL, error))
        return false;
    if (methods->count < 1 || methods->count > MC_MAX_METHODS)
        return mc_node_refuse(methods, error, "a study has 1 to %d methods", MC_MAX_METHODS);
    for (int m = 0; m < methods->count; m++) {
        const mc_method_type *type = mc_method_type_of(study->catalogue, methods->item[m], NULL);
        if (!mc_node_check_label(methods->key[m], error) ||
            !type->complete(study->catalogue, methods->item[m], training, error))
            return false;
        mc_names_add(study->methods, methods->key[m]->text);
        if (type->predicts)
            mc_names_add(study->predictors, methods->key[m]->text);
    }
    return true;
}

static bool check_predicts(const mc_study *study, const mc_node *comparison, const char *key,
                           GError **error)
{
    const mc_node *name = mc_node_get(comparison, key);
    return mc_names_find(study->predictors, name->text) >= 0 ||
           mc_node_refuse(name, error,
                          "%s makes estimates, and a comparison is of predictions; the table "
                          "`performance` compares procedures",
                          name->text);
}

static bool complete_comparisons(mc_study *study, GError **error)
{
    if (!mc_study_section(study, "compare"))
        mc_node_set(study->root, "compare", mc_comparisons_default(study->root, study->predictors));
    mc_node *compare = mc_study_section(study, "compare");
    if (mc_node_length(compare) > MC_MAX_METHODS)
        return mc_node_refuse(compare, error, "a study has at most %d comparisons", MC_MAX_METHODS);
    for (int c = 0; c < mc_node_length(compare); c++)
        if (!mc_comparison_complete(mc_node_element(compare, c), study->methods, study->comparisons,
                                    error) ||
            !check_predicts(study, mc_node_element(compare, c), "method", error) ||
            !check_predicts(study, mc_node_element(compare, c), "baseline", error))
            return false;
    return true;
}

static bool complete_confidence_set(const mc_study *study, GError **error)
{
    mc_node *node = mc_node_get(study->root, "confidence_set");
    return !node || (mc_confidence_set_complete(node, error) &&
                     (mc_names_count(study->predictors) >= 2 ||
                      mc_node_refuse(node, error,
                                     "a confidence set needs at least two methods that predict")));
}

static bool read_experiment(mc_study *study, GError **error)
{
    const mc_node *data = mc_study_section(study, "data"),
                  *methods = mc_study_section(study, "methods");
    if (!data && !methods && mc_study_section(study, "search"))
        return true;
    if (!data || !methods)
        return mc_node_refuse(study->root, error,
                              "`%s` is missing; a study has `data` and `methods`, or a `search`",
                              data ? "methods" : "data");
    return mc_study_read_vary(study, mc_study_section(study, "vary"), error) &&
           complete_sources(study, data, error) && complete_methods(study, methods, error) &&
           complete_comparisons(study, error) && complete_confidence_set(study, error) &&
           mc_study_make_scenarios(study, error) && mc_study_check_labels(study, error);
}

static bool read_searches(mc_study *study, GError **error)
{
    const mc_setting *settings = study->catalogue->search;
    mc_node *grids = mc_study_section(study, "search");
    if (!grids)
        return true;
    for (int i = 0; i < mc_node_length(grids); i++) {
        if (!mc_settings_check_keys(settings, mc_node_element(grids, i), "`search`", error))
            return false;
        mc_settings_complete(settings, mc_node_element(grids, i));
    }
    const mc_node *points = mc_grid_expand(grids, "`search`", MC_MAX_SEARCHES, error);
    if (!points)
        return false;
    study->search = mc_document_alloc(study->document, (size_t)points->count, sizeof(mc_search));
    study->search_method =
        mc_document_alloc(study->document, (size_t)points->count, sizeof(mc_method *));
    for (int i = 0; i < points->count; i++) {
        mc_search *search = &study->search[study->searches];
        if (!mc_settings_read(settings, points->item[i], NULL, search, NULL, error))
            return false;
        search->node = points->item[i];
        g_autofree char *label = mc_search_label(search);
        if (!mc_names_add(study->search_labels, mc_document_keep(study->document, label)))
            continue;
        mc_method *method = mc_method_new(study->catalogue->search_type, "", search->node);
        method->state = search;
        study->search_method[study->searches++] = method;
    }
    return true;
}

static bool check_items(const mc_study *study, GError **error)
{
    return (gint64)study->scenarios * study->replications <= MC_MAX_ITEMS ||
           mc_node_refuse(mc_node_get(study->root, "replications"), error,
                          "%d scenarios times %d replications is more than the limit of %d",
                          study->scenarios, study->replications, MC_MAX_ITEMS);
}

/* A file may have millions of lines, so `lines` reads its own ranges, and those of the vary names
 * that it takes. */
static bool expand_ranges(const mc_study *study, GError **error)
{
    const mc_node *data = mc_node_get(study->root, "data");
    g_autoptr(mc_names) kept = mc_names_new();
    for (int s = 0; data && s < data->count; s++) {
        mc_node *lines = mc_node_get(data->item[s], "lines");
        for (int i = 0; lines && i < mc_node_length(lines); i++) {
            const char *text = mc_node_element(lines, i)->text;
            mc_names_add(kept, "lines");
            if (text[0] == '$')
                mc_names_add(kept, text + 1);
        }
    }
    return mc_ranges_expand(study->root, kept, error);
}

/* A stored study has its ranges written out, so what looks like one there is text. */
static mc_study *parse(const mc_catalogue *catalogue, const char *path, const char *text,
                       size_t length, bool is_stored, GError **error)
{
    static const char *const keys[] = {
        "name",      "seed",       "replications", "predictions", "vary",
        "data",      "training",   "methods",      "compare",     "search",
        "folder",    "checksums",  "numerics",     "precision",   "confidence_set",
        "revisions", "regressors", "estimands",    "functions",   "estimand_names",
        "summaries", "solve",      "labels",       "uncentred",   NULL};
    g_autoptr(mc_study) study = mc_study_new(catalogue, path);
    study->root = mc_yaml_read(study->document, text, length, error);
    if (!study->root || !mc_node_check_map(study->root, "a study file", keys, error) ||
        (!is_stored && !expand_ranges(study, error)) || !read_scalars(study, path, error) ||
        !read_experiment(study, error) ||
        !mc_study_read_precision(study, mc_study_section(study, "precision"), error) ||
        !catalogue->read_summaries(study, error) || !read_searches(study, error) ||
        !check_items(study, error))
        return NULL;
    return g_steal_pointer(&study);
}

mc_study *mc_study_parse(const mc_catalogue *catalogue, const char *path, const char *text,
                         size_t length, GError **error)
{
    return parse(catalogue, path, text, length, false, error);
}

static bool set_integer(mc_study *study, const char *key, const char *text, GError **error)
{
    const mc_setting *setting = mc_setting_find(scalars, key);
    mc_node *value = mc_node_scalar(mc_node_new(study->document, MC_SCALAR, 0, 0), text);
    mc_node_set(study->root, key, value);
    return mc_read_integer(setting, value, (char *)study + setting->offset, error);
}

mc_study *mc_study_parse_stored(const mc_catalogue *catalogue, const char *path, const char *text,
                                int numerics, GError **error)
{
    g_autoptr(mc_study) study = parse(catalogue, path, text, strlen(text), true, error);
    return study && set_integer(study, "numerics", mc_text_from_number(numerics).text, error)
               ? g_steal_pointer(&study)
               : NULL;
}

static void write_revisions(const mc_study *study, const mc_scenario *scenario, mc_node *map)
{
    mc_revisions_write(scenario->source->revisions, map);
    for (int m = 0; m < mc_names_count(study->methods); m++)
        if (scenario->method[m])
            mc_revisions_write(scenario->method[m]->revisions, map);
    for (int c = 0; c < mc_names_count(study->comparisons); c++)
        if (scenario->comparison[c])
            mc_revisions_write(scenario->comparison[c]->revisions, map);
    if (scenario->confidence_set)
        mc_revisions_write(scenario->confidence_set->revisions, map);
}

bool mc_study_take_up(mc_study *study, GError **error)
{
    if (!mc_check_numerics(NULL, mc_node_get(study->root, "numerics"), NULL, error))
        return false;
    mc_node *revisions = mc_node_at(study->root, MC_MAP);
    for (int s = 0; s < study->scenarios; s++)
        write_revisions(study, &study->scenario[s], revisions);
    for (int i = 0; i < study->searches; i++)
        mc_revisions_write(study->search_method[i]->revisions, revisions);
    mc_node_set(study->root, "revisions", revisions);
    mc_node_remove(study->root, "uncentred"); /* Binding finds those anew. */
    return true;
}

mc_study *mc_study_load(const mc_catalogue *catalogue, const char *path, GError **error)
{
    g_autoptr(GBytes) bytes = mc_file_read(path, MC_MAX_STUDY_BYTES, error);
    g_autoptr(mc_study) study = bytes
                                    ? mc_study_parse(catalogue, path, g_bytes_get_data(bytes, NULL),
                                                     g_bytes_get_size(bytes), error)
                                    : NULL;
    return study && mc_replications_check(study, error) && mc_study_take_up(study, error)
               ? g_steal_pointer(&study)
               : NULL;
}

bool mc_study_set_replications(mc_study *study, const char *count, GError **error)
{
    return set_integer(study, "replications", count, error) && check_items(study, error);
}
