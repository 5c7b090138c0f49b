#pragma once

#include "coordinator/fit/assessment.h"
#include "coordinator/output/sheet.h"

/* What the model is, and how well it and OLS predict rows that they have not seen. */
void mc_print_account(const mc_assignment *assignment, const mc_assessment *assessment,
                      const mc_encoding *encoding, mc_format format);
