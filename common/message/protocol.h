/* What ranks say to each other. All ranks run one version, so the structs travel as they are. */
#pragma once

#include "common/base/machine.h"
#include "common/link/link.h"
#include "common/message/record.h"

enum { MC_ALL_METHODS = -1 };

/* A task makes some pieces of one method in one item, or else closes a block of items: it makes all
 * the rows that they lack. In an assignment, a task is followed by the positions of the methods to
 * leave out, as ints, and then by the records that its items have already. */
typedef struct {
    guint64 id; /* counts from 1 in each run */
    mc_block block;
    int method;     /* its position among the item's, or MC_ALL_METHODS */
    mc_piece piece; /* The others have the numbers after it. */
    int pieces;
    guint32 left_out, stored_bytes;
} mc_task;

/* A task that has this many bytes of rows leaves its further items or pieces to another. */
enum { MC_MOST_BLOCK_BYTES = 1 << 20 };

static inline bool mc_task_is_closing(const mc_task *task)
{
    return task->method == MC_ALL_METHODS;
}

/* How many items it closes, or pieces it makes. */
static inline int mc_task_size(const mc_task *task)
{
    return mc_task_is_closing(task) ? task->block.count : task->pieces;
}

/* Removes its first items or pieces, and returns them as a task. */
static inline mc_task mc_task_take(mc_task *task, int size)
{
    mc_task taken = *task;
    if (mc_task_is_closing(task)) {
        taken.block = mc_block_take(&task->block, size);
        return taken;
    }
    taken.pieces = size;
    task->piece.number += size;
    task->pieces -= size;
    return taken;
}

/* Its bytes in an assignment, with all that follows it. */
static inline size_t mc_task_bytes(const mc_task *task)
{
    return sizeof *task + task->left_out * sizeof(int) + task->stored_bytes;
}

/* The processor time that a task has measured of one method. Pieces count as no replication. */
typedef struct {
    int scenario, method;
    double seconds, replications;
} mc_method_time;

/* A task's result starts with this report. Its records follow, and then its times. */
typedef struct {
    guint64 id;
    double seconds;       /* of processor time */
    double piece_seconds; /* the share of those that went into `pieces` */
    gint64 pieces;        /* that it made */
    gint64 bytes;         /* of its records */
    int done;             /* Its first so many items or pieces are finished. */
    int has_failure;      /* of a fit or an estimate */
    gint64 times;         /* how many mc_method_time it has */
} mc_task_report;

/* Each rank sends this to rank 0 before anything else. */
typedef struct {
    char host[256], version[32], kernel[32], libm[32];
    mc_link_key public_key;
    int threads, processors;
    mc_memory memory;
} mc_rank_info;

/* Every later message over MPI starts with this. */
typedef struct {
    enum {
        /* To the coordinator: */
        MC_REQUEST,
        MC_HEARTBEAT,
        MC_SIGNALLED,
        MC_RANK_FAILED, /* its cause follows, as text */
        MC_GOODBYE,
        /* To a worker: */
        MC_ASSIGNMENT, /* tasks follow */
        MC_STOP,       /* drop the tasks in hand, and deliver the finished ones */
        MC_ABANDON,    /* drop everything */
    } kind;
    int idle_threads;         /* of a request; 0 asks for work to keep queued ahead */
    int assignments_seen;     /* of a request, so that one which crossed an assignment is ignored */
    double processor_seconds; /* that the rank has used, with its programs that have ended */
    double steps_done;        /* the sum of the shares that are done of its steps under way */
    /* A goodbye says about how long the longest step that the rank gave up would take. */
    double step_seconds;
} mc_message_header;

/* A rank sends something at least this often, however long its tasks are. */
enum { MC_HEARTBEAT_SECONDS = 2 };
