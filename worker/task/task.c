#include "worker/task/task.h"

GBytes *mc_task_run(mc_workspace *workspace, const mc_task *task, const guint8 *stored)
{
    static void (*const kinds[])(mc_job *) = {[MC_TASK_SEARCH] = mc_job_search,
                                              [MC_TASK_TRIAL] = mc_job_trial,
                                              [MC_TASK_FINAL] = mc_job_final};
    double start = mc_tools_clock(&workspace->tools);
    mc_rows_clear(workspace->rows);
    if (!mc_rows_decode(workspace->rows, stored, task->stored_bytes))
        g_error("a task came with broken rows");
    int prior = mc_rows_total(workspace->rows);

    g_autoptr(GByteArray) output = g_byte_array_sized_new(256);
    mc_job job = {workspace, task, output, {.id = task->id}};
    kinds[task->kind](&job);
    if (*workspace->tools.cancelled)
        return NULL;

    job.receipt.seconds = mc_tools_clock(&workspace->tools) - start;
    GByteArray *message = g_byte_array_sized_new(output->len + 64);
    g_byte_array_append(message, (const guint8 *)&job.receipt, sizeof job.receipt);
    mc_record_append(message, &(mc_record){task->cell, prior, output->data, output->len});
    return g_byte_array_free_to_bytes(message);
}
