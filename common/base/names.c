#include "common/base/names.h"

struct mc_names {
    GPtrArray *list;
    GHashTable *position; /* plus one */
};

mc_names *mc_names_new(void)
{
    mc_names *names = g_new(mc_names, 1);
    *names = (mc_names){g_ptr_array_new_null_terminated(1, NULL, TRUE),
                        g_hash_table_new(g_str_hash, g_str_equal)};
    return names;
}

mc_names *mc_names_of(const char *const *list)
{
    mc_names *names = mc_names_new();
    mc_names_extend(names, list);
    return names;
}

void mc_names_free(mc_names *names)
{
    if (!names)
        return;
    g_ptr_array_unref(names->list);
    g_hash_table_unref(names->position);
    g_free(names);
}

bool mc_names_add(mc_names *names, const char *name)
{
    if (mc_names_find(names, name) >= 0)
        return false;
    g_ptr_array_add(names->list, (gpointer)name);
    return g_hash_table_insert(names->position, (gpointer)name, GUINT_TO_POINTER(names->list->len));
}

void mc_names_extend(mc_names *names, const char *const *list)
{
    for (; *list; list++)
        mc_names_add(names, *list);
}

int mc_names_count(const mc_names *names)
{
    return (int)names->list->len;
}

const char *const *mc_names_list(const mc_names *names)
{
    return (const char *const *)names->list->pdata;
}

int mc_names_find(const mc_names *names, const char *name)
{
    return GPOINTER_TO_INT(g_hash_table_lookup(names->position, name)) - 1;
}
