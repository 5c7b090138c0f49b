/* Stochastic gradient descent with Nesterov's momentum (Sutskever et al. 2013). */
#pragma once

#include "worker/network/optimizers/optimizer.h"

static coefficients sgd_begin(mc_step *step)
{
    return (coefficients){.rate = (float)-step->learning_rate, .decay = (float)step->momentum};
}

static void sgd_update(const parameter_run *run, const coefficients *shared)
{
    parameter_run r = *run;
    vec rate = vec_splat(shared->rate), momentum = vec_splat(shared->decay);
    vec kept = vec_splat(shared->kept);
    for (size_t i = 0; i < r.length; i += LANES) {
        vec g = vec_load(r.gradient + i);
        vec velocity = vec_fma(momentum, vec_load(r.first + i), g);
        vec_store(r.first + i, velocity);
        vec_store(r.parameters + i,
                  vec_fma(rate, vec_fma(momentum, velocity, g), kept * vec_load(r.parameters + i)));
    }
}

static const optimizer sgd = {"sgd", sgd_begin, sgd_update};
