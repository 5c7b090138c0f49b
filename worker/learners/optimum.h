/* The optimal architecture, remembered between fits. */
#pragma once

#include "worker/architecture/solver.h"
#include "worker/context/context.h"

/* Sets `widths` to the best architecture. Refuses a search that is infeasible or too large. */
bool mc_find_optimum(mc_context *context, const mc_search *search, mc_widths *widths,
                     GError **error);
