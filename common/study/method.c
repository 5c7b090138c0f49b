#include "common/study/method.h"

#include "common/base/limits.h"
#include "common/base/text.h"
#include "common/study/grid.h"

#include <string.h>

enum { DEFAULT_FOLDS = 3 };

static const mc_setting folds_setting = {"folds", mc_read_integer, .least = 2, .most = MC_MAX_ROWS};

static const mc_member *find_member(const mc_member *(*member_at)(int), const mc_node *name,
                                    const char *what, GError **error)
{
    g_autoptr(mc_names) names = mc_names_new();
    for (int i = 0; member_at(i); i++)
        mc_names_add(names, member_at(i)->name);
    if (name->text[0] == '$') {
        mc_node_error(name, error, "`%s` cannot vary; write a method for each", what);
        return NULL;
    }
    int index = mc_names_look_up(names, name, what, error);
    return index < 0 ? NULL : member_at(index);
}

static bool find_members(const mc_catalogue *catalogue, const mc_node *node, mc_method *method,
                         GError **error)
{
    const mc_node *kind = mc_node_get(node, "kind"), *select = mc_node_get(node, "select");
    if (!kind)
        return mc_node_refuse(node, error, "this method needs a `kind`, such as kind: network");
    method->estimator = find_member(catalogue->estimator_at, kind, "kind", error);
    if (method->estimator)
        method->selector = select ? find_member(catalogue->selector_at, select, "select", error)
                                  : catalogue->selector_at(0);
    return method->selector;
}

bool mc_method_complete(const mc_catalogue *catalogue, const mc_node *name, mc_node *node,
                        const mc_node *training, GError **error)
{
    static const char *const shared_keys[] = {"kind", "tune", "select", "folds", "only", "inputs"};
    mc_method method = {0};
    if (!mc_name_check_label(name, error) || !mc_node_check_map(node, "a method", NULL, error) ||
        !find_members(catalogue, node, &method, error))
        return false;
    g_autoptr(GPtrArray) keys = g_ptr_array_new_null_terminated(1, NULL, TRUE);
    for (size_t i = 0; i < G_N_ELEMENTS(shared_keys); i++)
        g_ptr_array_add(keys, (gpointer)shared_keys[i]);
    mc_settings_list_keys(method.estimator->settings, keys);
    mc_settings_list_keys(method.selector->settings, keys);
    if (!mc_node_check_map(node, "a method", (const char *const *)keys->pdata, error))
        return false;

    for (int i = 0; training && i < training->count; i++) {
        const char *key = training->key[i]->text;
        bool trained = mc_setting_find(method.estimator->settings, key) ==
                       mc_setting_find(catalogue->training, key);
        if (trained && !mc_node_get(node, key))
            mc_node_append(node, training->key[i], training->item[i]);
    }
    mc_settings_complete(method.estimator->settings, node);
    mc_settings_complete(method.selector->settings, node);
    mc_node_set(node, "select", mc_node_scalar(node, method.selector->name));
    return true;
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
            int index = v < 0 ? mc_names_look_up(sources, value, "data source", error)
                              : mc_names_look_up(point->vary[v].labels,
                                                 mc_node_scalar(value, mc_vary_label(value)),
                                                 "value", error);
            if (index < 0)
                return false;
            listed = listed || index == (v < 0 ? source : point->choice[v]);
        }
        *runs = *runs && listed;
    }
    return true;
}

/* Turns each `options.NAME` of a point of `tune` into a whole `options`. */
static const mc_node *join_parts(const mc_method *method, const mc_node *tuned)
{
    mc_node *joined = mc_node_at(tuned, MC_MAP);
    for (int i = 0; i < tuned->count; i++) {
        g_auto(GStrv) path = g_strsplit(tuned->key[i]->text, ".", 2);
        const mc_setting *setting =
            path[1] ? mc_setting_find(method->estimator->settings, path[0]) : NULL;
        if (!setting || !setting->has_parts) {
            mc_node_append(joined, tuned->key[i], tuned->item[i]);
            continue;
        }
        const mc_node *before = mc_node_get(joined, path[0]) ? mc_node_get(joined, path[0])
                                                             : mc_node_get(method->node, path[0]);
        mc_node *whole = before ? mc_node_copy(before) : mc_node_at(tuned, MC_MAP);
        if (whole->kind == MC_MAP)
            mc_node_set(whole, path[1], tuned->item[i]);
        mc_node_set(joined, path[0], whole);
    }
    return joined;
}

static void note_files(mc_method *method, const mc_node *overrides)
{
    for (const mc_setting *s = mc_setting_first(method->estimator->settings); s;
         s = mc_setting_first(s + 1)) {
        const mc_node *words =
            s->names_files
                ? mc_node_get(mc_node_get(overrides, s->key) ? overrides : method->node, s->key)
                : NULL;
        if (words && !method->possible_files)
            method->possible_files = mc_node_at(words, MC_LIST);
        /* A program with an absolute path is the system's, like one on the PATH. */
        for (int i = 0; words && i < words->count; i++)
            if (i > 0 || !g_path_is_absolute(words->item[i]->text))
                mc_node_append(method->possible_files, NULL, words->item[i]);
    }
}

