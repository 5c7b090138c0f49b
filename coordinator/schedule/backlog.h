/* The work items that a run has yet to open, and those that are open.
 *
 * The searches come first, and then always the earliest replications of any scenario, so that a
 * partial run covers all scenarios evenly. */
#pragma once

#include "coordinator/schedule/remaining_work.h"

typedef struct mc_backlog mc_backlog;

/* It borrows the remaining work. */
mc_backlog *mc_backlog_new(mc_remaining_work *remaining);
void mc_backlog_free(mc_backlog *backlog);

gint64 mc_backlog_unopened(const mc_backlog *backlog);

/* The most items that can be opened next, of which there must be some. */
mc_block mc_backlog_next(const mc_backlog *backlog);

/* Some work items with tasks under way. */
typedef struct {
    mc_block block;
    GByteArray *stored; /* the rows that they have so far, as mc_frames_read takes them */
    int tasks;          /* The scheduler counts them here. */
    GQueue *siblings;   /* all the open blocks of its scenario, in order */
} mc_open_block;

/* Opens at least one of the next items, and at most so many. */
mc_open_block *mc_backlog_open(mc_backlog *backlog, int most);
void mc_open_block_close(mc_open_block *open);

/* Lets a scenario stop if it has reached its precision. */
void mc_backlog_judge(mc_backlog *backlog, int scenario);
