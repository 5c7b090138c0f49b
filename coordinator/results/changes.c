#include "coordinator/results/changes.h"

#include <string.h>

static bool refuse_change(GError **error, const char *key, const char *was, const char *now)
{
    return mc_refuse(error, "%s was %s, and is now %s", key, was, now);
}

/* A formula's key has a dot, as in inputs.x1. Any other key that is absent has its default. */
static const char *value_in(const mc_pairs *fingerprint, const char *key)
{
    const char *value = mc_pairs_get(fingerprint, key);
    return value ? value : strchr(key, '.') ? "absent" : "the default";
}

static bool check_fingerprint(const char *section, const char *name, const mc_pairs *stored,
                              const mc_pairs *now, GError **error)
{
    if (mc_pairs_equal(stored, now))
        return true;
    g_autoptr(mc_pairs) both = mc_pairs_new();
    mc_pairs_extend(both, stored);
    mc_pairs_extend(both, now);
    for (int i = 0; i < both->count; i++) {
        const char *key = both->pair[i].key, *was = value_in(stored, key), *is = value_in(now, key);
        g_autofree char *path =
            section ? g_strjoin(".", section, name, key, NULL) : g_strjoin(".", name, key, NULL);
        if (strcmp(was, is) != 0)
            return refuse_change(error, path, was, is);
    }
    return mc_refuse(error, "data.%s has its `let` or `inputs` in another order", name);
}

static bool check_objective(const char *section, const char *name, mc_objective was,
                            mc_objective is, GError **error)
{
    return mc_objectives_agree(was, is) ||
           mc_refuse(error, "%s.%s.objective was %s, and is now %s", section, name,
                     mc_objective_text(was).text, mc_objective_text(is).text);
}

static bool check_vary_names(const mc_vary_point *from, const mc_vary_point *to, const char *change,
                             GError **error)
{
    for (int v = 0; v < from->count; v++)
        if (mc_vary_find(to, from->vary[v].name) < 0)
            return mc_refuse(error, "vary.%s is %s", from->vary[v].name, change);
    return true;
}

static int locate(const mc_scenario *stored, const mc_study *now, GError **error)
{
    mc_vary_point names = {.count = now->varies, .vary = now->vary};
    if (mc_names_find(now->sources, stored->source->name) < 0) {
        mc_error_set(error, MC_BAD_INPUT, "data.%s is gone", stored->source->name);
        return -1;
    }
    if (!check_vary_names(&stored->point, &names, "gone", error) ||
        !check_vary_names(&names, &stored->point, "new, and the stored rows have no value for it",
                          error))
        return -1;
    g_autofree const char **labels = g_new0(const char *, now->varies + 1);
    for (int v = 0; v < now->varies; v++) {
        labels[v] =
            mc_vary_point_label(&stored->point, mc_vary_find(&stored->point, now->vary[v].name));
        if (mc_names_find(now->vary[v].labels, labels[v]) < 0) {
            mc_error_set(error, MC_BAD_INPUT, "vary.%s no longer has the value %s",
                         now->vary[v].name, labels[v]);
            return -1;
        }
    }
    return mc_study_find_scenario(now, stored->source->name, labels);
}

static bool check_file(const mc_study *stored, const mc_node *was, const mc_study *now,
                       const mc_node *is, const char *section, const char *name, const char *key,
                       GError **error)
{
    return strcmp(mc_study_checksum(stored, was), mc_study_checksum(now, is)) == 0 ||
           mc_refuse(error, "%s.%s.%s, %s, has other contents now", section, name, key, is->text);
}

int mc_changes_find_scenario(const mc_study *stored, int scenario, const mc_study *now,
                             GError **error)
{
    if (stored->seed != now->seed) {
        refuse_change(error, "seed", mc_node_get(stored->root, "seed")->text,
                      mc_node_get(now->root, "seed")->text);
        return -1;
    }
    int found = locate(&stored->scenario[scenario], now, error);
    if (found < 0)
        return -1;
    const mc_source *was = stored->scenario[scenario].source, *is = now->scenario[found].source;
    if (!check_fingerprint("data", was->name, was->fingerprint, is->fingerprint, error) ||
        !check_objective("data", was->name, was->stated.objective, is->stated.objective, error))
        return -1;
    for (int i = 0; i < was->files->count; i++) {
        const char *key = was->files->key[i]->text;
        if (!check_file(stored, was->files->item[i], now, mc_node_get(is->files, key), "data",
                        was->name, key, error))
            return -1;
    }
    return found;
}

/* Names the setting, if a variant with the same tuned values is still there to show it. */
static bool refuse_variant(const mc_variant *stored, const mc_method *now, GError **error)
{
    for (int v = 0; v < now->spec.variants; v++)
        if (now->spec.variants == 1 || mc_pairs_equal(now->spec.variant[v].tuned, stored->tuned))
            return check_fingerprint("methods", now->name, stored->fingerprint,
                                     now->spec.variant[v].fingerprint, error);
    g_autofree char *tuned = mc_pairs_json(stored->tuned);
    return mc_refuse(error, "methods.%s.tune no longer has the stored candidate %s", now->name,
                     stored->tuned->count ? tuned : "among its settings");
}

