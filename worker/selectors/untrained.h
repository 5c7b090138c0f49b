/* What the selectors that train nothing look at. */
#pragma once

#include "worker/selectors/selector.h"

/* A score is the mean over this many random starts. */
enum { MC_UNTRAINED_STARTS = 3 };

/* The candidate's network at a random start. It depends on no setting but the widths and `init`. */
mc_network *mc_untrained_network(const mc_candidate_set *set, const mc_candidate *candidate,
                                 int inputs, int start);

/* At most `most` training rows, evenly spaced and standardised as the candidate would see them. */
mc_examples *mc_untrained_rows(const mc_candidate *candidate, mc_data given, int most);

/* This serves as a selector's `epoch_share`. */
double mc_no_epochs(const mc_candidate_set *set, int round);
