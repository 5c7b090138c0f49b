#include "common/study/labels.h"

#include <string.h>

/* Lists the mappings that may have a label. */
static GPtrArray *owners_in(const mc_study *study)
{
    static const char *const sections[] = {"data", "methods", "compare"};
    GPtrArray *owners = g_ptr_array_new();
    for (size_t i = 0; i < G_N_ELEMENTS(sections); i++) {
        mc_node *section = mc_node_get(study->root, sections[i]);
        bool is_lone = section && strcmp(sections[i], "compare") == 0 && section->kind == MC_MAP;
        if (is_lone)
            g_ptr_array_add(owners, section);
        for (int item = 0; section && !is_lone && item < section->count; item++)
            if (section->item[item]->kind == MC_MAP)
                g_ptr_array_add(owners, section->item[item]);
    }
    return owners;
}

/* A bare function has no place for a `label`, so its name may stand under `labels` too. */
static const char *label_in(const mc_study *study, const char *key, int position)
{
    const mc_node *section = mc_node_get(study->root, key);
    const mc_node *own = mc_node_get(section->item[position], "label");
    const char *name = section->key[position]->text, *listed = mc_name_label(study, name);
    return own ? own->text : listed ? listed : name;
}

const char *mc_source_label(const mc_study *study, int source)
{
    return label_in(study, "data", source);
}

const char *mc_method_label(const mc_study *study, int method)
{
    return label_in(study, "methods", method);
}

const char *mc_comparison_label(const mc_study *study, int comparison)
{
    const mc_node *node = mc_node_element(mc_node_get(study->root, "compare"), comparison);
    const char *method = mc_node_get(node, "method")->text,
               *baseline = mc_node_get(node, "baseline")->text;
    g_autofree char *usual = g_strdup_printf("%s vs %s", method, baseline);
    if (mc_node_get(node, "label"))
        return mc_node_get(node, "label")->text;
    if (!mc_node_is(mc_node_get(node, "name"), usual))
        return mc_node_get(node, "name")->text;
    return mc_document_printf(study->document, "%s vs %s",
                              mc_method_label(study, mc_names_find(study->methods, method)),
                              mc_method_label(study, mc_names_find(study->methods, baseline)));
}

const char *mc_name_label(const mc_study *study, const char *name)
{
    const mc_node *label = mc_node_get(mc_node_get(study->root, "labels"), name);
    return label ? label->text : NULL;
}

static bool sources_clash(G_GNUC_UNUSED const mc_study *study, G_GNUC_UNUSED int a,
                          G_GNUC_UNUSED int b)
{
    return true;
}

/* Methods of one sort that never meet may share a label, and then share a column. */
static bool methods_clash(const mc_study *study, int a, int b)
{
    const char *const *name = mc_names_list(study->methods);
    bool clash = (mc_names_find(study->predictors, name[a]) < 0) !=
                 (mc_names_find(study->predictors, name[b]) < 0);
    for (const mc_scenario *s = study->scenario; s < study->scenario + study->scenarios; s++)
        clash = clash || (s->method[a] && s->method[b]);
    return clash;
}

static bool comparisons_clash(const mc_study *study, int a, int b)
{
    for (const mc_scenario *s = study->scenario; s < study->scenario + study->scenarios; s++)
        if (s->comparison[a] && s->comparison[b])
            return true;
    return false;
}

static bool check_distinct(const mc_study *study, const char *section, const mc_names *names,
                           const char *(*label_of)(const mc_study *, int),
                           bool (*clash)(const mc_study *, int, int), GError **error)
{
    int count = mc_names_count(names);
    g_autofree const char **label = g_new(const char *, count + 1);
    for (int b = 0; b < count; b++) {
        label[b] = label_of(study, b);
        for (int a = 0; a < b; a++)
            if (strcmp(label[a], label[b]) == 0 && clash(study, a, b))
                return mc_node_refuse(
                    mc_node_get(study->root, section)->item[b], error,
                    "%s and %s would both be shown as \"%s\"; give each a `label` "
                    "of its own",
                    mc_names_list(names)[a], mc_names_list(names)[b], label[b]);
    }
    return true;
}

static bool check_names_labels(const mc_node *map, GError **error)
{
    if (!mc_node_check_map(map, "`labels`", NULL, error))
        return false;
    for (int i = 0; i < map->count; i++)
        if (!mc_node_check_label(map->item[i], error))
            return false;
    return true;
}

bool mc_study_check_labels(const mc_study *study, GError **error)
{
    const mc_node *of_names = mc_study_section(study, "labels");
    if (of_names && !check_names_labels(of_names, error))
        return false;
    g_autoptr(GPtrArray) owners = owners_in(study);
    bool any = of_names;
    for (guint i = 0; i < owners->len; i++) {
        const mc_node *label = mc_node_get(owners->pdata[i], "label");
        if (label && !mc_node_check_label(label, error))
            return false;
        any = any || label;
    }
    return !any ||
           (check_distinct(study, "data", study->sources, mc_source_label, sources_clash, error) &&
            check_distinct(study, "methods", study->methods, mc_method_label, methods_clash,
                           error) &&
            check_distinct(study, "compare", study->comparisons, mc_comparison_label,
                           comparisons_clash, error));
}
