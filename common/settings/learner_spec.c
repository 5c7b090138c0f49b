#include "common/settings/learner_spec.h"

#include "common/base/limits.h"
#include "common/settings/grid.h"

#include <string.h>

enum { DEFAULT_FOLDS = 3 };

static const mc_setting folds_setting = {"folds", mc_read_integer, .least = 2, .most = MC_MAX_ROWS};

/* Returns the plugin's position, or -1 with an error. */
static int find_plugin(const mc_plugin *(*plugin_at)(int), const mc_node *name, const char *key,
                       GError **error)
{
    g_autoptr(mc_names) names = mc_names_new();
    for (int i = 0; plugin_at(i); i++)
        mc_names_add(names, plugin_at(i)->name);
    if (name->text[0] == '$') {
        mc_node_error(name, error, "`%s` cannot vary; write a method for each", key);
        return -1;
    }
    return mc_node_look_up(names, name, key, error);
}

static bool find_plugins(const mc_catalogue *catalogue, const mc_node *node, mc_learner_spec *spec,
                         GError **error)
{
    const mc_node *kind = mc_node_get(node, "kind"), *select = mc_node_get(node, "select");
    if (!kind)
        return mc_node_refuse(node, error, "this method needs a `kind`, such as kind: network");
    spec->kind = find_plugin(catalogue->learner_at, kind, "kind", error);
    if (spec->kind < 0)
        return false;
    spec->select = select ? find_plugin(catalogue->selector_at, select, "select", error) : 0;
    if (spec->select < 0)
        return false;
    spec->learner = catalogue->learner_at(spec->kind);
    spec->selector = catalogue->selector_at(spec->select);
    return true;
}

static bool check_keys(const mc_learner_spec *spec, const mc_node *node,
                       const char *const *other_keys, GError **error)
{
    static const char *const own_keys[] = {"kind",      "tune",     "select",   "folds",
                                           "objective", "quantile", "interval", NULL};
    g_autoptr(GPtrArray) keys = g_ptr_array_new_null_terminated(1, NULL, TRUE);
    for (const char *const *key = own_keys; *key; key++)
        g_ptr_array_add(keys, (gpointer)*key);
    for (const char *const *key = other_keys; *key; key++)
        g_ptr_array_add(keys, (gpointer)*key);
    mc_settings_list_keys(spec->learner->settings, keys);
    mc_settings_list_keys(spec->selector->settings, keys);
    return mc_node_check_map(node, "a method", (const char *const *)keys->pdata, error);
}

bool mc_learner_spec_complete(const mc_catalogue *catalogue, mc_node *node,
                              const char *const *other_keys, const mc_node *training,
                              GError **error)
{
    mc_learner_spec spec = {0};
    if (!mc_node_check_map(node, "a method", NULL, error))
        return false;
    if (mc_node_get(node, "call") && !mc_node_get(node, "kind"))
        mc_node_set(node, "kind", mc_node_scalar(node, "function"));
    if (!find_plugins(catalogue, node, &spec, error) || !check_keys(&spec, node, other_keys, error))
        return false;
    for (int i = 0; training && i < training->count; i++) {
        const char *key = training->key[i]->text;
        bool takes_it = mc_setting_find(spec.learner->settings, key) ==
                        mc_setting_find(catalogue->training, key);
        if (takes_it && !mc_node_get(node, key))
            mc_node_append(node, training->key[i], training->item[i]);
    }
    mc_settings_complete(spec.learner->settings, node);
    mc_settings_complete(spec.selector->settings, node);
    mc_node_set(node, "select", mc_node_scalar(node, spec.selector->name));
    return true;
}

/* Turns each `options.NAME` of a point of `tune` into a whole `options`. */
static const mc_node *join_options(const mc_learner_spec *spec, const mc_node *tuned)
{
    mc_node *joined = mc_node_at(tuned, MC_MAP);
    for (int i = 0; i < tuned->count; i++) {
        g_auto(GStrv) path = g_strsplit(tuned->key[i]->text, ".", 2);
        const mc_setting *setting =
            path[1] ? mc_setting_find(spec->learner->settings, path[0]) : NULL;
        if (!setting || !setting->is_options) {
            mc_node_append(joined, tuned->key[i], tuned->item[i]);
            continue;
        }
        const mc_node *before = mc_node_get(joined, path[0]) ? mc_node_get(joined, path[0])
                                                             : mc_node_get(spec->node, path[0]);
        mc_node *whole = before ? mc_node_copy(before) : mc_node_at(tuned, MC_MAP);
        if (whole->kind == MC_MAP)
            mc_node_set(whole, path[1], tuned->item[i]);
        mc_node_set(joined, path[0], whole);
    }
    return joined;
}

static void note_formulas(mc_learner_spec *spec, const mc_node *overrides)
{
    for (const mc_setting *s = mc_setting_first(spec->learner->settings); s;
         s = mc_setting_first(s + 1)) {
        const mc_node *formula = s->is_formula ? mc_setting_value(s, spec->node, overrides) : NULL;
        if (formula && !spec->formulas)
            spec->formulas = mc_node_at(formula, MC_LIST);
        if (formula)
            mc_node_append(spec->formulas, NULL, (mc_node *)formula);
    }
}

