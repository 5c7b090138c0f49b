/* Two views of the same training rows, for networks that will err in different ways.
 *
 * The plain view is the standardised rows. The assisted view has what least squares leaves of the
 * target, and inputs with their correlations taken out. Networks from both fold into one model. */
#pragma once

#include "worker/model/model.h"
#include "worker/model/trainee.h"

typedef struct mc_views mc_views;

/* Without `residuals` or `whitening`, the assisted view does without that. */
mc_views *mc_views_new(mc_data train, bool residuals, bool whitening);
void mc_views_free(mc_views *views);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(mc_views, mc_views_free)

const mc_examples *mc_views_examples(const mc_views *views, bool assisted);

/* What it took to make them. */
double mc_views_flops(const mc_views *views);

/* A trainee's mean squared error on the training rows, in the target's own units. */
double mc_views_error(const mc_views *views, const mc_trainee *trainee);

/* Gives `network_share` to the mean of the trainees that are ok, and the rest to least squares,
 * which gets all if there are none. It takes their networks. */
mc_model *mc_views_combine(const mc_views *views, mc_trainee *trainees, int count,
                           double network_share);
