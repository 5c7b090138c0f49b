#include "coordinator/results/changes.h"

#include <string.h>

static bool refuse_change(GError **error, const char *key, const char *was, const char *now)
{
    return mc_refuse(error, "%s was %s, and is now %s", key, was, now);
}

/* The value on the line of `facts` that has this key. */
static char *fact(const char *facts, const char *key)
{
    g_autofree char *lines = g_strconcat("\n", facts, NULL);
    g_autofree char *start = g_strconcat("\n", key, ": ", NULL);
    const char *value = strstr(lines, start);
    if (!value)
        return g_strdup(strchr(key, '.') ? "absent" : "the default");
    value += strlen(start);
    return g_strndup(value, strcspn(value, "\n"));
}

static bool check_facts(const char *section, const char *name, const char *stored, const char *now,
                        GError **error)
{
    if (strcmp(stored, now) == 0)
        return true;
    g_autofree char *both = g_strconcat(stored, now, NULL);
    g_auto(GStrv) lines = g_strsplit(both, "\n", -1);
    for (char **line = lines; *line && **line; line++) {
        g_autofree char *key = g_strndup(*line, strcspn(*line, ":"));
        g_autofree char *was = fact(stored, key);
        g_autofree char *is = fact(now, key);
        g_autofree char *path = g_strjoin(".", section, name, key, NULL);
        if (strcmp(was, is) != 0)
            return refuse_change(error, path, was, is);
    }
    return mc_refuse(error, "%s.%s has its `let` or `inputs` in another order", section, name);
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
    if (!check_facts("data", was->name, was->facts, is->facts, error))
        return -1;
    if (!was->file)
        return found;
    bool same = check_file(stored, was->file->path, now, is->file->path, "data", was->name, "file",
                           error) &&
                (was->file->split.kind != MC_SPLIT_LISTED ||
                 check_file(stored, was->file->split.node, now, is->file->split.node, "data",
                            was->name, "split.rows", error));
    return same ? found : -1;
}

/* Names the setting, if a variant with the same tuned values is still there to show it. */
static bool refuse_variant(const mc_variant *stored, const mc_method *now, GError **error)
{
    for (int v = 0; v < now->variants; v++)
        if (now->variants == 1 || strcmp(now->variant[v].tuned, stored->tuned) == 0)
            return check_facts("methods", now->name, stored->facts, now->variant[v].facts, error);
    return mc_refuse(error, "methods.%s.tune no longer has the stored candidate %s", now->name,
                     strcmp(stored->tuned, "{}") ? stored->tuned : "among its settings");
}

static bool match_variants(mc_method_match *match, GError **error)
{
    const mc_method *stored = match->stored, *now = match->now;
    g_autoptr(mc_names) facts = mc_names_new();
    for (int v = 0; v < now->variants; v++)
        mc_names_add(facts, now->variant[v].facts);
    match->regrown = stored->candidates != now->candidates;
    for (int v = 0; v < stored->variants; v++) {
        const mc_variant *was = &stored->variant[v];
        match->variant[v] = mc_names_find(facts, was->facts);
        if (match->variant[v] < 0)
            return refuse_variant(was, now, error);
        const mc_variant *is = &now->variant[match->variant[v]];
        if (is->candidates < was->candidates)
            return mc_refuse(error, "methods.%s.candidates was %d, and is now %d", now->name,
                             was->candidates, is->candidates);
        match->regrown =
            match->regrown || is->first != was->first || strcmp(is->tuned, was->tuned) != 0;
    }
    return true;
}

bool mc_changes_match_method(const mc_method *stored, const mc_method *now, mc_method_match *match,
                             GError **error)
{
    *match = (mc_method_match){stored, now, g_new(int, stored->variants), false};
    if (!now)
        return mc_refuse(error, "methods.%s is gone, or its `only` leaves out a scenario",
                         stored->name);
    if (!check_facts("methods", now->name, stored->facts, now->facts, error) ||
        !match_variants(match, error))
        return false;
    bool gained_a_choice = stored->folds == 0 && now->candidates > 1;
    return stored->folds == now->folds || gained_a_choice ||
           mc_refuse(error, "methods.%s.folds was %d, and is now %d", now->name, stored->folds,
                     now->folds);
}

bool mc_changes_check_comparison(const mc_comparison *stored, const mc_comparison *now,
                                 GError **error)
{
    if (!now)
        return mc_refuse(error, "compare no longer has \"%s\"", stored->name);
    return check_facts("compare", now->name, stored->facts, now->facts, error);
}

bool mc_changes_check_commands(const mc_study *stored, const mc_method *method, const mc_study *now,
                               GError **error)
{
    for (int i = 0; method->possible_files && i < method->possible_files->count; i++) {
        const mc_node *word = method->possible_files->item[i];
        if (*mc_study_checksum(stored, word) &&
            !check_file(stored, word, now, word, "methods", method->name, "command", error))
            return false;
    }
    return true;
}
