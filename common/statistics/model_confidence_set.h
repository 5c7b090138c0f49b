/* The model confidence set of Hansen, Lunde and Nason (2011), with a circular block bootstrap. */
#pragma once

#include "common/random/stream.h"

typedef enum {
    MC_RANGE_STATISTIC, /* the largest t ratio between two methods */
    MC_MAX_STATISTIC,   /* the largest t ratio between a method and the average of those left */
} mc_set_statistic;

typedef struct {
    int draws, block;
    int statistic; /* mc_set_statistic */
} mc_set_options;

/* `loss` is [method][row], and a NaN in it makes every p-value NaN. A method is in the set of level
 * 1 - alpha if its p-value is at least alpha. Methods whose losses differ only by rounding stay or
 * go together. */
void mc_model_confidence_set(const double *loss, int methods, int rows, mc_set_options options,
                             mc_key key, double *p_value);
