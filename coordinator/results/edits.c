#include "coordinator/results/edits.h"

static void clear_edit(gpointer edit)
{
    g_free(((mc_edit *)edit)->description);
}

GArray *mc_edits_new(void)
{
    GArray *edits = g_array_new(FALSE, FALSE, sizeof(mc_edit));
    g_array_set_clear_func(edits, clear_edit);
    return edits;
}

static void add(GArray *edits, int scenario, int method, const GError *change)
{
    g_array_append_vals(edits, &(mc_edit){scenario, method, g_strdup(change->message)}, 1);
}

void mc_edits_find(GArray *edits, mc_changes changes, int scenario)
{
    mc_changes strict = {changes.stored, changes.now};
    mc_changes lenient = {changes.stored, changes.now, .accepts_edits = true};
    int found = changes.now->has_commands ? mc_changes_find_scenario(lenient, scenario, NULL) : -1;
    if (found < 0)
        return;
    g_autoptr(GError) change = NULL;
    if (mc_changes_find_scenario(strict, scenario, &change) < 0)
        add(edits, found, MC_EDITED_SOURCE, change);
    const mc_scenario *was = &changes.stored->scenario[scenario],
                      *is = &changes.now->scenario[found];
    for (int m = 0; m < mc_names_count(changes.now->methods); m++) {
        const mc_method *now = is->method[m];
        const mc_method *stored = now ? mc_scenario_method(changes.stored, was, now->name) : NULL;
        g_clear_error(&change);
        if (stored && mc_changes_check_method(lenient, stored, now, is->source->name, NULL) &&
            !mc_changes_check_method(strict, stored, now, is->source->name, &change))
            add(edits, found, m, change);
    }
}

char *mc_edits_describe(const GArray *edits)
{
    g_autoptr(mc_names) descriptions = mc_names_new();
    for (guint i = 0; i < edits->len; i++)
        mc_names_add(descriptions, g_array_index(edits, mc_edit, i).description);
    return g_strjoinv("; ", (char **)mc_names_list(descriptions));
}
