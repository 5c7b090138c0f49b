/* What the selectors that train nothing look at. */
#pragma once

#include "worker/selectors/selector.h"

/* A score is the mean over so many random starts. */
enum { MC_UNTRAINED_STARTS = 3 };

/* The candidate's network at a random start. It depends on no setting but the widths and `init`. */
mc_network *mc_untrained_network(const mc_contest *contest, const mc_candidate *candidate,
                                 int start);

/* Up to so many training rows, evenly spaced, as the candidate would see them. */
mc_examples *mc_untrained_rows(const mc_contest *contest, const mc_sample *sample,
                               const mc_candidate *candidate, int most);

/* Marks the trial as one without training. False if the sample cannot be used. */
bool mc_untrained_begin(const mc_sample *sample, mc_trial_row *trial);
