#include "cli/print/replications_note.h"

/* The replications that some entries were tried in. */
typedef struct {
    int fewest, most;
} count_range;

static void widen(count_range *range, int tried)
{
    range->fewest = range->most ? MIN(range->fewest, tried) : tried;
    range->most = MAX(range->most, tried);
}

/* Returns a list such as "50 for boot", of the methods that have fewer than the most. It is NULL if
 * the methods are not what the counts differ by. */
static const char *list_fewer(const mc_long_table *table, const count_range *of_method, int most)
{
    const mc_names *methods = table->dimension[mc_dimension_of(table, MC_ALONG_METHOD)].values;
    g_autoptr(mc_names) list = mc_names_new();
    for (int m = 0; m < mc_names_count(methods); m++) {
        if (of_method[m].fewest < of_method[m].most)
            return NULL;
        if (of_method[m].most > 0 && of_method[m].most < most)
            mc_names_add(list, mc_document_printf(table->memory, "%d for %s", of_method[m].most,
                                                  mc_names_list(methods)[m]));
    }
    return mc_names_count(list) > 0 ? mc_long_table_list(table, list) : NULL;
}

void mc_append_replications_note(GString *note, const mc_long_table *table)
{
    int method = mc_dimension_of(table, MC_ALONG_METHOD), missing = 0;
    count_range all = {0};
    g_autofree count_range *of_method =
        g_new0(count_range, mc_names_count(table->dimension[method].values) + 1);
    for (guint i = 0; i < table->entries->len; i++) {
        const mc_entry *entry = mc_entry_at(table, i);
        int tried = entry->replications + entry->missing;
        if (tried > 0)
            widen(&all, tried);
        if (tried > 0 && entry->at[method] != MC_NOWHERE)
            widen(&of_method[entry->at[method]], tried);
        missing = MAX(missing, entry->replications > 0 ? entry->missing : 0);
    }
    const char *fewer = list_fewer(table, of_method, all.most);
    if (all.most > 0 && table->view->study->replications > 1) {
        g_string_append(note, "Results are based on ");
        if (!fewer && all.fewest < all.most)
            g_string_append_printf(note, "%d to ", all.fewest);
        g_string_append_printf(note, "%d replication%s%s%s. ", all.most, mc_plural(all.most),
                               fewer ? ", but " : "", fewer ? fewer : "");
    }
    if (missing > 0)
        g_string_append_printf(
            note, "A figure leaves out those that failed or lack its value: at most %d. ", missing);
}
