/* Runs the tasks of one rank on its threads. */
#pragma once

#include "common/study/study.h"
#include "worker/network/kernel/kernel.h"

typedef struct mc_task_runner mc_task_runner;

/* It borrows the study. */
mc_task_runner *mc_task_runner_new(const mc_study *study, const mc_kernel *kernel, int threads);

/* Cancels the tasks in hand, and waits for the threads. */
void mc_task_runner_free(mc_task_runner *runner);

/* Queues the tasks that start at `offset` in an assignment, and returns how many there were. */
int mc_task_runner_add(mc_task_runner *runner, GBytes *assignment, size_t offset);

/* Returns a finished task's message for the caller to release, or NULL if none waits. */
GBytes *mc_task_runner_collect(mc_task_runner *runner);

/* The tasks in hand end soon, without a result, and no further one starts. */
void mc_task_runner_cancel(mc_task_runner *runner);
