#include "cli/commands/command.h"
#include "common/study/load.h"
#include "common/yaml/yaml.h"
#include "coordinator/results/lineage.h"
#include "coordinator/run/provenance.h"
#include "coordinator/store/snapshot.h"
#include "coordinator/store/store.h"
#include "worker/methods/catalogue.h"

#include <sys/resource.h>

static double breadth_of_method(const mc_method *method)
{
    return (method->learner ? method->learner->candidates : 0) + method->estimands +
           method->most_replications + (double)g_strv_length((char **)method->measures);
}

/* This number rises with every way in which a study can grow, except for its own `replications`. */
static double breadth(const mc_study *study)
{
    double things = study->searches + study->predictions;
    for (const mc_scenario *s = study->scenario; s < study->scenario + study->scenarios; s++) {
        things += 1;
        for (int m = 0; m < mc_names_count(study->methods); m++)
            things += s->method[m] ? breadth_of_method(s->method[m]) : 0;
        for (int c = 0; c < mc_names_count(study->comparisons); c++)
            things += s->comparison[c] != NULL;
    }
    return things;
}

/* Adds the entries of one section, such as `data`, that the joined study does not have yet. */
static void add_missing(mc_node *joined, const mc_study *input, const char *section)
{
    const mc_node *from = mc_node_get(input->root, section);
    if (!from)
        return;
    mc_node *to = mc_node_find_or_add(joined, section, MC_MAP);
    for (int i = 0; i < from->count; i++)
        if (!mc_node_get(to, from->key[i]->text))
            mc_node_append(to, from->key[i], from->item[i]);
}

/* The broadest study, with the sources of all inputs in their order, and the most replications. */
static mc_study *join_studies(const GPtrArray *inputs, mc_study *broadest, GError **error)
{
    mc_node *root = mc_node_copy(broadest->root);
    int replications = 1;
    for (guint i = 0; i < inputs->len; i++) {
        const mc_study *input = ((const mc_results *)inputs->pdata[i])->study;
        replications = MAX(replications, input->replications);
        if (broadest->scenarios > 0 && input->scenarios > 0) {
            add_missing(root, input, "data");
            add_missing(root, input, "checksums");
            add_missing(root, input, "functions");
            add_missing(root, input, "regressors");
            add_missing(root, input, "estimand_names");
            add_missing(root, input, "uncentred");
        }
        add_missing(root, input, "revisions");
    }
    g_autofree char *text = mc_yaml_write(root);
    g_autofree char *unchanged = mc_study_text(broadest);
    if (replications == broadest->replications && g_str_equal(text, unchanged))
        return mc_study_share(broadest);
    g_autofree char *count = g_strdup_printf("%d", replications);
    g_autoptr(mc_study) study = mc_study_parse_stored(&mc_worker_catalogue, "the joined study",
                                                      text, broadest->numerics, error);
    return study && mc_study_set_replications(study, count, error) ? g_steal_pointer(&study) : NULL;
}

/* The shapes of the data are in the inputs, because no data file is read here. */
static bool copy_shapes(const GPtrArray *inputs, mc_study *joined, GError **error)
{
    g_autofree bool *has_shape = g_new0(bool, joined->scenarios);
    for (guint i = 0; i < inputs->len; i++) {
        const mc_study *input = ((const mc_results *)inputs->pdata[i])->study;
        g_autoptr(GArray) lineage = mc_lineage_find((mc_changes){input, joined});
        for (guint d = 0; d < lineage->len; d++) {
            mc_descent own = g_array_index(lineage, mc_descent, d);
            joined->scenario[own.to].shape = input->scenario[own.from].shape;
            has_shape[own.to] = true;
        }
    }
    for (int s = 0; s < joined->scenarios; s++)
        if (!has_shape[s])
            return mc_refuse(
                error,
                "no input has the scenario %s; inputs with different sources must share "
                "their seed and their `vary`",
                joined->scenario[s].label);
    return true;
}

