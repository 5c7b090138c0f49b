/* Runs the tasks of one rank on its threads. */
#pragma once

#include "common/study/study.h"
#include "worker/network/kernel/kernel.h"

#include <stdatomic.h>

/* How the tasks end early. All threads share it. */
typedef struct {
    atomic_bool cancelled; /* The tasks in hand then end soon, and no further one starts. */
    char
        *_Atomic failure; /* why the runner has cancelled itself, for the caller to free; or NULL */
    _Atomic double step_seconds; /* about what the longest cancelled step would have taken, or 0 */
} mc_cancellation;

typedef struct mc_task_runner mc_task_runner;

/* It borrows the study and `stop`. */
mc_task_runner *mc_task_runner_new(const mc_study *study, const mc_kernel *kernel, int threads,
                                   mc_cancellation *stop);

/* Cancels the tasks in hand, and waits for the threads. */
void mc_task_runner_free(mc_task_runner *runner);

/* Queues the tasks that start at `offset` in an assignment, and returns how many there were. */
int mc_task_runner_add(mc_task_runner *runner, GBytes *assignment, size_t offset);

/* Adds up the shares that are done of the steps under way. */
double mc_task_runner_steps_done(const mc_task_runner *runner);

/* Returns the message of a task that has ended, for the caller to release, or NULL if none waits.
 * The message is empty if the task was cancelled with nothing to keep. */
GBytes *mc_task_runner_collect(mc_task_runner *runner);
