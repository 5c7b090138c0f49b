/* The measures that a method takes of itself, such as those that a user's program answers with. */
#pragma once

#include "worker/task/workspace.h"

/* The name gets "_" after it if the method has one of netcarlo's measures by that name. */
void mc_own_measure_emit(const mc_work *work, mc_measure_row row);

/* Does that for an array of mc_named_value, which may be NULL. */
void mc_own_measures_emit(const mc_work *work, const GArray *measures);