/* Where the learner chooses a value itself, that value will stand in place of the word `auto`. */
static const mc_pairs *tuned_values(const mc_node *tuned, bool choosing)
{
    mc_node *shown = mc_node_at(tuned, MC_MAP);
    for (int i = 0; i < tuned->count; i++)
        if (!choosing || !mc_node_is(tuned->item[i], "auto"))
            mc_node_append(shown, tuned->key[i], tuned->item[i]);
    mc_pairs *values = mc_document_pairs(tuned->document);
    mc_node_json_members(shown, values);
    for (int i = 0; i < values->count; i++) {
        mc_pair *pair = &values->pair[i];
        if (strchr(pair->key, '.')) { /* It is an option, whose type matters. */
            g_free(pair->value);
            pair->value = g_strdup(mc_node_typed_json(mc_node_get(shown, pair->key)));
        }
    }
    return values;
}

static bool read_variant(mc_learner_spec *spec, const mc_node *tuned, mc_variant *variant,
                         GError **error)
{
    const mc_plugin *learner = spec->learner;
    mc_document *document = tuned->document;
    void *settings = mc_document_alloc(document, 1, learner->settings_size);
    mc_pairs *fingerprint = mc_document_pairs(document);
    const mc_node *overrides = join_options(spec, tuned);
    if (!mc_settings_check_keys(learner->settings, overrides, "`tune`", error) ||
        !mc_settings_read(learner->settings, spec->node, overrides, settings, fingerprint, error))
        return false;
    mc_settings_list_code(learner->settings, spec->node, overrides, &spec->code);
    note_formulas(spec, overrides);
    const char *seed = mc_document_adopt(document, mc_pairs_text(fingerprint), g_free);
    mc_settings_add_types(learner->settings, spec->node, overrides, fingerprint);
    int candidates =
        learner->candidates ? learner->candidates(settings, &spec->scope.structure) : 1;
    *variant =
        (mc_variant){.settings = settings,
                     .tuned = tuned_values(tuned, candidates > 1),
                     .fingerprint = fingerprint,
                     .identity = mc_document_adopt(document, mc_pairs_text(fingerprint), g_free),
                     .seed = seed,
                     .first = spec->candidates + 1,
                     .candidates = candidates};
    spec->candidates += candidates;
    return spec->candidates <= MC_MAX_CANDIDATES ||
           mc_node_refuse(tuned, error, "a method has at most %d candidates", MC_MAX_CANDIDATES);
}

static bool read_variants(mc_learner_spec *spec, GError **error)
{
    mc_node *tune = mc_node_get(spec->node, "tune");
    const mc_node *points = mc_grid_expand(tune ? tune : mc_node_at(spec->node, MC_MAP), "`tune`",
                                           MC_MAX_CANDIDATES, error);
    if (!points)
        return false;
    mc_variant *variants =
        mc_document_alloc(points->document, (size_t)points->count, sizeof *variants);
    g_autoptr(mc_names) seen = mc_names_new();
    for (int i = 0; i < points->count; i++) {
        if (!read_variant(spec, points->item[i], &variants[i], error))
            return false;
        if (!mc_names_add(seen, variants[i].identity))
            return mc_node_refuse(points->item[i], error,
                                  "%s repeats an earlier candidate; keep one",
                                  mc_node_json(points->item[i]));
    }
    spec->variant = variants;
    spec->variants = points->count;
    return true;
}

static bool read_selection(mc_learner_spec *spec, GError **error)
{
    const mc_node *folds = mc_node_get(spec->node, "folds");
    spec->folds = spec->candidates > 1 ? DEFAULT_FOLDS : 0;
    if (folds && !mc_read_integer(&folds_setting, folds, &spec->folds, error))
        return false;
    void *settings = mc_document_alloc(spec->node->document, 1, spec->selector->settings_size);
    spec->selector_settings = settings;
    mc_pairs_add(spec->fingerprint, "select", "%s", spec->selector->name);
    return mc_settings_read(spec->selector->settings, spec->node, NULL, settings, spec->fingerprint,
                            error);
}

/* Neither key seeds the fits, so adding an interval leaves the predictions as they were. */
static bool read_objective(mc_learner_spec *spec, GError **error)
{
    static const mc_setting interval[] = {
        {"interval", mc_read_number, .above_least = true, .most = 1, .below_most = true}, {0}};
    if (!mc_objective_read(spec->node, &spec->stated, error) ||
        !mc_settings_read(interval, spec->node, NULL, &spec->interval, spec->fingerprint, error))
        return false;
    return mc_learner_spec_can_fit(spec, spec->stated.objective) ||
           mc_node_refuse(spec->stated.place, error,
                          "%s cannot fit the objective %s; use `kind: glm`", spec->learner->name,
                          mc_objective_name_at(spec->stated.objective.kind));
}

bool mc_learner_spec_read(mc_learner_spec *spec, const mc_catalogue *catalogue, const mc_node *node,
                          mc_setting_scope scope, GError **error)
{
    *spec = (mc_learner_spec){
        .node = node, .scope = scope, .fingerprint = mc_document_pairs(node->document)};
    if (!find_plugins(catalogue, node, spec, error))
        return false;
    mc_pairs_add(spec->fingerprint, "kind", "%s", spec->learner->name);
    if (!read_objective(spec, error) || !read_variants(spec, error) || !read_selection(spec, error))
        return false;
    if (spec->learner->reads_structure && scope.structure.stages)
        mc_pairs_add(spec->fingerprint, "the source's structure", "%s", scope.structure.text);
    return true;
}

char *mc_variant_settings(const mc_variant *variant, const mc_pairs *chosen)
{
    if (variant->tuned->count + chosen->count == 0) /* The quickest fits ask for this each time. */
        return g_strdup("{}");
    g_autoptr(mc_pairs) all = mc_pairs_new();
    mc_pairs_extend(all, variant->tuned);
    mc_pairs_extend(all, chosen);
    return mc_pairs_json(all);
}
