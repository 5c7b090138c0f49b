/* A task is a pure function from the study, its own numbers and its item's rows to new rows. */
#pragma once

#include "common/message/protocol.h"
#include "worker/architecture/solver.h"
#include "worker/task/workspace.h"

/* Returns the report and the record as one message, for the caller to release. A cancelled task
 * gives the rows that it had finished, or NULL. `stored` has task->stored_bytes bytes. */
GBytes *mc_task_run(mc_workspace *workspace, const mc_task *task, const guint8 *stored);

/* What each kind of task works with. The stored rows are in the workspace. */
typedef struct {
    mc_workspace *workspace;
    const mc_task *task;
    GByteArray *output; /* the new rows */
    mc_task_report report;
} mc_running_task;

void mc_task_search(mc_running_task *running);
void mc_task_trial(mc_running_task *running);
void mc_task_part(mc_running_task *running);
void mc_task_final(mc_running_task *running);

/* The last two call these for a procedure. The second makes the rows that method `m` lacks. */
void mc_estimates_fit_part(mc_running_task *running);
void mc_estimates_make(mc_running_task *running, int m);

/* Emits a method's own measures, an array of mc_named_value or NULL. One gets "_" after its name if
 * that is a column of /fits or among `ours`, which ends with NULL. */
void mc_task_emit_own_measures(mc_running_task *running, const char *method,
                               const char *const *ours, const GArray *measures);

/* Adds the row for an architecture that answers a search; a depth of 0 means that none does. */
void mc_search_add_row(mc_rows *rows, mc_table table, const mc_search *search,
                       const mc_widths *widths, int number);

/* Adds a row for each architecture of a search with `goal: all`. */
void mc_search_list_all(mc_rows *rows, const mc_search *search);
