/* A task is a pure function from the study, its own numbers and its items' rows to new rows. */
#pragma once

#include "common/message/protocol.h"
#include "worker/task/workspace.h"

/* Returns the report, the records and the times as one message, for the caller to release. A task
 * that is cancelled, or grows too long, gives what it has finished; if that is nothing, it gives
 * NULL. `extra` has what follows the task in its assignment. */
GBytes *mc_task_run(mc_workspace *workspace, const mc_task *task, const guint8 *extra);

/* Makes some missing pieces, an array of mc_piece, and adds their rows to the work's. It may stop
 * early if the context is cancelled, or if the rest have become pointless. Returns how many it
 * made. */
typedef int mc_piece_maker(mc_work *work, const GArray *missing, void *data);

mc_piece_maker mc_task_make_in_order;

/* This must precede the closing of an item. It lets the methods take the first items of a block in
 * one call, and returns how many they took: 0 if they never do. The workspace has the rows of the
 * first item, and `stored` those of the others. */
int mc_task_work_ahead(mc_workspace *workspace, mc_block block, mc_frames stored);

/* Emits all the rows that the workspace's rows lack of an item. If it is cancelled, it emits those
 * that were finished, with what the next task will need to go on, and returns false. It adds the
 * pieces and any failure to the report. */
bool mc_task_close_item(mc_workspace *workspace, mc_work_item item, mc_piece_maker *make,
                        void *data, mc_task_report *report);
