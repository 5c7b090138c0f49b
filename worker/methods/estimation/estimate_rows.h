/* What every method that estimates stores, whether it is a procedure or the user's function. */
#pragma once

#include "common/study/method.h"

/* This serves as `name_summaries`. */
void mc_estimates_name_summaries(const mc_method *method, const mc_scenario *scenario,
                                 mc_names *names);

/* About how many bytes one of the method's rows takes in a table, with its text. */
double mc_method_row_bytes(const mc_method *method, mc_table table);

/* The same for its rows of /estimates in one replication. */
double mc_estimates_bytes(const mc_method *method);
