#include "cli/view/idle_labels.h"

static void add_names_in(mc_names *known, const mc_shown_scenario *shown)
{
    const mc_node *target = mc_node_get(shown->in_study->source->node, "target");
    if (target)
        mc_names_add(known, target->text);
    for (int i = 0; i < mc_rows_count(shown->summaries, MC_SUMMARIES); i++) {
        const mc_summary_row *row = mc_rows_at(shown->summaries, MC_SUMMARIES, i);
        mc_names_add(known, row->name);
    }
    for (int i = 0; i < mc_rows_count(shown->summaries, MC_MEASURE_SUMMARY); i++) {
        const mc_measure_summary_row *row = mc_rows_at(shown->summaries, MC_MEASURE_SUMMARY, i);
        mc_names_add(known, row->measure);
    }
}

static mc_names *list_names(const mc_view *view)
{
    const mc_study *study = view->study;
    mc_names *known = mc_names_new();
    for (int v = 0; v < study->varies; v++)
        mc_names_add(known, study->vary[v].name);
    mc_names_extend(known, mc_names_list(view->estimands));
    mc_names_extend(known, mc_names_list(view->choice.owners));
    mc_names_extend(known, mc_names_list(study->sources));
    mc_names_extend(known,
                    (const char *[]){"data", "method", "estimand", "index", "measure", NULL});
    for (int s = 0; s < view->scenarios; s++)
        add_names_in(known, &view->scenario[s]);
    return known;
}

void mc_warn_of_idle_labels(const mc_view *view, const mc_log *log)
{
    const mc_node *labels = mc_study_section(view->study, "labels");
    g_autoptr(mc_names) known = labels ? list_names(view) : NULL;
    for (int i = 0; labels && i < labels->count; i++) {
        const char *name = labels->key[i]->text;
        if (mc_names_find(known, name) >= 0)
            continue;
        g_autofree char *advice = mc_text_suggest(name, mc_names_list(known));
        mc_warn(log, "`labels` has \"%s\", which names nothing in the results; %s", name, advice);
    }
}
