/* An optimizer is vector source, built with each kernel. The formulas are PyTorch's. */
#pragma once

#include "worker/network/kernel/vector.h"

#include <math.h>

static const double epsilon = 1e-8;

/* The numbers that all parameters share at one step. */
typedef struct {
    float rate, offset, decay;
    float kept; /* what decoupled weight decay leaves of a parameter */
} coefficients;

typedef struct {
    float *parameters, *first, *second;
    const float *gradient;
    size_t length;
} parameter_run;

typedef struct {
    const char *name;
    /* Advances to the next step. `kept` is set by the caller. */
    coefficients (*begin)(mc_step *step);
    void (*update)(const parameter_run *run, const coefficients *shared);
} optimizer;
