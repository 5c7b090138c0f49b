#include "coordinator/results/changes.h"

#include "common/settings/variable.h"
#include "common/study/code.h"
#include "common/study/files.h"
#include "common/study/revisions.h"
#include "coordinator/results/vary_values.h"

#include <string.h>

static bool check_value(const char *path, const char *key, const char *was, const char *is,
                        GError **error)
{
    return strcmp(was, is) == 0 ||
           mc_refuse(error, "%s%s%s was %s, and is now %s", path, *path ? "." : "", key, was, is);
}

/* A formula's key has a dot, as in inputs.x1. Any other key that is absent has its default. */
static const char *value_in(const mc_pairs *fingerprint, const char *key)
{
    const char *value = mc_pairs_get(fingerprint, key);
    return value ? value : strchr(key, '.') ? "absent" : "the default";
}

mc_points mc_points_of(const mc_scenario *stored, const mc_scenario *now)
{
    return mc_vary_points_agree(&stored->point, &now->point)
               ? (mc_points){0}
               : (mc_points){&stored->point, &now->point};
}

static bool check_pairs(const char *path, const mc_pairs *stored, const mc_pairs *now,
                        GError **error)
{
    if (mc_pairs_equal(stored, now))
        return true;
    g_autoptr(mc_pairs) both = mc_pairs_new();
    mc_pairs_extend(both, stored);
    mc_pairs_extend(both, now);
    for (const mc_pair *own = both->pair; own < both->pair + both->count; own++)
        if (!check_value(path, own->key, value_in(stored, own->key), value_in(now, own->key),
                         error))
            return false;
    return mc_refuse(error, "%s has its `let` or `inputs` in another order", path);
}

bool mc_changes_check_fingerprint(const char *path, mc_points points, const mc_pairs *stored,
                                  const mc_pairs *now, GError **error)
{
    g_autoptr(mc_pairs) was = mc_fingerprint_with_values(stored, points.stored);
    g_autoptr(mc_pairs) is = mc_fingerprint_with_values(now, points.now);
    return check_pairs(path, was, is, error);
}

static bool check_objective(const char *path, mc_objective was, mc_objective is, GError **error)
{
    return mc_objectives_agree(was, is) ||
           mc_refuse(error, "%s.objective was %s, and is now %s", path, mc_objective_text(was).text,
                     mc_objective_text(is).text);
}

static bool check_file(mc_changes changes, const char *path, const char *key, const mc_node *was,
                       const mc_node *is, GError **error)
{
    return strcmp(mc_study_checksum(changes.stored, was), mc_study_checksum(changes.now, is)) ==
               0 ||
           mc_refuse(error, "%s.%s, %s, has other contents now", path, key, is->text);
}

/* A study may stop listing a file under `uses`, which changes no result. */
static bool check_code_files(mc_changes changes, const char *path, const mc_node *entry,
                             GError **error)
{
    const mc_node *command = mc_node_get(entry, "command");
    for (int i = 0; command && i < command->count; i++)
        if (*mc_study_checksum(changes.stored, command->item[i]) &&
            !check_file(changes, path, "command", command->item[i], command->item[i], error))
            return false;
    mc_node *uses = mc_node_get(entry, "uses");
    for (int i = 0; uses && i < mc_node_length(uses); i++) {
        const mc_node *file = mc_node_element(uses, i);
        if (*mc_study_checksum(changes.now, file) &&
            !check_file(changes, path, "uses", file, file, error))
            return false;
    }
    return true;
}

/* A function may have moved, so it is compared with the one that has its place. A command is in its
 * method's fingerprint, and may have any place among the candidates. */
static const mc_node *successor_of(const mc_node *was, int position, const mc_node *is)
{
    return mc_node_get(was->item[position], "call") && is ? is->item[MIN(position, is->count - 1)]
                                                          : was->item[position];
}

static bool check_code(mc_changes changes, const char *path, const mc_node *was, const mc_node *is,
                       GError **error)
{
    for (int i = 0; was && i < was->count && !changes.accepts_edits; i++) {
        const mc_node *before = mc_code_description(changes.stored, was->item[i]);
        const mc_node *after = mc_code_description(changes.now, successor_of(was, i, is));
        g_autofree char *edit = before && after ? mc_code_find_edit(before, after) : NULL;
        if (!check_code_files(changes, path, was->item[i], error))
            return false;
        if (edit)
            return mc_refuse(error, "%s has been edited: %s", path, edit);
    }
    return true;
}

