#include "worker/task/task.h"

/* A quick task that is stopped is simply done again, so that stored replications are mostly whole.
 */
static const double least_seconds_to_keep = 0.5;

/* Reading a thread's clock is a system call, which would be a good part of a quick task. Such a
 * task was hardly interrupted, so the wall clock will do for it. */
static double seconds_of_work(mc_workspace *workspace, double began)
{
    static const double quick_seconds = 1e-4;
    double seconds = mc_clock_wall() - began;
    if (seconds > quick_seconds)
        seconds = MAX(mc_context_clock(&workspace->context) - workspace->counted_seconds, 0);
    workspace->counted_seconds += seconds;
    return seconds;
}

void mc_task_emit_own_measures(mc_running_task *running, const char *method,
                               const char *const *ours, const GArray *measures)
{
    for (guint i = 0; measures && i < measures->len; i++) {
        const mc_named_value *own = &g_array_index(measures, mc_named_value, i);
        bool taken = mc_fits_have_measure(own->name) || g_strv_contains(ours, own->name);
        g_autofree char *name = g_strconcat(own->name, taken ? "_" : "", NULL);
        mc_row_encode(running->output, MC_MEASURES, &(mc_measure_row){method, name, own->value});
    }
}

GBytes *mc_task_run(mc_workspace *workspace, const mc_task *task, const guint8 *stored)
{
    static void (*const kinds[])(mc_running_task *) = {[MC_TASK_SEARCH] = mc_task_search,
                                                       [MC_TASK_TRIAL] = mc_task_trial,
                                                       [MC_TASK_PART] = mc_task_part,
                                                       [MC_TASK_FINAL] = mc_task_final};
    double began = mc_clock_wall();
    mc_rows_clear(workspace->rows);
    if (!mc_rows_decode(workspace->rows, stored, task->stored_bytes))
        g_error("a task came with broken rows");
    int prior = mc_rows_total(workspace->rows);

    g_autoptr(GByteArray) output = g_byte_array_sized_new(256);
    mc_running_task running = {workspace, task, output, {.id = task->id}};
    kinds[task->kind](&running);
    running.report.seconds = seconds_of_work(workspace, began);
    if (running.report.is_partial &&
        (output->len == 0 || running.report.seconds < least_seconds_to_keep))
        return NULL;

    GByteArray *message = g_byte_array_sized_new(output->len + 64);
    g_byte_array_append(message, (const guint8 *)&running.report, sizeof running.report);
    mc_record_append(message, &(mc_record){task->item, prior, output->data, output->len});
    return g_byte_array_free_to_bytes(message);
}
