/* The key `keep` of a source that makes its own rows. Its formula is one more derived column. */
#pragma once

#include "worker/sources/source_type.h"

/* Asks for the column, and returns its position, or -1 if the source has no `keep`. */
int mc_keep_request(mc_scenario *scenario);

/* Leaves out the rows that the column does not keep, and checks those that are left. */
void mc_keep_rows(const mc_scenario *scenario, int column, mc_sample *sample);

/* Sets a problem if a sample has too few rows, or a gap among those that are forecast. */
void mc_keep_check_rows(const mc_scenario *scenario, mc_sample *sample);
