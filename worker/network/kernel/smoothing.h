/* Nadaraya and Watson's weighted means with a Gaussian kernel. The points to predict lie across the
 * lanes, and each training row is broadcast, so every sum runs in the order of the rows. */
#pragma once

#include "worker/network/kernel/batch.h"

#include "worker/network/kernel/exponential.h"
#include <float.h>

enum { NEIGHBOURS = 8, BLOCK_OF_NEIGHBOURS = 64 };

/* Squared distances to `count` rows from `first` on. Returns the least of them and `nearest`. */
INLINE vec measure_distances(const mc_examples *known, int first, int count, const float *points,
                             vec *distance, vec nearest)
{
    for (int row = 0; row < count; row += NEIGHBOURS) {
        vec sum[NEIGHBOURS];
        const float *neighbour[NEIGHBOURS];
        UNROLLED
        for (int n = 0; n < NEIGHBOURS; n++) {
            sum[n] = vec_splat(0);
            neighbour[n] = mc_examples_row(known, first + MIN(row + n, count - 1));
        }
        for (int input = 0; input < known->inputs; input++) {
            vec point = vec_load(points + chunks(input));
            UNROLLED
            for (int n = 0; n < NEIGHBOURS; n++) {
                vec gap = point - vec_splat(neighbour[n][input]);
                sum[n] = vec_fma(gap, gap, sum[n]);
            }
        }
        UNROLLED
        for (int n = 0; n < NEIGHBOURS; n++) {
            distance[row + n] = sum[n];
            nearest = vec_select(sum[n] < nearest, sum[n], nearest);
        }
    }
    return nearest;
}

/* Weights are relative to the nearest row so far, so that they cannot all underflow. */
INLINE vec smooth_points(const mc_examples *known, const float *points, float sharpness)
{
    vec nearest = vec_splat(FLT_MAX), weights = vec_splat(0), targets = vec_splat(0);
    for (int first = 0; first < known->count; first += BLOCK_OF_NEIGHBOURS) {
        int count = MIN(BLOCK_OF_NEIGHBOURS, known->count - first);
        vec distance[BLOCK_OF_NEIGHBOURS], before = nearest;
        nearest = measure_distances(known, first, count, points, distance, nearest);
        vec block_weights = vec_splat(0), block_targets = vec_splat(0);
        for (int row = 0; row < count; row++) {
            vec weight = vec_exp2((nearest - distance[row]) * sharpness);
            block_weights += weight;
            block_targets =
                vec_fma(weight, vec_splat(mc_examples_row(known, first + row)[known->inputs]),
                        block_targets);
        }
        vec rescale = vec_exp2((nearest - before) * sharpness);
        weights = vec_fma(weights, rescale, block_weights);
        targets = vec_fma(targets, rescale, block_targets);
    }
    return targets / weights;
}

static void smooth(const mc_examples *known, const mc_examples *asked, float sharpness,
                   float *columns, float *predictions)
{
    for (int first = 0; first < asked->count; first += MC_CHUNK) {
        int order[MC_CHUNK];
        gather_in_order(asked, first, order, columns);
        for (int row = 0; row < MC_CHUNK; row += LANES) {
            vec means = smooth_points(known, columns + row, sharpness);
            for (int lane = 0; lane < LANES; lane++)
                predictions[order[row + lane]] = means[lane];
        }
    }
}
