/* The memory that a run will need, and whether its hosts have that much. */
#pragma once

#include "common/message/protocol.h"
#include "coordinator/schedule/remaining_work.h"

/* These are the bytes beyond those of a process that has loaded the study. They cover resuming. */
typedef struct {
    double thread;  /* for each one that computes */
    double rank;    /* for the rows that it is sending */
    double results; /* for rank 0 to store them, and to sum them up */
} mc_needs;

/* `seconds` is the processor time of the whole run, or 0 if that is unknown. The index of the
 * journal grows with it. */
mc_needs mc_capacity_needs(const mc_study *study, mc_shard shard, double seconds);

/* Refuses a run for which some host has too little memory. */
bool mc_capacity_check(const mc_study *study, mc_shard shard, const mc_rank_info *ranks, int count,
                       GError **error);
