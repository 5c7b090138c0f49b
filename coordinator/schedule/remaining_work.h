/* The work that is left, and what it is likely to cost, learnt from the tasks that have finished.
 * The costs only size tasks and forecast the end: no result depends on them. */
#pragma once

#include "common/message/protocol.h"
#include "coordinator/schedule/gaps.h"
#include "coordinator/summaries/stopping_rule.h"

typedef struct {
    double seconds;
    gint64 count;
} mc_average;

/* One for all the searches, and then one for each scenario. */
typedef struct {
    GArray *gaps; /* as they were at the start */
    mc_average piece, closing;
    gint64 pieces_left, items_left;
    int pieces_an_item; /* at most */
    mc_stopping_rule rule;
} mc_workload;

/* A work item takes some pieces, and then its closing. */
typedef struct {
    const mc_study *study;
    const mc_results *results;
    bool may_stop_early; /* A shard lacks the other shards' rows, and so cannot. */
    mc_workload *workloads;
    mc_average any_work; /* over pieces and closings alike */
    gint64 items, items_left, tasks_done;
} mc_remaining_work;

static inline int mc_workload_number(mc_work_item item)
{
    return item.replication == MC_SEARCH_ITEM ? 0 : item.index + 1;
}

static inline mc_workload *mc_workload_of(const mc_remaining_work *remaining, mc_work_item item)
{
    return &remaining->workloads[mc_workload_number(item)];
}

/* It borrows the results, and follows them as they grow. */
mc_remaining_work *mc_remaining_work_new(const mc_results *results, mc_shard shard);
void mc_remaining_work_free(mc_remaining_work *remaining);

/* Records what a task has done. */
void mc_remaining_work_learn(mc_remaining_work *remaining, const mc_task *task,
                             const mc_task_report *report);

/* Lets a scenario reach its precision, now that its replications before `unfinished` are done. */
void mc_remaining_work_judge(mc_remaining_work *remaining, mc_work_item unfinished);

/* The processor seconds of one such piece or closing; infinite until something has been measured.
 */
double mc_remaining_work_expect(const mc_remaining_work *remaining, mc_average own);

typedef struct {
    gint64 items, items_left; /* of the shard */
    gint64 pieces_left;
    gint64 tasks_done; /* This and `seconds_spent` are of this run. */
    double seconds_spent;
    double seconds_left; /* of processor time */
    int checkpoint;      /* the earliest that a scenario has yet to be judged at */
} mc_progress;

/* It takes time in proportion to the scenarios. */
mc_progress mc_remaining_work_progress(const mc_remaining_work *remaining);
