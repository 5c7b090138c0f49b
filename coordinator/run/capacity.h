#pragma once

#include "common/message/protocol.h"
#include "coordinator/schedule/backlog.h"

/* The bytes that rank 0 needs to keep every row, and an index of all shards' cells. */
double mc_capacity_for_results(const mc_study *study, mc_shard shard);

/* Refuses a run for which some host has too little memory. */
bool mc_capacity_check(const mc_study *study, mc_shard shard, const mc_introduction *ranks,
                       int count, GError **error);
