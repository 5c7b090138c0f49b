/* Split conformal prediction intervals around any learner of a number, scaled by a model of the
 * residuals' size (Lei, G'Sell, Rinaldo, Tibshirani and Wasserman 2018). */
#pragma once

#include "worker/learners/learner.h"

/* The fewest training rows that give a finite interval at this level. */
int mc_conformal_fewest_rows(double level);

/* Gives a fitted predictor the learner's interval, or else marks it as failed. */
void mc_conformal_add_interval(const mc_learner *learner, mc_data train, mc_key key,
                               mc_context *context, mc_predictor *predictor);
