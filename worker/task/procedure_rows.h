/* A sample as one procedure sees it: the training rows, in their own order. */
#pragma once

#include "worker/procedures/procedure.h"
#include "worker/task/workspace.h"

typedef struct {
    mc_estimation job;
    double *truth;     /* of each estimand, or NaN */
    GPtrArray *arrays; /* all that it owns */
} mc_procedure_rows;

/* Fails if the sample has a problem, or a column lacks a value. Clear the rows in either case. They
 * last no longer than the workspace's sample. */
bool mc_procedure_rows_make(mc_procedure_rows *rows, mc_workspace *workspace, mc_work_item item,
                            int method, GError **error);
void mc_procedure_rows_clear(mc_procedure_rows *rows);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(mc_procedure_rows, mc_procedure_rows_clear)
