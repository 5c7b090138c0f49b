/* What `fit` prints. */
#pragma once

#include "cli/print/table_writer.h"
#include "common/data/frame.h"
#include "worker/learners/assessment.h"
#include "worker/learners/candidates.h"

/* Says what the model is, and how well it and the linear model predict rows that they have not
 * seen. */
void mc_print_fit_summary(const mc_candidate *candidate, const mc_assessment *assessment,
                          const mc_encoding *encoding, mc_output out);
