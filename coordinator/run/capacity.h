#pragma once

#include "common/message/protocol.h"
#include "coordinator/schedule/remaining_work.h"

/* The bytes that rank 0 needs to keep every row, and an index of all shards' items. */
double mc_capacity_for_results(const mc_study *study, mc_shard shard);

/* Refuses a run for which some host has too little memory. */
bool mc_capacity_check(const mc_study *study, mc_shard shard, const mc_rank_info *ranks, int count,
                       GError **error);
