/* The work that is left, and what it is likely to cost, learnt from the tasks that have finished.
 * It only sizes batches and forecasts the end: no result depends on it. */
#pragma once

#include "common/message/protocol.h"
#include "coordinator/results/results.h"

/* Shard `index` of `count`, from 1, owns every count-th replication. The first has the searches. */
typedef struct {
    int index, count;
} mc_shard;

static inline bool mc_shard_owns(mc_shard shard, mc_cell cell)
{
    return (MAX(cell.replication, 1) - 1) % shard.count == shard.index - 1;
}

/* A cell takes some pieces (trials, or parts of a search) and then one closing task. */
typedef struct mc_backlog mc_backlog;

mc_backlog *mc_backlog_new(const mc_results *results, mc_shard shard);
void mc_backlog_free(mc_backlog *backlog);

/* Records a finished task. */
void mc_backlog_learn(mc_backlog *backlog, mc_cell cell, const mc_receipt *receipt, bool closed);

/* In processor seconds; infinite until something has been measured. */
double mc_backlog_piece_seconds(const mc_backlog *backlog, mc_cell cell);
double mc_backlog_closing_seconds(const mc_backlog *backlog, mc_cell cell);

/* Roughly, as a selector may want more rounds. */
int mc_backlog_pieces_a_cell(const mc_backlog *backlog, mc_cell cell);

typedef struct {
    gint64 cells, cells_left; /* of the shard */
    gint64 tasks_done;        /* these two are of this run */
    double seconds_spent;
    double seconds_left; /* of processor time */
} mc_outlook;

/* It takes time in proportion to the scenarios. */
mc_outlook mc_backlog_outlook(const mc_backlog *backlog);
