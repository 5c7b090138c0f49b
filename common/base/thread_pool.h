/* The threads that compute. A rank gives them whole tasks, and a single fit gives them its folds
 * and its networks. */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef struct mc_thread_pool mc_thread_pool;

mc_thread_pool *mc_thread_pool_new(int threads);

/* This pool is only for mc_parallel_for, which starts its threads when it has work for them. */
mc_thread_pool *mc_thread_pool_on_demand(int most_threads);

/* Whether the calling thread is starting a thread that a pool on demand can do without. */
bool mc_thread_pool_is_adding_spare(void);

/* Waits for all the work that was submitted, and then ends the threads. */
void mc_thread_pool_free(mc_thread_pool *pool);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(mc_thread_pool, mc_thread_pool_free)

typedef void mc_pool_function(int index, void *data);

/* Queues one call of `work`, and returns at once. The index is that of the thread that makes the
 * call, from 0, so that each thread can have its own workspace. */
void mc_thread_pool_submit(mc_thread_pool *pool, mc_pool_function *work, void *data);

/* Returns once all submitted work is done. */
void mc_thread_pool_wait(mc_thread_pool *pool);

/* Calls `work` for each index below `count`, and returns when all calls are done. The calling
 * thread works too, and `work` may itself call this function. If the pool is NULL, the calls are
 * made in order. */
void mc_parallel_for(mc_thread_pool *pool, int count, mc_pool_function *work, void *data);
