/* Tables as the user asks to see them: a part of the study, in any order, under its labels. */
#pragma once

#include "common/study/excerpt.h"
#include "coordinator/aggregate/tables.h"

/* The result takes the whole tables over. It has their aggregates as they are, and their other rows
 * up to the given replication. */
mc_tables *mc_tables_choose(mc_tables *whole, const mc_choice *choice, int last_replication);
