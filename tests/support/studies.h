/* Studies and results for the suites, made from text. */
#pragma once

#include "worker/task/task.h"

/* Parses and binds a study. The test fails if it has a mistake. */
mc_study *study_from(const char *text);

/* Runs a task on the stored rows that follow it, as a worker would. The record borrows from the
 * message that is returned. */
GBytes *run_task(const mc_study *study, const mc_task *task, const guint8 *stored,
                 mc_task_report *report, mc_record *record);
