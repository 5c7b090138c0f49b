/* What one thread keeps from task to task. It saves time, and changes no result. */
#pragma once

#include "common/table/cell.h"
#include "worker/selectors/contest.h"

typedef struct {
    const mc_study *study;
    mc_tools tools;
    mc_sampler *sampler;
    mc_rows *rows; /* of the task in hand */
    /* The last cell's, made when first asked for: */
    mc_cell cell;
    mc_sample *sample;
    mc_contest **contest;
} mc_workspace;

/* Without `cancelled`, nothing is ever cancelled. */
mc_workspace *mc_workspace_new(const mc_study *study, const mc_kernel *kernel,
                               const atomic_bool *cancelled);
void mc_workspace_free(mc_workspace *workspace);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(mc_workspace, mc_workspace_free)

/* These last until another cell is asked for. */
const mc_sample *mc_workspace_sample(mc_workspace *workspace, mc_cell cell);
const mc_contest *mc_workspace_contest(mc_workspace *workspace, mc_cell cell, int method);
