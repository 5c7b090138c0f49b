/* What one thread keeps from task to task. It saves time, and changes no result. */
#pragma once

#include "common/study/work_item.h"
#include "worker/selectors/selection.h"
#include "worker/sources/sample.h"

typedef struct {
    const mc_study *study;
    mc_context context;
    mc_rows *rows; /* the stored rows of the task in hand */
    /* The rest belong to the last work item, and are made when they are first asked for. */
    mc_work_item item;
    mc_sample *sample;
    mc_candidate_set **candidates; /* for each method */
    mc_data_copy columns;          /* the sample as one method sees it */
    int columns_method;            /* that method, or -1 */
} mc_workspace;

/* It borrows its arguments. The kernel may be NULL if nothing will be fitted, and so may
 * `cancelled`. */
mc_workspace *mc_workspace_new(const mc_study *study, const mc_kernel *kernel,
                               const atomic_bool *cancelled);
void mc_workspace_free(mc_workspace *workspace);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(mc_workspace, mc_workspace_free)

/* These last until another work item is asked for. The study must have passed its review. */
const mc_sample *mc_workspace_sample(mc_workspace *workspace, mc_work_item item);
const mc_candidate_set *mc_workspace_candidates(mc_workspace *workspace, mc_work_item item,
                                                int method);

/* The sample in the columns that a method sees. */
typedef struct {
    mc_data train, test;
    bool usable; /* false if the sample has a problem */
} mc_method_data;

/* The rows last until those of another method or work item are asked for. */
mc_method_data mc_workspace_data(mc_workspace *workspace, mc_work_item item, int method);

/* Lists a method's candidates afresh, with all checks and warnings. The caller frees the set. */
mc_candidate_set *mc_workspace_check_candidates(mc_workspace *workspace, mc_work_item item,
                                                int method, GError **error);