/* Returns results that have the rows of all inputs. */
static mc_results *join(const GPtrArray *inputs, const GPtrArray *paths, GError **error)
{
    mc_results **input = (mc_results **)inputs->pdata;
    guint broadest = 0;
    for (guint i = 1; i < inputs->len; i++)
        if (breadth(input[i]->study) > breadth(input[broadest]->study))
            broadest = i;
    mc_study *study = join_studies(inputs, input[broadest]->study, error);
    if (!study)
        return NULL;
    g_autoptr(mc_results) joined = mc_results_new(study);
    for (guint i = 0; i < inputs->len; i++)
        if (!mc_results_merge(joined, input[i], (mc_merge_options){0}, error)) {
            g_prefix_error(error,
                           "%s does not fit into the study of %s, and only shards of one study, or "
                           "of its different sources, can be merged. Going from the first to the "
                           "second, ",
                           (const char *)paths->pdata[i], (const char *)paths->pdata[broadest]);
            return NULL;
        }
    return copy_shapes(inputs, study, error) ? g_steal_pointer(&joined) : NULL;
}

bool mc_command_merge(const mc_command *command, char **arguments, GError **error)
{
    char *output = NULL;
    gboolean overwrite = FALSE, update = FALSE;
    const GOptionEntry options[] = {
        MC_OPTION("output", 'o', &output, "The merged file; rows that it has already are kept",
                  "FILE"),
        MC_FLAG("update", &update,
                "Drop those of its rows that the study of the inputs makes stale"),
        MC_FLAG("overwrite", &overwrite, "Discard the rows that it has already"),
        {0},
    };
    char **paths = mc_command_parse(command, options, arguments, error);
    if (!paths || (!output && !mc_refuse(error, "usage: netcarlo merge %s", command->operands)))
        return false;
    struct rlimit files; /* All the inputs stay open, and there may be thousands. */
    getrlimit(RLIMIT_NOFILE, &files);
    setrlimit(RLIMIT_NOFILE, &(struct rlimit){files.rlim_max, files.rlim_max});
    /* What the output has already counts as an input, so that its sources are kept too. */
    g_autoptr(GPtrArray) all_paths = g_ptr_array_new();
    if (!overwrite && !update && mc_snapshot_is_ours(output))
        g_ptr_array_add(all_paths, output);
    for (char **path = paths; *path; path++)
        g_ptr_array_add(all_paths, *path);
    g_autoptr(GPtrArray) inputs = g_ptr_array_new_with_free_func((GDestroyNotify)mc_results_unref);
    for (guint i = 0; i < all_paths->len; i++) {
        mc_study *known = i > 0 ? ((mc_results *)inputs->pdata[i - 1])->study : NULL;
        mc_results *input = mc_store_read(all_paths->pdata[i], &mc_worker_catalogue, known, error);
        if (!input)
            return false;
        g_ptr_array_add(inputs, input);
    }
    g_autoptr(mc_results) joined = join(inputs, all_paths, error);
    g_autoptr(mc_stale_rows) stale = mc_stale_rows_new();
    mc_merge_options how = {.stale = update ? stale : NULL};
    g_autoptr(mc_store) store =
        joined ? mc_store_open(output, joined, overwrite, how, error) : NULL;
    if (!store || !mc_results_check_repeats(joined, error) ||
        (mc_stale_rows_count(stale) > 0 && !mc_store_keep_copy(store, stale, error)))
        return false;
    g_autoptr(mc_summaries) summaries = mc_store_finish(store, error);
    if (!summaries)
        return false;
    mc_provenance_check_libm(joined);
    mc_item_count count = mc_summaries_completion(summaries).count;
    if (!mc_summaries_are_complete(summaries) && !summaries->failing_method) {
        mc_error_set(error, MC_STOPPED,
                     "wrote %s with %s; to compute the rest, run the study with this file after -o",
                     output, count.text);
        return false;
    }
    mc_note("wrote %s with %s", output, count.text);
    return mc_summaries_check_methods(summaries, error);
}