static bool match_variants(mc_method_match *match, GError **error)
{
    const mc_method *stored = match->stored, *now = match->now;
    g_autoptr(mc_names) identities = mc_names_new();
    for (int v = 0; v < now->spec.variants; v++)
        mc_names_add(identities, now->spec.variant[v].identity);
    for (int v = 0; v < stored->spec.variants; v++)
        match->variant[v] = mc_names_find(identities, stored->spec.variant[v].identity);
    match->candidates_changed = stored->spec.candidates != now->spec.candidates;
    for (int v = 0; v < stored->spec.variants; v++) {
        const mc_variant *was = &stored->spec.variant[v];
        if (match->variant[v] < 0)
            return refuse_variant(was, now, error);
        const mc_variant *is = &now->spec.variant[match->variant[v]];
        if (is->candidates < was->candidates)
            return mc_refuse(error, "methods.%s.candidates was %d, and is now %d", now->name,
                             was->candidates, is->candidates);
        match->candidates_changed = match->candidates_changed || is->first != was->first ||
                                    !mc_pairs_equal(is->tuned, was->tuned);
    }
    return true;
}

bool mc_changes_match_method(const mc_method *stored, const mc_method *now, mc_method_match *match,
                             GError **error)
{
    *match = (mc_method_match){stored, now, g_new(int, stored->spec.variants)};
    if (!now)
        return mc_refuse(error, "methods.%s is gone, or its `only` leaves out a scenario",
                         stored->name);
    if (!check_fingerprint("methods", now->name, stored->spec.fingerprint, now->spec.fingerprint,
                           error) ||
        !check_objective("methods", now->name, stored->objective, now->objective, error))
        return false;
    match->trials_hold = stored->spec.folds == now->spec.folds;
    if (!match_variants(match, error))
        return false;
    bool gained_a_choice = stored->spec.folds == 0 && now->spec.candidates > 1;
    return stored->spec.folds == now->spec.folds || gained_a_choice ||
           mc_refuse(error, "methods.%s.folds was %d, and is now %d", now->name, stored->spec.folds,
                     now->spec.folds);
}

bool mc_changes_check_procedure(const mc_procedure *stored, const mc_procedure *now,
                                const mc_source *source, GError **error)
{
    if (!now)
        return mc_refuse(
            error, "methods.%s is gone, no longer estimates, or its `only` leaves out a scenario",
            stored->name);
    if (!check_fingerprint("methods", now->name, stored->spec.fingerprint, now->spec.fingerprint,
                           error) ||
        !check_objective("methods", now->name, mc_procedure_objective(stored, source),
                         mc_procedure_objective(now, source), error))
        return false;
    for (const mc_estimand *was = stored->estimand; was < stored->estimand + stored->estimands;
         was++) {
        const mc_estimand *is = now->estimand;
        while (is < now->estimand + now->estimands && strcmp(is->name, was->name) != 0)
            is++;
        if (is == now->estimand + now->estimands || !mc_node_is(is->column, was->column->text))
            return mc_refuse(error, "methods.%s.estimate no longer has %s as it was", now->name,
                             was->name);
        g_autofree char *before = was->truth ? mc_spell_formula(&was->truth) : g_strdup("absent");
        g_autofree char *after = is->truth ? mc_spell_formula(&is->truth) : g_strdup("absent");
        if (strcmp(before, after) != 0)
            return mc_refuse(error, "data.%s.estimands.%s was %s, and is now %s", source->name,
                             was->name, before, after);
    }
    return true;
}

bool mc_changes_check_comparison(const mc_comparison *stored, const mc_comparison *now,
                                 GError **error)
{
    if (!now)
        return mc_refuse(error, "compare no longer has \"%s\"", stored->name);
    if (stored->loss != now->loss)
        return mc_refuse(error, "compare.%s.loss was %s, and is now %s", now->name,
                         mc_loss_names[stored->loss], mc_loss_names[now->loss]);
    return check_fingerprint("compare", now->name, stored->fingerprint, now->fingerprint, error);
}

bool mc_changes_check_confidence_set(const mc_confidence_set *stored, const mc_confidence_set *now,
                                     GError **error)
{
    if (!now)
        return mc_refuse(error, "confidence_set is gone");
    if (stored->loss != now->loss)
        return refuse_change(error, "confidence_set.loss", mc_loss_names[stored->loss],
                             mc_loss_names[now->loss]);
    return check_fingerprint(NULL, "confidence_set", stored->fingerprint, now->fingerprint, error);
}

bool mc_changes_check_commands(const mc_study *stored, const char *method, const mc_node *words,
                               const mc_study *now, GError **error)
{
    for (int i = 0; words && i < words->count; i++)
        if (*mc_study_checksum(stored, words->item[i]) &&
            !check_file(stored, words->item[i], now, words->item[i], "methods", method, "command",
                        error))
            return false;
    return true;
}
