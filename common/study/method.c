#include "common/study/method.h"

#include "common/base/limits.h"
#include "common/base/text.h"
#include "common/formula/variable.h"
#include "common/settings/procedure_spec.h"
#include "common/table/schema.h"

#include <string.h>

bool mc_method_complete(const mc_catalogue *catalogue, const mc_node *name, mc_node *node,
                        const mc_node *training, GError **error)
{
    static const char *const keys[] = {"only", "inputs", "measures", NULL};
    if (!mc_node_check_label(name, error))
        return false;
    return mc_node_is_procedure(catalogue, node)
               ? mc_procedure_spec_complete(catalogue, node, (const char *[]){"only", NULL},
                                            training, error)
               : mc_learner_spec_complete(catalogue, node, keys, training, error);
}

bool mc_method_runs_in(const mc_node *node, const mc_names *sources, int source,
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

static gint by_text(gconstpointer a, gconstpointer b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

/* The names are sorted and ranges are written out, as neither changes what the method sees. */
static void add_inputs(mc_node *list, mc_pairs *fingerprint)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (int i = 0; i < mc_node_length(list) && names->len <= MC_MAX_INPUTS; i++) {
        g_autoptr(mc_document) scratch = mc_document_new("");
        mc_node *item =
            mc_node_scalar(mc_node_new(scratch, MC_SCALAR, 0, 0), mc_node_element(list, i)->text);
        mc_node *range = mc_name_expand(item, NULL);
        for (int n = 0; n < (range ? range->count : 1); n++)
            g_ptr_array_add(names, (gpointer)mc_document_keep(
                                       list->document, (range ? range->item[n] : item)->text));
    }
    g_ptr_array_sort(names, by_text);
    g_autoptr(GString) text = g_string_new(NULL);
    for (guint i = 0; i < names->len; i++)
        mc_text_append_json_string(g_string_append(text, i ? " " : ""), names->pdata[i]);
    mc_pairs_add(fingerprint, "inputs", "%s", text->str);
}

static bool read_measures(mc_method *method, const mc_catalogue *catalogue, GError **error)
{
    const mc_setting choice = {"measure", .choice_at = catalogue->measure_at};
    mc_node *list = mc_node_get(method->node, "measures");
    int count = list ? mc_node_length(list) : 0, kept = 0;
    method->listed_measures =
        mc_document_alloc(method->node->document, (size_t)count + 1, sizeof(char *));
    for (int i = 0; i < count; i++) {
        const char *name = NULL;
        if (!mc_read_name(&choice, mc_node_element(list, i), &name, error))
            return false;
        if (!mc_fits_have_measure(name) && !g_strv_contains(method->listed_measures, name))
            method->listed_measures[kept++] = name;
    }
    return true;
}

mc_method *mc_method_read(const mc_catalogue *catalogue, const char *name, const mc_node *node,
                          mc_setting_scope scope, GError **error)
{
    mc_method *method = mc_document_alloc(node->document, 1, sizeof *method);
    *method = (mc_method){.name = name, .node = node, .listed_inputs = mc_node_get(node, "inputs")};
    if (!mc_learner_spec_read(&method->spec, catalogue, node, scope, error) ||
        !read_measures(method, catalogue, error))
        return NULL;
    if (method->listed_inputs)
        add_inputs(method->listed_inputs, method->spec.fingerprint);
    return method;
}
