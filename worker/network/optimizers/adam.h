/* Adam (Kingma and Ba 2015). The moments are kept without their factors 1 - beta, which go into
 * the step's coefficients with the bias corrections. */
#pragma once

#include "worker/network/optimizers/optimizer.h"

static const double adam_beta1 = 0.9, adam_beta2 = 0.999;

static coefficients adam_begin(mc_step *step)
{
    step->power[0] *= adam_beta1;
    step->power[1] *= adam_beta2;
    double root = sqrt((1 - step->power[1]) / (1 - adam_beta2));
    double rate = step->learning_rate * root * (1 - adam_beta1) / (1 - step->power[0]);
    return (coefficients){.rate = (float)-rate, .offset = (float)(epsilon * root)};
}

static void adam_update(const parameter_run *run, const coefficients *shared)
{
    parameter_run r = *run;
    vec rate = vec_splat(shared->rate), offset = vec_splat(shared->offset);
    vec kept = vec_splat(shared->kept);
    for (size_t i = 0; i < r.length; i += LANES) {
        vec g = vec_load(r.gradient + i);
        vec m = vec_fma(vec_splat((float)adam_beta1), vec_load(r.first + i), g);
        vec v = vec_fma(vec_splat((float)adam_beta2), vec_load(r.second + i), g * g);
        vec_store(r.first + i, m);
        vec_store(r.second + i, v);
        vec_store(r.parameters + i,
                  vec_fma(rate, m / (vec_sqrt(v) + offset), kept * vec_load(r.parameters + i)));
    }
}

static const optimizer adam = {"adam", adam_begin, adam_update};
