/* What `architect` prints. In CSV, both give rows of /architectures. */
#pragma once

#include "common/base/widths.h"
#include "common/study/search.h"
#include "coordinator/output/sheet.h"

/* Solves the problem, and shows the optimum beside the shallow network and each depth's best. */
bool mc_print_search(const mc_search *search, mc_format format, GError **error);

/* Shows every bound of one architecture. */
bool mc_print_rating(const mc_search *search, const mc_widths *widths, mc_format format,
                     GError **error);
