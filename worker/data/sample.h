/* The data of one replication of one scenario. */
#pragma once

#include "common/random/stream.h"
#include "common/study/study.h"

/* The training rows come first, then the test rows. */
typedef struct {
    int train, test, inputs;
    double *x; /* [row][input] */
    double *y;
    double *mean;  /* NaN where the truth is unknown */
    int *number;   /* of each row, from 1, as /predictions gives it */
    char *problem; /* why the data cannot be used, or NULL */
    const mc_node *culprit;
} mc_sample;

/* Makes samples, and keeps the compiled formulas between them. One thread's. */
typedef struct mc_sampler mc_sampler;

mc_sampler *mc_sampler_new(const mc_study *study);
void mc_sampler_free(mc_sampler *sampler);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(mc_sampler, mc_sampler_free)

mc_sample *mc_sampler_draw(mc_sampler *sampler, int scenario, int replication);
void mc_sample_free(mc_sample *sample);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(mc_sample, mc_sample_free)

/* The root of all that is random in a replication. The vary values are not in it, so that all of
 * them see the same draws. */
mc_key mc_replication_key(const mc_study *study, int scenario, int replication);
