#include "worker/task/workspace.h"

mc_workspace *mc_workspace_new(const mc_study *study, const mc_kernel *kernel,
                               const atomic_bool *cancelled)
{
    mc_workspace *workspace = g_new(mc_workspace, 1);
    *workspace = (mc_workspace){
        .study = study,
        .tools = mc_tools_new(kernel, cancelled, study->folder),
        .sampler = mc_sampler_new(study),
        .rows = mc_rows_new(),
        .contest = g_new0(mc_contest *, mc_names_count(study->methods)),
    };
    return workspace;
}

static void move_to(mc_workspace *workspace, mc_cell cell)
{
    if (cell.index == workspace->cell.index && cell.replication == workspace->cell.replication)
        return;
    workspace->cell = cell;
    g_clear_pointer(&workspace->sample, mc_sample_free);
    for (int m = 0; m < mc_names_count(workspace->study->methods); m++)
        g_clear_pointer(&workspace->contest[m], mc_contest_free);
}

void mc_workspace_free(mc_workspace *workspace)
{
    if (!workspace)
        return;
    move_to(workspace, (mc_cell){-1, -1});
    mc_tools_clear(&workspace->tools);
    mc_sampler_free(workspace->sampler);
    mc_rows_free(workspace->rows);
    g_free(workspace->contest);
    g_free(workspace);
}

const mc_sample *mc_workspace_sample(mc_workspace *workspace, mc_cell cell)
{
    move_to(workspace, cell);
    if (!workspace->sample)
        workspace->sample = mc_sampler_draw(workspace->sampler, cell.index, cell.replication);
    return workspace->sample;
}

const mc_contest *mc_workspace_contest(mc_workspace *workspace, mc_cell cell, int method)
{
    move_to(workspace, cell);
    if (!workspace->contest[method])
        workspace->contest[method] = mc_contest_new(workspace->study, cell.index, cell.replication,
                                                    method, &workspace->tools, NULL, NULL);
    g_assert(workspace->contest[method]); /* the study was reviewed */
    return workspace->contest[method];
}
