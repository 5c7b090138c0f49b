#pragma once

#include "worker/architecture/solver.h"
#include "worker/tools/tools.h"

/* The best architecture for the search. The thread remembers it. */
bool mc_find_optimum(const mc_tools *tools, const mc_search *search, mc_widths *widths,
                     GError **error);
