#include "common/settings/procedure_spec.h"

#include "common/base/limits.h"
#include "common/formula/variable.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

const char *const mc_learner_keys[] = {"learner", "treatment_learner", "instrument_learner"};

static bool read_hypothesis(G_GNUC_UNUSED const mc_setting *setting, const mc_node *value,
                            void *field, GError **error)
{
    *(double *)field = NAN;
    return mc_node_is(value, "truth") || mc_node_number(value, field) ||
           mc_node_refuse(value, error, "hypothesis must be a number or the word truth, not %s",
                          mc_node_describe(value));
}

static const mc_setting shared[] = {
    {"level", mc_read_number, offsetof(mc_procedure_spec, level), "0.95", .above_least = true,
     .most = 1, .below_most = true},
    {"hypothesis", read_hypothesis, offsetof(mc_procedure_spec, hypothesis), "0"},
    MC_SHARED_KEY("kind"),
    MC_SHARED_KEY("estimate"),
    MC_SHARED_KEY("inputs"),
    {0},
};

static int find_kind(const mc_procedure_plugin *(*procedure_at)(int), const mc_node *kind)
{
    for (int i = 0; kind && procedure_at(i); i++)
        if (mc_node_is(kind, procedure_at(i)->name))
            return i;
    return -1;
}

bool mc_node_is_procedure(const mc_catalogue *catalogue, const mc_node *node)
{
    if (node->kind != MC_MAP)
        return false;
    const mc_node *kind = mc_node_get(node, "kind");
    bool is_learner = false;
    for (int i = 0; kind && catalogue->learner_at(i); i++)
        is_learner = is_learner || mc_node_is(kind, catalogue->learner_at(i)->name);
    return mc_node_get(node, "estimate") ||
           (!is_learner && find_kind(catalogue->procedure_at, kind) >= 0);
}

static bool refuse_kind(const mc_catalogue *catalogue, const mc_node *node, GError **error)
{
    const mc_node *kind = mc_node_get(node, "kind");
    g_autoptr(mc_names) names = mc_names_new();
    for (int i = 0; catalogue->procedure_at(i); i++)
        mc_names_add(names, catalogue->procedure_at(i)->name);
    return kind ? mc_node_unknown(kind, "kind for a method with `estimate`", mc_names_list(names),
                                  error)
                : mc_node_refuse(node, error,
                                 "this method needs a `kind`, such as kind: regression");
}

static bool complete_learners(const mc_catalogue *catalogue, const mc_procedure_plugin *plugin,
                              mc_node *node, const mc_node *training, GError **error)
{
    for (mc_role role = 0; role < MC_ROLES; role++) {
        const char *key = mc_learner_keys[role];
        if (role == 0 && mc_setting_find(plugin->settings, key) && !mc_node_get(node, key)) {
            mc_node_set(node, key, mc_node_at(node, MC_MAP));
            mc_node_set(mc_node_get(node, key), "kind", mc_node_scalar(node, "auto"));
        }
        mc_node *learner = mc_node_get(node, key);
        if (learner && learner->kind != MC_MAP)
            return mc_node_refuse(learner, error, "`%s` is a method, such as {kind: lasso}", key);
        if (learner &&
            !mc_learner_spec_complete(catalogue, learner, (const char *[]){NULL}, training, error))
            return false;
    }
    return true;
}

bool mc_procedure_spec_complete(const mc_catalogue *catalogue, mc_node *node,
                                const char *const *other_keys, const mc_node *training,
                                GError **error)
{
    int kind = find_kind(catalogue->procedure_at, mc_node_get(node, "kind"));
    if (kind < 0)
        return refuse_kind(catalogue, node, error);
    const mc_procedure_plugin *plugin = catalogue->procedure_at(kind);
    g_autoptr(GPtrArray) keys = g_ptr_array_new_null_terminated(1, NULL, TRUE);
    mc_settings_list_keys(shared, keys);
    mc_settings_list_keys(plugin->settings, keys);
    for (const char *const *key = other_keys; *key; key++)
        g_ptr_array_add(keys, (gpointer)*key);
    if (!mc_node_check_map(node, "a procedure", (const char *const *)keys->pdata, error))
        return false;
    if (plugin->complete)
        plugin->complete(node);
    mc_settings_complete(shared, node);
    mc_settings_complete(plugin->settings, node);
    return complete_learners(catalogue, plugin, node, training, error);
}

