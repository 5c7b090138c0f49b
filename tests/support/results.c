#include "tests/support/results.h"

#include "tests/support/suite.h"

#include <string.h>

GBytes *run_task(mc_results *results, const mc_task *task, const guint8 *extra,
                 mc_task_report *report, mc_frames *records)
{
    g_autoptr(mc_workspace) workspace =
        mc_workspace_new(results->study, mc_kernel_choose(NULL), NULL);
    GBytes *message = mc_task_run(workspace, task, extra);
    gsize size = 0;
    const guint8 *bytes = g_bytes_get_data(message, &size);
    memcpy(report, bytes, sizeof *report);
    mc_frames frames = *records = (mc_frames){bytes + sizeof *report, (size_t)report->bytes};
    ck_assert_uint_eq(size, sizeof *report + frames.left + report->times * sizeof(mc_method_time));
    for (mc_record record; mc_frames_next(&frames, &record);)
        mc_results_add(results, &record);
    ck_assert_uint_eq(frames.left, 0);
    return message;
}

void compute_block(mc_results *results, mc_block block)
{
    mc_task_report report;
    for (mc_task task = {.block = block, .method = MC_ALL_METHODS}; task.block.count > 0;
         mc_task_take(&task, report.done))
        g_bytes_unref(run_task(results, &task, (const guint8 *)"", &report, &(mc_frames){0}));
}

int count_rows(const mc_results *results, mc_work_item item)
{
    g_autoptr(mc_rows) rows = mc_rows_new();
    mc_results_read(results, item, rows);
    return mc_rows_total(rows);
}