/* Returns the vary values that some functions get, in the order of their parameters, as text for
 * the caller to free. */
static char *spell_arguments(const mc_study *study, const mc_node *code, const mc_vary_point *point)
{
    g_autoptr(mc_names) calls = mc_names_new();
    GString *text = g_string_new(NULL);
    for (int i = 0; code && i < code->count; i++) {
        const mc_node *call = mc_node_get(code->item[i], "call");
        const mc_node *parameters =
            call && mc_names_add(calls, call->text)
                ? mc_node_get(mc_code_description(study, code->item[i]), "parameters")
                : NULL;
        for (int p = 0; parameters && p < parameters->count; p++) {
            int v = mc_vary_find(point, parameters->item[p]->text);
            if (v >= 0)
                g_string_append_printf(text, "%s%s as argument %d of function %d",
                                       text->len ? ", " : "", point->vary[v].json[point->choice[v]],
                                       p + 1, mc_names_count(calls));
        }
    }
    return g_string_free(text, FALSE);
}

static bool check_arguments(mc_changes changes, const char *path, mc_points points,
                            const mc_node *was, const mc_node *is, GError **error)
{
    if (!points.now)
        return true;
    g_autofree char *before = spell_arguments(changes.stored, was, points.stored);
    g_autofree char *after = spell_arguments(changes.now, is, points.now);
    return g_str_equal(before, after) ||
           mc_refuse(error, "of the vary values, %s got %s, and now gets %s", path,
                     *before ? before : "none", *after ? after : "none");
}

static bool check_revisions(mc_changes changes, const mc_pairs *kinds, GError **error)
{
    return mc_revisions_check(kinds, changes.stored->root, changes.now->root, error);
}

static bool check_draws(mc_changes changes, const mc_source *source, GError **error)
{
    if (changes.stored->numerics != changes.now->numerics)
        return mc_refuse(error,
                         "the draws were those of numerics %d and are now those of numerics %d, "
                         "which give other numbers; CHANGELOG.md says why",
                         changes.stored->numerics, changes.now->numerics);
    return check_revisions(changes, source->revisions, error);
}

bool mc_changes_check_release(mc_changes changes, const mc_scenario *scenario,
                              const mc_method *method, GError **error)
{
    return check_draws(changes, scenario->source, error) &&
           check_revisions(changes, method->revisions, error);
}

static bool check_truth(mc_changes changes, const mc_scenario *stored, const mc_scenario *now,
                        GError **error)
{
    return mc_scenario_truth_is_withdrawn(changes.stored, stored) ||
           !mc_scenario_truth_is_withdrawn(changes.now, now) ||
           mc_refuse(error, "the noise of %s is not centred, so its stored risks are wrong",
                     now->label);
}

bool mc_changes_check_source(mc_changes changes, const mc_scenario *stored, const mc_scenario *now,
                             GError **error)
{
    const mc_source *was = stored->source, *is = now->source;
    if (!check_draws(changes, was, error) ||
        (changes.stored->seed != changes.now->seed &&
         !check_value("", "seed", mc_node_get(changes.stored->root, "seed")->text,
                      mc_node_get(changes.now->root, "seed")->text, error)))
        return false;
    mc_points points = mc_points_of(stored, now);
    g_autofree char *path = g_strconcat("data.", was->name, NULL);
    if (!check_value(path, "name", was->name, is->name, error) ||
        !mc_changes_check_fingerprint(path, points, was->fingerprint, is->fingerprint, error) ||
        !check_objective(path, was->stated.objective, is->stated.objective, error) ||
        !check_code(changes, path, was->code, is->code, error) ||
        !check_arguments(changes, path, points, was->code, is->code, error) ||
        !check_truth(changes, stored, now, error))
        return false;
    for (int i = 0; i < was->files->count; i++) {
        const char *key = was->files->key[i]->text;
        if (!check_file(changes, path, key, was->files->item[i], mc_node_get(is->files, key),
                        error))
            return false;
    }
    return true;
}

/* Returns a copy of an estimand's definition with the vary values written into its formulas. */
static mc_node *truth_with_values(mc_document *document, const mc_node *truth,
                                  const mc_vary_point *point)
{
    mc_node *copy = mc_node_new(document, truth->kind, 0, 0);
    copy->text = mc_document_adopt(document, mc_formula_with_values(truth->text, point), g_free);
    for (int i = 0; i < truth->count; i++)
        mc_node_append(copy, truth->key ? truth->key[i] : NULL,
                       truth_with_values(document, truth->item[i], point));
    return copy;
}