static bool check_name(const mc_node *name, const char *key, GError **error)
{
    return *name->text ||
           mc_node_refuse(name, error, "`%s` needs the name of a column here, not %s", key,
                          mc_node_describe(name));
}

/* In a list, each estimand has the name of its column. */
static bool read_estimate(mc_procedure_spec *spec, GError **error)
{
    mc_node *given = mc_node_get(spec->node, "estimate");
    bool has_columns = spec->plugin->estimates_columns;
    const char *example = has_columns ? "{effect: d}" : "[effect]";
    int count = !given ? 0 : given->kind == MC_MAP ? given->count : mc_node_length(given);
    if (count < 1 || count > MC_MAX_ESTIMANDS || (given->kind == MC_MAP && !has_columns))
        return mc_node_refuse(given ? given : spec->node, error,
                              "this method needs `estimate`, with 1 to %d estimands, such as %s",
                              MC_MAX_ESTIMANDS, example);
    mc_node *estimate = mc_node_at(given, MC_MAP);
    for (int i = 0; i < count; i++) {
        mc_node *name = given->kind == MC_MAP ? given->key[i] : mc_node_element(given, i);
        mc_node *column = given->kind == MC_MAP ? given->item[i] : name;
        if (!mc_node_check_label(name, error) || !check_name(column, "estimate", error))
            return false;
        if (mc_node_get(estimate, name->text))
            return mc_node_refuse(name, error, "%s is listed twice; keep one", name->text);
        mc_node_append(estimate, name, has_columns ? column : mc_node_scalar(name, ""));
    }
    spec->estimate = estimate;
    return true;
}

/* Appends to a list, which it makes if there is none. A file's column may have ".." in its name. */
static bool add_names(mc_node *given, const char *key, mc_node **list, GError **error)
{
    if (given && !*list)
        *list = mc_node_at(given, MC_LIST);
    for (int i = 0; given && i < mc_node_length(given); i++) {
        mc_node *name = mc_node_element(given, i), *range = mc_name_expand(name, NULL);
        if (!check_name(name, key, error))
            return false;
        for (int n = 0; n < (range ? range->count : 1); n++)
            mc_node_append(*list, NULL, range ? range->item[n] : name);
        if ((*list)->count > MC_MAX_INPUTS)
            return mc_node_refuse(name, error, "`%s` has more than %d names", key, MC_MAX_INPUTS);
    }
    return true;
}

static gint by_text(gconstpointer a, gconstpointer b)
{
    return strcmp((*(const mc_node *const *)a)->text, (*(const mc_node *const *)b)->text);
}

/* The order of names changes no estimate. */
static void note_names(mc_procedure_spec *spec, const char *key, mc_node *list)
{
    if (!list)
        return;
    if (list->count > 1)
        qsort(list->item, (size_t)list->count, sizeof(mc_node *), by_text);
    mc_pairs_add(spec->fingerprint, key, "%s", mc_node_json(list));
}

static bool read_label(mc_procedure_spec *spec, const char *key, const mc_node **name,
                       GError **error)
{
    *name = mc_node_get(spec->node, key);
    if (*name)
        mc_pairs_add(spec->fingerprint, key, "%s", (*name)->text);
    return !*name || check_name(*name, key, error);
}

static bool read_columns(mc_procedure_spec *spec, GError **error)
{
    const mc_node *pairs = mc_node_get(spec->node, "instruments");
    if (pairs && (pairs->kind != MC_MAP || pairs->count == 0))
        return mc_node_refuse(pairs, error,
                              "`instruments` maps each endogenous input to its instruments, such "
                              "as {d: [z1, z2]}");
    for (int i = 0; pairs && i < pairs->count; i++)
        if (!add_names(pairs->key[i], "instruments", &spec->endogenous, error) ||
            !add_names(pairs->item[i], "instruments", &spec->instruments, error))
            return false;
    if (!add_names(mc_node_get(spec->node, "instrument"), "instrument", &spec->instruments,
                   error) ||
        !add_names(mc_node_get(spec->node, "inputs"), "inputs", &spec->inputs, error))
        return false;
    note_names(spec, "inputs", spec->inputs);
    note_names(spec, "endogenous inputs", spec->endogenous);
    note_names(spec, "instruments", spec->instruments);
    return read_label(spec, "cluster", &spec->cluster, error) &&
           read_label(spec, "absorb", &spec->absorb, error);
}

