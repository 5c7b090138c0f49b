#include "common/study/vary.h"

#include "common/base/text.h"
#include "common/settings/variable.h"

#include <math.h>
#include <string.h>

static bool add_values(mc_vary *vary, mc_node *values, GError **error)
{
    if (mc_node_length(values) == 0)
        return mc_node_refuse(values, error, "%s needs at least one value", vary->name);
    g_autoptr(mc_names) listed = mc_names_new();
    for (int i = 0; i < mc_node_length(values); i++) {
        mc_node *value = mc_node_element(values, i);
        const char *label = mc_node_label(value);
        if (!mc_node_check_label(mc_node_scalar(value, label), error))
            return false;
        if (!mc_names_add(listed, label))
            return mc_node_refuse(value, error, "%s has the value %s twice; keep one", vary->name,
                                  label);
        if (!mc_names_add(vary->labels, label))
            continue;
        if (!mc_node_number(value, &vary->number[vary->count])) {
            vary->number[vary->count] = NAN;
            vary->numeric = false;
        }
        vary->json[vary->count] = mc_node_typed_json(value);
        vary->value[vary->count++] = value;
    }
    return true;
}

bool mc_vary_read(mc_vary *vary, const mc_node *key, mc_node *grids, GError **error)
{
    size_t most = 0;
    for (int g = 0; g < mc_node_length(grids); g++)
        most += (size_t)mc_node_length(mc_node_get(mc_node_element(grids, g), key->text));
    *vary = (mc_vary){.name = key->text,
                      .key = key,
                      .numeric = true,
                      .value = mc_document_alloc(key->document, most, sizeof(mc_node *)),
                      .number = mc_document_alloc(key->document, most, sizeof(double)),
                      .json = mc_document_alloc(key->document, most, sizeof(char *)),
                      .labels = mc_names_new()};
    if (mc_node_is(key, "data"))
        return mc_node_refuse(
            key, error, "`data` stands for the source, beside the vary names; choose another name");
    if (!mc_name_check_variable(key, error))
        return false;
    for (int g = 0; g < mc_node_length(grids); g++)
        if (!add_values(vary, mc_node_get(mc_node_element(grids, g), key->text), error))
            return false;
    return true;
}

void mc_vary_clear(mc_vary *vary)
{
    g_clear_pointer(&vary->labels, mc_names_free);
}

int mc_vary_find(const mc_vary_point *point, const char *name)
{
    for (int v = 0; v < point->count; v++)
        if (strcmp(point->vary[v].name, name) == 0)
            return v;
    return -1;
}

char *mc_vary_point_describe(const mc_vary_point *point, const char *source, int left_out)
{
    GString *text = g_string_new(source);
    for (int v = 0; v < point->count; v++)
        if (v != left_out)
            g_string_append_printf(text, ", %s=%s", point->vary[v].name,
                                   mc_vary_point_label(point, v));
    return g_string_free(text, FALSE);
}

static mc_node *value_of(const mc_vary_point *point, const mc_node *reference, GError **error)
{
    int v = mc_vary_find(point, reference->text + 1);
    if (v >= 0)
        return point->vary[v].value[point->choice[v]];
    g_autofree const char **names = g_new0(const char *, point->count + 1);
    for (v = 0; v < point->count; v++)
        names[v] = point->vary[v].name;
    mc_node_unknown(mc_node_scalar(reference, reference->text + 1), "vary name", names, error);
    return NULL;
}

/* Writes the values into a range such as x1..x$p. Any other node stays as it is. */
static mc_node *substitute_range(const mc_vary_point *point, mc_node *node)
{
    if (!strchr(node->text, '$') || !strstr(node->text, ".."))
        return node;
    g_auto(GStrv) ends = g_strsplit(node->text, "..", 2);
    const char *end[2];
    for (int i = 0; i < 2; i++) {
        const char *dollar = strchr(g_strstrip(ends[i]), '$');
        int v = dollar ? mc_vary_find(point, dollar + 1) : -1;
        end[i] = v < 0 ? ends[i]
                       : mc_document_printf(node->document, "%.*s%s", (int)(dollar - ends[i]),
                                            ends[i], mc_vary_point_label(point, v));
        if (!mc_is_name(end[i]))
            return node;
    }
    return mc_node_scalar(node, mc_document_printf(node->document, "%s..%s", end[0], end[1]));
}

mc_node *mc_vary_substitute(const mc_vary_point *point, mc_node *tree, GError **error)
{
    if (tree->text[0] == '$' && mc_is_name(tree->text + 1))
        return value_of(point, tree, error);
    mc_node *result = substitute_range(point, tree);
    for (int i = 0; i < tree->count; i++) {
        mc_node *item = mc_vary_substitute(point, tree->item[i], error);
        if (!item)
            return NULL;
        mc_node *key = tree->key ? substitute_range(point, tree->key[i]) : NULL;
        if (result == tree && (item != tree->item[i] || (key && key != tree->key[i]))) {
            result = mc_node_at(tree, tree->kind);
            for (int j = 0; j < tree->count; j++)
                mc_node_append(result, tree->key ? tree->key[j] : NULL, tree->item[j]);
        }
        result->item[i] = item;
        if (key)
            result->key[i] = key;
    }
    return result;
}
