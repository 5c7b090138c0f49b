#pragma once

#include "common/message/protocol.h"
#include "coordinator/schedule/backlog.h"

/* Refuses a run for which some host has too little memory. */
bool mc_capacity_check(const mc_study *study, mc_shard shard, const mc_introduction *ranks,
                       int count, GError **error);
