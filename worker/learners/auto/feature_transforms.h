/* Two versions of the same training rows, for networks that will err in different ways.
 *
 * The plain examples are the standardised rows. The adjusted examples have whitened inputs, and
 * leave the networks only what a linear fit has missed: its residuals are their target, or under
 * other objectives than the squared error its links are their offsets. Networks trained on either
 * combine into one model.
 */
#pragma once

#include "worker/model/model.h"
#include "worker/model/training_job.h"

typedef struct mc_transforms mc_transforms;

/* `residuals` and `whitening` each switch on one adjustment. The result borrows nothing. */
mc_transforms *mc_transforms_new(mc_data train, bool residuals, bool whitening,
                                 mc_context *context);
void mc_transforms_free(mc_transforms *transforms);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(mc_transforms, mc_transforms_free)

const mc_examples *mc_transforms_examples(const mc_transforms *transforms, bool adjusted);

/* The cost of making the examples. */
double mc_transforms_flops(const mc_transforms *transforms);

/* A job's mean loss on the training rows, in the target's own units. */
double mc_transforms_error(const mc_transforms *transforms, const mc_training_job *job);

typedef struct {
    double network_share; /* The rest goes to the linear fit. */
    double confidence;    /* It multiplies the link's distance from the best constant. */
} mc_blend;

/* Returns a model that blends the mean of the sound networks with the linear fit. If none is sound,
 * it is the linear fit alone. It takes the networks out of the jobs. */
mc_model *mc_transforms_combine(const mc_transforms *transforms, mc_training_job *jobs, int count,
                                mc_blend blend);
