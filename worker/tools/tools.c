#include "worker/tools/tools.h"

#include "worker/external/child.h"

mc_tools mc_tools_new(const mc_kernel *kernel, const atomic_bool *cancelled, const char *folder)
{
    static const atomic_bool never;
    return (mc_tools){
        .kernel = kernel,
        .cancelled = cancelled ? cancelled : &never,
        .optima = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free),
        .folder = folder,
        .children =
            g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)mc_child_free),
        .seconds_elsewhere = g_new0(double, 1),
    };
}

void mc_tools_clear(mc_tools *tools)
{
    g_hash_table_unref(tools->optima);
    g_hash_table_unref(tools->children);
    g_free(tools->seconds_elsewhere);
}
