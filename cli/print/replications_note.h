/* The sentences under a table that say how many replications its figures rest on. */
#pragma once

#include "cli/view/long_table.h"

/* Each sentence ends with a space. */
void mc_append_replications_note(GString *note, const mc_long_table *table);