/* Where the estimator chooses a value itself, that value will stand in place of the word `auto`. */
static const char *tuned_json(const mc_node *tuned, bool choosing)
{
    mc_node *shown = mc_node_at(tuned, MC_MAP);
    for (int i = 0; i < tuned->count; i++)
        if (!choosing || !mc_node_is(tuned->item[i], "auto"))
            mc_node_append(shown, tuned->key[i], tuned->item[i]);
    return mc_node_json(shown);
}

static bool read_variant(mc_method *method, const mc_node *tuned, mc_variant *variant,
                         GError **error)
{
    const mc_member *estimator = method->estimator;
    mc_document *document = tuned->document;
    void *settings = mc_document_alloc(document, 1, estimator->settings_size);
    g_autoptr(GString) facts = g_string_new(NULL);
    const mc_node *overrides = join_parts(method, tuned);
    if (!mc_settings_check_keys(estimator->settings, overrides, "`tune`", error) ||
        !mc_settings_read(estimator->settings, method->node, overrides, settings, facts, error))
        return false;
    note_files(method, overrides);
    int candidates = estimator->candidates ? estimator->candidates(settings, method->structure) : 1;
    *variant = (mc_variant){.settings = settings,
                            .tuned = tuned_json(tuned, candidates > 1),
                            .facts = mc_document_keep(document, facts->str),
                            .first = method->candidates + 1,
                            .candidates = candidates};
    method->candidates += candidates;
    if (method->candidates > MC_MAX_CANDIDATES)
        return mc_node_refuse(tuned, error, "a method has at most %d candidates",
                              MC_MAX_CANDIDATES);
    return true;
}

static bool read_variants(mc_method *method, GError **error)
{
    mc_node *tune = mc_node_get(method->node, "tune");
    const mc_node *points = mc_grid_expand(tune ? tune : mc_node_at(method->node, MC_MAP), "`tune`",
                                           MC_MAX_CANDIDATES, error);
    if (!points)
        return false;
    mc_variant *variants =
        mc_document_alloc(points->document, (size_t)points->count, sizeof *variants);
    g_autoptr(mc_names) seen = mc_names_new();
    for (int i = 0; i < points->count; i++) {
        if (!read_variant(method, points->item[i], &variants[i], error))
            return false;
        if (!mc_names_add(seen, variants[i].facts))
            return mc_node_refuse(points->item[i], error,
                                  "%s repeats an earlier candidate; keep one",
                                  mc_node_json(points->item[i]));
    }
    method->variant = variants;
    method->variants = points->count;
    return true;
}

static bool read_selection(mc_method *method, GString *facts, GError **error)
{
    const mc_node *folds = mc_node_get(method->node, "folds");
    method->folds = method->candidates > 1 ? DEFAULT_FOLDS : 0;
    if (folds && !mc_read_integer(&folds_setting, folds, &method->folds, error))
        return false;
    void *settings = mc_document_alloc(method->node->document, 1, method->selector->settings_size);
    method->selector_settings = settings;
    g_string_append_printf(facts, "select: %s\n", method->selector->name);
    return mc_settings_read(method->selector->settings, method->node, NULL, settings, facts, error);
}

static gint by_text(gconstpointer a, gconstpointer b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

/* Sorted and with ranges written out, as neither changes what the method sees. */
static void state_inputs(mc_node *list, GString *facts)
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
    g_string_append(facts, "inputs:");
    for (guint i = 0; i < names->len; i++)
        mc_text_append_json_string(g_string_append_c(facts, ' '), names->pdata[i]);
    g_string_append_c(facts, '\n');
}

mc_method *mc_method_read(const mc_catalogue *catalogue, const char *name, const mc_node *node,
                          const mc_structure *structure, GError **error)
{
    mc_method *method = mc_document_alloc(node->document, 1, sizeof *method);
    *method = (mc_method){.name = name,
                          .node = node,
                          .structure = structure,
                          .input_names = mc_node_get(node, "inputs")};
    if (!find_members(catalogue, node, method, error))
        return NULL;
    g_autoptr(GString) facts = g_string_new(NULL);
    g_string_append_printf(facts, "kind: %s\n", method->estimator->name);
    if (!read_variants(method, error) || !read_selection(method, facts, error))
        return NULL;
    if (method->estimator->reads_structure && structure->stages)
        g_string_append_printf(facts, "the source's structure: %s\n", structure->text);
    if (method->input_names)
        state_inputs(method->input_names, facts);
    method->facts = mc_document_keep(node->document, facts->str);
    return method;
}

char *mc_variant_settings(const mc_variant *variant, const char *own)
{
    int open = (int)strlen(variant->tuned) - 1; /* less its closing brace */
    return g_strdup_printf("%.*s%s%s}", open, variant->tuned, *own && open > 1 ? ", " : "", own);
}

char *mc_variant_own_setting(const mc_variant *variant, const char *settings)
{
    const char *own = settings + MIN(strlen(variant->tuned) - 1, strlen(settings));
    own += strspn(own, ", ");
    return g_strndup(own, strcspn(own, "}"));
}
