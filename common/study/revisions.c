#include "common/study/revisions.h"

#include <string.h>

void mc_revisions_add(mc_pairs *revisions, const char *family, const char *kind, int revision)
{
    g_autofree char *key = g_strconcat(family, " ", kind, NULL);
    mc_pairs_add(revisions, key, "%d", revision);
}

void mc_revisions_write(const mc_pairs *revisions, mc_node *map)
{
    for (const mc_pair *own = revisions->pair; own < revisions->pair + revisions->count; own++)
        if (!mc_node_get(map, own->key))
            mc_node_set(map, own->key, mc_node_scalar(map, own->value));
}

static const mc_node *revision_in(const mc_node *root, const char *kind)
{
    return mc_node_get(mc_node_get(root, "revisions"), kind);
}

bool mc_revisions_check(const mc_pairs *kinds, const mc_node *stored, const mc_node *now,
                        GError **error)
{
    for (const mc_pair *kind = kinds->pair; kind < kinds->pair + kinds->count; kind++) {
        const mc_node *was = revision_in(stored, kind->key), *is = revision_in(now, kind->key);
        const char *before = was ? was->text : "0"; /* Formats 1 and 2 list none. */
        if (is && strcmp(before, is->text) != 0)
            return mc_refuse(error,
                             "the %s had revision %s and now has revision %s, which gives other "
                             "numbers; CHANGELOG.md says why",
                             kind->key, before, is->text);
    }
    return true;
}
