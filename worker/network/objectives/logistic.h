/* The log loss. Its slope by a class's logit is that class's probability, less 1 if it is true. */
#pragma once

#include "worker/network/kernel/exponential.h"

INLINE vec logistic_slope(vec logit, vec target)
{
    ivec positive = logit > 0;
    vec odds = vec_exp(vec_select(positive, -logit, logit)); /* of the less likely class */
    return vec_select(positive, vec_splat(1), odds) / (odds + 1) - target;
}

/* This is for more than two classes. It turns their logits, a chunk apart, into their slopes. */
INLINE void softmax_slopes(float *values, int classes, vec target)
{
    vec most = vec_load(values), sum = vec_splat(0);
    for (int k = 1; k < classes; k++) {
        vec logit = vec_load(values + chunks(k));
        most = vec_select(logit > most, logit, most);
    }
    for (int k = 0; k < classes; k++) {
        vec weight = vec_exp(vec_load(values + chunks(k)) - most);
        vec_store(values + chunks(k), weight);
        sum += weight;
    }
    for (int k = 0; k < classes; k++)
        vec_store(values + chunks(k),
                  vec_load(values + chunks(k)) / sum - vec_where(target == (float)k, vec_splat(1)));
}
