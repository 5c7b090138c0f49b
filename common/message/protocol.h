/* What ranks say to each other. All ranks run one version, so the structs travel as they are. */
#pragma once

#include "common/base/machine.h"
#include "common/link/link.h"
#include "common/message/record.h"

typedef enum {
    MC_TASK_SEARCH, /* one part of a search, or the whole, or the joining of its parts */
    MC_TASK_TRIAL,  /* scores one candidate */
    MC_TASK_PART,   /* makes one of the fits of a procedure, or of a window */
    MC_TASK_FINAL,  /* completes a replication of a scenario */
} mc_task_kind;

enum { MC_WHOLE_SEARCH = 0 };

/* In an assignment, the item's stored rows follow. */
typedef struct {
    guint64 id; /* counts from 1 in each run */
    mc_task_kind kind;
    mc_work_item item;
    int method, round, candidate; /* of a trial. A part has a method too. */
    int part;                     /* of a method or a search: from 1, or MC_WHOLE_SEARCH */
    guint32 stored_bytes;
} mc_task;

/* A task's result starts with this report of its cost. Its record follows. */
typedef struct {
    guint64 id;
    double seconds, piece_seconds; /* of processor time; the first includes the second */
    gint64 pieces;                 /* the trials and the parts that a final task made itself */
    gint64 is_partial; /* It was cancelled, and has only the rows that were finished by then. */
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
    int idle_threads;     /* of a request; 0 asks for work to keep queued ahead */
    int assignments_seen; /* of a request, so that one which crossed an assignment is ignored */
    double
        step_seconds; /* of a goodbye: about how long the longest step that it gave up would take */
} mc_message_header;

/* A rank sends something at least this often, however long its tasks are. */
enum { MC_HEARTBEAT_SECONDS = 2 };
