/* RMSProp (Tieleman and Hinton 2012). The mean square is kept without its factor 1 - rho. */
#pragma once

#include "worker/network/optimizers/optimizer.h"

static const double rmsprop_rho = 0.9;

static coefficients rmsprop_begin(mc_step *step)
{
    double root = 1 / sqrt(1 - rmsprop_rho);
    return (coefficients){.rate = (float)(-step->learning_rate * root),
                          .offset = (float)(epsilon * root)};
}

static void rmsprop_update(const parameter_run *run, const coefficients *shared)
{
    parameter_run r = *run;
    vec rate = vec_splat(shared->rate), offset = vec_splat(shared->offset);
    vec kept = vec_splat(shared->kept);
    for (size_t i = 0; i < r.length; i += LANES) {
        vec g = vec_load(r.gradient + i);
        vec v = vec_fma(vec_splat((float)rmsprop_rho), vec_load(r.second + i), g * g);
        vec_store(r.second + i, v);
        vec_store(r.parameters + i,
                  vec_fma(rate, g / (vec_sqrt(v) + offset), kept * vec_load(r.parameters + i)));
    }
}

static const optimizer rmsprop = {"rmsprop", rmsprop_begin, rmsprop_update};
