/* The work that is left, and what it is likely to cost, learnt from the tasks that have finished.
 * It only sizes batches and forecasts the end: no result depends on it. */
#pragma once

#include "common/message/protocol.h"
#include "coordinator/results/results.h"

/* Shard `index` of `count`, from 1, owns every count-th replication. The first has the searches. */
typedef struct {
    int index, count;
} mc_shard;

static inline bool mc_shard_owns(mc_shard shard, mc_work_item item)
{
    return (MAX(item.replication, 1) - 1) % shard.count == shard.index - 1;
}

/* A work item takes some pieces (trials, or parts of a procedure or a search) and then one closing
 * task. */
typedef struct mc_remaining_work mc_remaining_work;

mc_remaining_work *mc_remaining_work_new(const mc_results *results, mc_shard shard);
void mc_remaining_work_free(mc_remaining_work *remaining);

/* Records a finished task. */
void mc_remaining_work_learn(mc_remaining_work *remaining, mc_work_item item,
                             const mc_task_report *report, bool closed);

/* In processor seconds; infinite until something has been measured. */
double mc_remaining_work_piece_seconds(const mc_remaining_work *remaining, mc_work_item item);
double mc_remaining_work_closing_seconds(const mc_remaining_work *remaining, mc_work_item item);

/* Roughly, as a selector may want more rounds. */
int mc_remaining_work_pieces_an_item(const mc_remaining_work *remaining, mc_work_item item);

typedef struct {
    gint64 items, items_left; /* of the shard */
    gint64 tasks_done;        /* these two are of this run */
    double seconds_spent;
    double seconds_left; /* of processor time */
} mc_progress;

/* It takes time in proportion to the scenarios. */
mc_progress mc_remaining_work_progress(const mc_remaining_work *remaining);
