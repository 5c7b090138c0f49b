#include "common/study/code.h"

char *mc_code_name(const mc_node *entry)
{
    const mc_node *command = mc_node_get(entry, "command");
    if (!command)
        return g_strdup(mc_node_get(entry, "call")->text);
    GString *name = g_string_new(NULL);
    for (int i = 0; i < command->count; i++)
        g_string_append_printf(name, "%s%s", i ? " " : "", command->item[i]->text);
    return g_string_free(name, FALSE);
}

const mc_node *mc_code_description(const mc_study *study, const mc_node *entry)
{
    g_autofree char *name = mc_code_name(entry);
    return mc_node_get(mc_node_get(study->root, "functions"), name);
}

/* Returns a part of one fingerprint that the other lacks. With `by_value`, it returns one that the
 * other has with another value. */
static const char *find_part(const mc_node *parts, const mc_node *other, bool by_value)
{
    for (int i = 0; parts->kind == MC_MAP && i < parts->count; i++) {
        const mc_node *twin = mc_node_get(other, parts->key[i]->text);
        if (by_value ? twin && !mc_node_is(twin, parts->item[i]->text) : !twin)
            return parts->key[i]->text;
    }
    return NULL;
}

static const mc_node *fingerprint_of(const mc_node *description)
{
    const mc_node *parts = mc_node_get(description, "fingerprint");
    return parts ? parts : description;
}

char *mc_code_find_edit(const mc_node *was, const mc_node *is)
{
    const mc_node *before = fingerprint_of(was), *after = fingerprint_of(is);
    const char *changed = find_part(before, after, true), *lost = find_part(before, after, false),
               *gained = find_part(after, before, false);
    if (changed)
        return g_strdup_printf("%s has changed", changed);
    if (gained)
        return g_strdup_printf("it now depends on %s", gained);
    return lost ? g_strdup_printf("it no longer depends on %s", lost) : NULL;
}
