/* Tests whether a source's noise, y - mean, is centred, as it is if `mean` is the true mean. */
#pragma once

#include "worker/sources/source_type.h"

/* Returns a sample for the caller to free. */
typedef mc_sample *mc_noise_sampler(mc_sample_request request, void *data);

/* Returns the average of the noise if that is clearly not 0, and otherwise 0. It draws the first
 * 20 replications. */
double mc_noise_offset(mc_sample_request request, mc_noise_sampler *draw, void *data);

/* Whether one sample gives a reason for that test, for a source whose samples are dear. */
bool mc_noise_is_suspect(const mc_sample *sample);
