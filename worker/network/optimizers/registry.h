/* A new optimizer is a file here, and a line in each of the two lists below. */
#pragma once

#include "worker/network/optimizers/adam.h"
#include "worker/network/optimizers/rmsprop.h"
#include "worker/network/optimizers/sgd.h"

enum { ADAM, SGD, RMSPROP, OPTIMIZERS };

static const optimizer optimizers[OPTIMIZERS + 1] = {
    [ADAM] = {"adam", adam_begin},
    [SGD] = {"sgd", sgd_begin},
    [RMSPROP] = {"rmsprop", rmsprop_begin},
};

/* Steps the parameters from `at` on, given vectors of their gradients. A switch, as a call through
 * the table would cost more than the step. */
INLINE void update(const mc_training_state *state, size_t at, const vec *gradient, int vectors,
                   const coefficients *step, bool rough)
{
    switch (state->optimizer) {
        // clang-format off
    case ADAM: update_along(adam_direction, rough, state, at, gradient, vectors, *step); break;
    case SGD: update_along(sgd_direction, rough, state, at, gradient, vectors, *step); break;
    default: update_along(rmsprop_direction, rough, state, at, gradient, vectors, *step); break;
        // clang-format on
    }
    if (state->bounds)
        clip(state->network->parameters + at, state->bounds + at, vectors);
}

static const char *optimizer_name(int index)
{
    return optimizers[index].name;
}