static const char *spell_truth(mc_document *document, const mc_node *truth,
                               const mc_vary_point *point)
{
    if (!truth)
        return "absent";
    const mc_node *copy = truth_with_values(document, truth, point);
    return copy->kind == MC_SCALAR ? copy->text : mc_node_json(copy);
}

static bool check_estimand(const mc_estimand *was, const mc_method *now, mc_points points,
                           GError **error)
{
    const mc_estimand *is = mc_method_point(now, was->name, was->index);
    if (!is || !mc_node_is(is->column, was->column->text))
        return mc_refuse(error, "methods.%s.estimate no longer has %s as it was", now->name,
                         was->name);
    g_autofree char *path = g_strdup_printf("data.%s.estimands", now->scenario->source->name);
    g_autoptr(mc_document) document = mc_document_new("");
    return check_value(path, was->name, spell_truth(document, was->truth, points.stored),
                       spell_truth(document, is->truth, points.now), error);
}

/* Whether a method's settings may use a vary name in a way that its fingerprint does not show. */
static bool mentions(const mc_node *node, const char *name)
{
    static const char *const plain[] = {"kind", "only",    "predict", "options",
                                        "call", "command", "uses",    NULL};
    for (int i = 0; i < node->count; i++)
        if (!(node->key && g_strv_contains(plain, node->key[i]->text)) &&
            mentions(node->item[i], name))
            return true;
    return mc_name_is_in(node->text, name);
}

/* Refuses a vary name of `own` that the method mentions, and that has another value in `other`. */
static bool check_mentions(const char *path, const mc_method *method, const mc_vary_point *own,
                           const mc_vary_point *other, GError **error)
{
    for (int v = 0; own && v < own->count; v++) {
        const char *name = own->vary[v].name;
        if (g_strcmp0(mc_vary_point_label(own, v), mc_vary_point_label_of(other, name)) != 0 &&
            own->vary[v].numeric && mentions(method->node, name))
            return mc_refuse(error, "%s uses vary.%s, which has changed", path, name);
    }
    return true;
}

bool mc_changes_check_method(mc_changes changes, const mc_method *stored, const mc_method *now,
                             GError **error)
{
    g_autofree char *path = g_strconcat("methods.", stored->name, NULL);
    if (!now)
        return mc_refuse(error, "%s is gone, or its `only` leaves out a scenario", path);
    if (now->type != stored->type)
        return mc_refuse(error, "%s was a %s, and is now a %s", path, stored->type->name,
                         now->type->name);
    mc_points points = mc_points_of(stored->scenario, now->scenario);
    if (!mc_changes_check_fingerprint(path, points, stored->fingerprint, now->fingerprint, error) ||
        !check_mentions(path, stored, points.stored, points.now, error) ||
        !check_mentions(path, now, points.now, points.stored, error) ||
        !check_objective(path, stored->objective, now->objective, error) ||
        !check_revisions(changes, stored->revisions, error))
        return false;
    for (int e = 0; e < stored->estimands; e++)
        if (!check_estimand(&stored->estimand[e], now, points, error))
            return false;
    if (now->has_own_results && !now->lists_estimands && now->estimands > stored->estimands)
        return mc_refuse(error,
                         "data.%s.estimands has new names, by which the results of %s are read",
                         now->scenario->source->name, path);
    return check_code(changes, path, stored->code, now->code, error) &&
           check_arguments(changes, path, points, stored->code, now->code, error);
}

bool mc_changes_check_comparison(mc_changes changes, const mc_comparison *stored,
                                 const mc_comparison *now, GError **error)
{
    if (!now)
        return mc_refuse(error, "compare no longer has \"%s\"", stored->name);
    g_autofree char *path = g_strconcat("compare.", now->name, NULL);
    return check_value(path, "loss", mc_loss_names[stored->loss], mc_loss_names[now->loss],
                       error) &&
           check_pairs(path, stored->fingerprint, now->fingerprint, error) &&
           check_revisions(changes, stored->revisions, error);
}

bool mc_changes_check_confidence_set(mc_changes changes, const mc_confidence_set *stored,
                                     const mc_confidence_set *now, GError **error)
{
    const char *path = "confidence_set";
    if (!now)
        return mc_refuse(error, "%s is gone", path);
    return check_value(path, "loss", mc_loss_names[stored->loss], mc_loss_names[now->loss],
                       error) &&
           check_pairs(path, stored->fingerprint, now->fingerprint, error) &&
           check_revisions(changes, stored->revisions, error);
}
