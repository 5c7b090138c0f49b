#include "coordinator/run/edit_check.h"

#include "common/base/text.h"
#include "coordinator/results/walk.h"
#include "worker/external/runner.h"
#include "worker/task/task.h"

enum { FEWEST_REPEATS = 5, SECONDS_OF_REPEATS = 5 };

/* An edit gets so many repeats, and then more until a monotonic time. */
typedef struct {
    int repeats;
    gint64 until;
} allowance;

static bool is_left(allowance left)
{
    return left.repeats > 0 || g_get_monotonic_time() < left.until;
}

/* Leaves out all but the edited methods that have all their rows. Returns whether any is left. */
static bool choose_methods(mc_workspace *workspace, const mc_edit *edit, const mc_walk *at)
{
    const mc_study *study = workspace->study;
    int methods = mc_item_method_count(study, at->item);
    g_array_set_size(workspace->left_out, 0);
    for (int m = 0; m < methods; m++) {
        const mc_method *method = mc_item_method(study, at->item, m);
        if (!method || (edit->method != MC_EDITED_SOURCE && edit->method != m) ||
            method->type->lacks_rows(method, at->rows, false))
            g_array_append_val(workspace->left_out, m);
    }
    return (int)workspace->left_out->len < methods;
}

static bool has_all(const mc_study *study, const mc_rows *rows, const mc_rows *wanted,
                    const GArray *left_out)
{
    static const mc_table tables[] = {MC_FITS, MC_ESTIMATES, MC_MEASURES};
    for (const mc_table *t = tables; t < tables + G_N_ELEMENTS(tables); t++)
        for (int i = 0; i < mc_rows_count(wanted, *t); i++) {
            const void *row = mc_rows_at(wanted, *t, i);
            const void *twin = mc_item_find_row(study, rows, *t, row);
            int m = mc_owner_position(study->methods, mc_row_owner(*t, row));
            bool is_left_out = false;
            for (guint k = 0; k < left_out->len; k++)
                is_left_out |= g_array_index(left_out, int, k) == m;
            if (!is_left_out && !(twin && mc_rows_are_equal(*t, row, twin)))
                return false;
        }
    return true;
}

static bool repeats(mc_workspace *workspace, mc_work_item item, const mc_rows *stored)
{
    const mc_study *study = workspace->study;
    mc_rows_clear(workspace->rows);
    g_byte_array_set_size(workspace->output, 0);
    if (mc_rows_count(stored, MC_SAMPLES) > 0) /* The task compares its sample with this. */
        mc_rows_add(workspace->rows, MC_SAMPLES, mc_rows_at(stored, MC_SAMPLES, 0));
    mc_task_work_ahead(workspace, mc_block_of(item), (mc_frames){0});
    if (!mc_task_close_item(workspace, item, mc_task_make_in_order, NULL, &(mc_task_report){0}))
        return false;
    g_autoptr(mc_rows) again = mc_rows_new();
    mc_rows_decode(again, workspace->output->data, workspace->output->len);
    mc_item_order_rows(study, again);
    return has_all(study, stored, again, workspace->left_out) &&
           has_all(study, again, stored, workspace->left_out);
}

static int count_scenarios(const GArray *edits, int method)
{
    int count = 0;
    for (guint i = 0; i < edits->len; i++)
        count += g_array_index(edits, mc_edit, i).method == method;
    return count;
}

static bool check_edit(const mc_results *results, mc_workspace *workspace, const mc_edit *edit,
                       allowance left, int *repeated, GError **error)
{
    for (g_auto(mc_walk) at = mc_walk_start(results, mc_span_from(edit->scenario, 1));
         is_left(left) && mc_walk_next_block(&at);) {
        if (!choose_methods(workspace, edit, &at))
            continue;
        do {
            if (!repeats(workspace, at.item, at.rows))
                return mc_refuse(error,
                                 "%s, and replication %d of %s now gives other results. Undo the "
                                 "edit, or redo its rows with --update in place of --accept-edits",
                                 edit->description, at.item.replication,
                                 results->study->scenario[edit->scenario].label);
            ++*repeated;
            left.repeats--;
        } while (is_left(left) && mc_walk_next_item(&at));
    }
    return true;
}

bool mc_edits_check(const mc_results *results, const GArray *edits, GError **error)
{
    const mc_kernel *kernel = mc_kernel_choose(error);
    if (!kernel)
        return false;
    g_autoptr(mc_workspace) workspace = mc_workspace_new(results->study, kernel, NULL);
    int repeated = 0;
    gint64 start = g_get_monotonic_time();
    for (guint i = 0; i < edits->len; i++) {
        const mc_edit *edit = &g_array_index(edits, mc_edit, i);
        allowance share = {(FEWEST_REPEATS - 1) / count_scenarios(edits, edit->method) + 1,
                           start + SECONDS_OF_REPEATS * G_TIME_SPAN_SECOND * (i + 1) / edits->len};
        if (!check_edit(results, workspace, edit, share, &repeated, error))
            return false;
    }
    mc_runners_hand_on(&workspace->programs);
    g_autofree char *described = mc_edits_describe(edits);
    mc_note("%s. The stored rows are kept, after %d repeat%s with the same results", described,
            repeated, mc_plural(repeated));
    return mc_results_check(results, error);
}
