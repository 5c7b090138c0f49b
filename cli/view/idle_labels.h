/* Finds the entries of `labels` that name nothing. Only the results can tell, as a function names
 * its own estimands, measures and variants. */
#pragma once

#include "cli/view/view.h"
#include "common/base/log.h"

/* The view must show everything. */
void mc_warn_of_idle_labels(const mc_view *view, const mc_log *log);