static void note_pairs(mc_pairs *fingerprint, const char *prefix, const mc_pairs *pairs)
{
    for (int i = 0; i < pairs->count; i++) {
        g_autofree char *key = g_strconcat(prefix, " ", pairs->pair[i].key, NULL);
        mc_pairs_add(fingerprint, key, "%s", pairs->pair[i].value);
    }
}

static void note_learner(mc_procedure_spec *spec, mc_role role)
{
    const mc_learner_spec *learner = &spec->learner[role].spec;
    const char *key = mc_document_printf(spec->node->document, "%s's", mc_learner_keys[role]);
    g_autoptr(mc_pairs) own = mc_pairs_new();
    mc_pairs_add(own, "folds", "%d", learner->folds);
    mc_pairs_add(own, "candidates", "%d", learner->candidates);
    if (learner->stated.place)
        mc_pairs_add(own, "objective", "%s", mc_objective_text(learner->stated.objective).text);
    note_pairs(spec->fingerprint, key, learner->fingerprint);
    note_pairs(spec->fingerprint, key, own);
    for (int v = 0; v < learner->variants; v++)
        note_pairs(spec->fingerprint,
                   v ? mc_document_printf(spec->node->document, "%s variant %d's", key, v + 1)
                     : key,
                   learner->variant[v].fingerprint);
    const mc_node *files = learner->possible_files;
    if (files && !spec->possible_files)
        spec->possible_files = mc_node_at(files, MC_LIST);
    for (int i = 0; files && i < files->count; i++)
        mc_node_append(spec->possible_files, NULL, files->item[i]);
}

/* A learner that is left out is the same as the one before it. */
static bool read_learners(mc_procedure_spec *spec, const mc_catalogue *catalogue,
                          mc_setting_scope scope, GError **error)
{
    for (mc_role role = 0; role < MC_ROLES; role++) {
        const mc_node *node = mc_node_get(spec->node, mc_learner_keys[role]);
        mc_learner_spec *learner = &spec->learner[role].spec;
        if (!node && role > 0) {
            *learner = spec->learner[role - 1].spec;
            learner->stated = (mc_stated_objective){0}; /* That was meant for another column. */
        }
        if (node && !mc_learner_spec_read(learner, catalogue, node, scope, error))
            return false;
        if (node && (learner->interval > 0 || learner->stated.objective.kind == MC_QUANTILE))
            return mc_node_refuse(node, error,
                                  "a procedure's learner predicts a mean, and so takes neither "
                                  "`interval` nor `quantile`");
    }
    return true;
}

bool mc_procedure_spec_read(mc_procedure_spec *spec, const mc_catalogue *catalogue,
                            const mc_node *node, mc_setting_scope scope, GError **error)
{
    int kind = find_kind(catalogue->procedure_at, mc_node_get(node, "kind"));
    const mc_procedure_plugin *plugin = catalogue->procedure_at(kind);
    void *settings = mc_document_alloc(node->document, 1, plugin->settings_size);
    *spec = (mc_procedure_spec){node, kind, plugin, settings, mc_document_pairs(node->document)};
    mc_pairs_add(spec->fingerprint, "kind", "%s", plugin->name);
    if (!mc_settings_read(shared, node, NULL, spec, spec->fingerprint, error) ||
        !mc_settings_read(plugin->settings, node, NULL, settings, spec->fingerprint, error) ||
        !mc_objective_read(node, &spec->stated, error) || !read_estimate(spec, error) ||
        !read_columns(spec, error) || !read_learners(spec, catalogue, scope, error) ||
        (plugin->settle && !plugin->settle(spec, error)))
        return false;
    mc_settings_add_types(plugin->settings, node, NULL, spec->fingerprint);
    mc_settings_list_files(plugin->settings, node, NULL, &spec->possible_files);
    for (mc_role role = 0; role < MC_ROLES; role++)
        if (spec->learner[role].is_used)
            note_learner(spec, role);
    return true;
}
