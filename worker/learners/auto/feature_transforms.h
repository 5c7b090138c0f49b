/* Two versions of the same training rows, for networks that will err in different ways.
 *
 * The plain examples are the standardised rows. The adjusted examples have the residuals of least
 * squares as their target, and whitened inputs. Networks trained on either combine into one model.
 */
#pragma once

#include "worker/model/model.h"
#include "worker/model/training_job.h"

typedef struct mc_transforms mc_transforms;

/* `residuals` and `whitening` each switch on one adjustment. The result borrows nothing. */
mc_transforms *mc_transforms_new(mc_data train, bool residuals, bool whitening,
                                 const mc_kernel *kernel);
void mc_transforms_free(mc_transforms *transforms);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(mc_transforms, mc_transforms_free)

const mc_examples *mc_transforms_examples(const mc_transforms *transforms, bool adjusted);

/* The cost of making the examples. */
double mc_transforms_flops(const mc_transforms *transforms);

/* A job's mean squared error on the training rows, in the target's own units. */
double mc_transforms_error(const mc_transforms *transforms, const mc_training_job *job);

/* Returns a model that gives `network_share` to the mean of the sound networks, and the rest to
 * least squares. If none is sound, it is least squares alone. It takes the networks out of the
 * jobs. */
mc_model *mc_transforms_combine(const mc_transforms *transforms, mc_training_job *jobs, int count,
                                double network_share);
