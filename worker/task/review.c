#include "worker/task/review.h"

#include "common/base/machine.h"
#include "worker/architecture/solver.h"
#include "worker/selectors/selector.h"
#include "worker/task/footprint.h"

/* Takes the text over. */
static void warn_once(GPtrArray *warnings, char *warning)
{
    if (g_ptr_array_find_with_equal_func(warnings, warning, g_str_equal, NULL))
        g_free(warning);
    else
        g_ptr_array_add(warnings, warning);
}

static bool review_method(mc_workspace *workspace, int s, int m, GPtrArray *warnings,
                          GError **error)
{
    const mc_method *method = workspace->study->scenario[s].method[m];
    g_autoptr(GPtrArray) found = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(mc_contest) contest =
        mc_contest_new(workspace->study, s, 1, m, &workspace->tools, found, error);
    if (!contest || !mc_selection_check(contest, error)) {
        g_prefix_error(error, "%s", mc_node_place(method->node));
        return false;
    }
    for (guint i = 0; i < found->len; i++)
        warn_once(warnings, g_strdup_printf("%s%s: %s", mc_node_place(method->node), method->name,
                                            (char *)found->pdata[i]));
    return true;
}

static bool review_scenario(mc_workspace *workspace, int s, GPtrArray *warnings, GError **error)
{
    const mc_study *study = workspace->study;
    for (int m = 0; m < mc_names_count(study->methods); m++)
        if (study->scenario[s].method[m] && !review_method(workspace, s, m, warnings, error))
            return false;
    const mc_file_source *file = study->scenario[s].source->file;
    g_autoptr(GPtrArray) found = g_ptr_array_new();
    if (file)
        mc_frame_warn(file->frame, file->path->text, found);
    for (guint i = 0; i < found->len; i++)
        warn_once(warnings, found->pdata[i]);
    if (!mc_machine_require(mc_footprint_of_scenario(workspace, s), "one replication",
                            "use fewer rows, inputs or units", error)) {
        g_prefix_error(error, "%s", mc_node_place(study->scenario[s].source->node));
        return false;
    }
    const mc_sample *sample = mc_workspace_sample(workspace, (mc_cell){s, 1});
    return !sample->problem || mc_node_refuse(sample->culprit, error, "%s", sample->problem);
}

bool mc_review_study(mc_workspace *workspace, GPtrArray *warnings, GError **error)
{
    const mc_study *study = workspace->study;
    for (int i = 0; i < study->searches; i++) {
        mc_problem problem = mc_problem_from(&study->search[i]);
        if (!mc_problem_check(&problem, error)) {
            g_prefix_error(error, "%s", mc_node_place(study->search[i].node));
            return false;
        }
    }
    for (int s = 0; s < study->scenarios; s++)
        if (!review_scenario(workspace, s, warnings, error))
            return mc_scenario_blame(study, &study->scenario[s], error);
    return true;
}

char *mc_review_describe_scenario(mc_workspace *workspace, int scenario)
{
    GString *line = g_string_new(NULL);
    for (int m = 0; m < mc_names_count(workspace->study->methods); m++) {
        const mc_method *method = workspace->study->scenario[scenario].method[m];
        if (!method)
            continue;
        const GArray *candidates =
            mc_workspace_contest(workspace, (mc_cell){scenario, 1}, m)->candidates;
        const mc_candidate *first = &g_array_index(candidates, mc_candidate, 0);
        const char *widths = first->widths;
        if (candidates->len > 1 || *widths)
            g_string_append_printf(line, "%s%s ", line->len ? "; " : "", method->name);
        if (candidates->len > 1)
            g_string_append_printf(line, "%u candidates%s", candidates->len,
                                   *widths ? ", such as " : "");
        g_string_append(line, widths);
        if (candidates->len == 1 && *widths && first->value_name)
            g_string_append_printf(line, " with %s %.10g", first->value_name, first->value);
    }
    return g_string_free(line, FALSE);
}
