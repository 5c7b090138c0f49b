#include "cli/commands/command.h"
#include "coordinator/run/provenance.h"
#include "coordinator/store/store.h"
#include "worker/catalogue.h"

#include <string.h>

/* This number rises with every way in which a study can grow, except for more replications. */
static double breadth(const mc_study *study)
{
    double things = study->searches + study->predictions;
    for (const mc_scenario *s = study->scenario; s < study->scenario + study->scenarios; s++) {
        things += 1;
        for (int m = 0; m < mc_names_count(study->methods); m++)
            things += s->method[m] ? s->method[m]->spec.candidates +
                                         g_strv_length((char **)s->method[m]->measures)
                                   : 0;
        for (int c = 0; c < mc_names_count(study->comparisons); c++)
            things += s->comparison[c] != NULL;
    }
    return things;
}

/* Returns empty results for the broadest of the parts' studies. */
static mc_results *make_whole(const GPtrArray *parts, GError **error)
{
    const mc_results *broadest = parts->pdata[0];
    int replications = 1;
    for (guint i = 0; i < parts->len; i++) {
        const mc_results *part = parts->pdata[i];
        replications = MAX(replications, part->study->replications);
        broadest = breadth(part->study) > breadth(broadest->study) ? part : broadest;
    }
    g_autofree char *text = mc_study_text(broadest->study);
    g_autofree char *count = g_strdup_printf("%d", replications);
    g_autoptr(mc_study) study =
        mc_study_parse(&mc_worker_catalogue, "the stored study", text, strlen(text), error);
    if (!study || !mc_study_set_replications(study, count, error))
        return NULL;
    for (int s = 0; s < study->scenarios; s++)
        study->scenario[s].shape = broadest->study->scenario[s].shape;
    mc_results *whole = mc_results_new(g_steal_pointer(&study));
    whole->numerics_version = broadest->numerics_version;
    return whole;
}

static bool merge(const mc_command *command, char **arguments, GError **error)
{
    char *output = NULL;
    gboolean overwrite = FALSE, mix_numerics = FALSE;
    const GOptionEntry options[] = {
        MC_OPTION("output", 'o', &output, "The merged file; rows that it has already are kept",
                  "FILE"),
        MC_FLAG("overwrite", &overwrite, "Discard the rows that it has already"),
        MC_FLAG("mix-numerics", &mix_numerics, "Join results of different numerics versions"),
        {0},
    };
    char **paths = mc_command_parse(command, options, arguments, error);
    if (!paths || (!output && !mc_refuse(error, "usage: netcarlo merge %s", command->operands)))
        return false;
    g_autoptr(GPtrArray) parts = g_ptr_array_new_with_free_func((GDestroyNotify)mc_results_free);
    for (char **path = paths; *path; path++) {
        mc_results *part = mc_store_read(*path, &mc_worker_catalogue, error);
        if (!part)
            return false;
        g_ptr_array_add(parts, part);
    }
    mc_merge_options how = {.mix_numerics = mix_numerics};
    g_autoptr(mc_results) whole = make_whole(parts, error);
    for (guint i = 0; whole && i < parts->len; i++)
        if (!mc_results_merge(whole, parts->pdata[i], how, error)) {
            g_prefix_error(error, "%s does not fit with the other parts: ", paths[i]);
            return false;
        }
    g_autoptr(mc_store) store = whole ? mc_store_open(output, whole, overwrite, how, error) : NULL;
    g_autoptr(mc_tables) tables = store ? mc_store_finish(store, error) : NULL;
    if (!tables)
        return false;
    mc_provenance_check_libm(whole);
    mc_note("wrote %s with %s%s", output, mc_tables_count_done(tables).text,
            tables->items_done < tables->items
                ? "; `netcarlo run` with this file as -o computes the rest"
                : "");
    return true;
}

const mc_command mc_command_merge = {
    .name = "merge",
    .operands = "-o FILE PART...",
    .summary = "Join the results of shards.",
    .least_operands = 1,
    .most_operands = G_MAXINT,
    .run = merge,
};
