/* The compute threads of one rank. */
#pragma once

#include "common/study/study.h"
#include "worker/network/kernel/kernel.h"

typedef struct mc_pool mc_pool;

mc_pool *mc_pool_new(const mc_study *study, const mc_kernel *kernel, int threads);

/* Cancels the tasks in hand, and waits for the threads. */
void mc_pool_free(mc_pool *pool);

/* Queues the tasks that start at `offset` in an assignment, and returns how many there were. */
int mc_pool_add(mc_pool *pool, GBytes *assignment, size_t offset);

/* A finished task's message, or NULL if none waits. */
GBytes *mc_pool_collect(mc_pool *pool);

void mc_pool_cancel(mc_pool *pool);
