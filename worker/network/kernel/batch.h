/* What makes a batch: the shuffle, the gathering of rows, and dropout. */
#pragma once

#include "worker/network/kernel/vector.h"

typedef struct {
    uvec word[4];
} lane_random;

INLINE lane_random random_load(const mc_lane_random *state, int lane)
{
    lane_random random;
    UNROLLED
    for (int w = 0; w < 4; w++)
        random.word[w] = *(const uvec *)&state->word[w][lane];
    return random;
}

INLINE void random_store(mc_lane_random *state, int lane, const lane_random *random)
{
    UNROLLED
    for (int w = 0; w < 4; w++)
        *(uvec *)&state->word[w][lane] = random->word[w];
}

INLINE uvec random_next(lane_random *random)
{
    uvec *s = random->word;
    uvec result = s[0] + s[3], shifted = s[1] << 9;
    s[2] ^= s[0];
    s[3] ^= s[1];
    s[1] ^= s[2];
    s[0] ^= s[3];
    s[2] ^= shifted;
    s[3] = (s[3] << 11) | (s[3] >> 21);
    return result;
}

/* This is the Fisher-Yates shuffle. */
static void shuffle(mc_training_state *state)
{
    int count = state->examples->count;
    uint32_t *draws = state->draws;
    for (int lane = 0; lane < MC_LOGICAL_LANES; lane += LANES) {
        lane_random random = random_load(&state->random, lane);
        for (int at = 0; at < count; at += MC_LOGICAL_LANES)
            *(uvec *)(draws + at + lane) = random_next(&random);
        random_store(&state->random, lane, &random);
    }
    int *order = state->order;
    for (uint64_t left = (uint64_t)count; left > 1; left--) {
        uint64_t pick = draws[left - 1] * left >> 32;
        int picked = order[pick];
        order[pick] = order[left - 1];
        order[left - 1] = picked;
    }
}

/* Turns the listed examples into [column][MC_CHUNK]. */
static void gather(const mc_examples *examples, const int *order, float *columns, int rows)
{
    int stride = examples->stride;
    for (int row = 0; row < rows; row += LANES) {
        const float *example[LANES];
        UNROLLED
        for (int lane = 0; lane < LANES; lane++)
            example[lane] = mc_examples_row(examples, (order + row)[lane]);
        for (int column = 0; column < stride; column += MC_QUAD) {
            vec a = vec_load_quads(example, column), b = vec_load_quads(example + 1, column);
            vec c = vec_load_quads(example + 2, column), d = vec_load_quads(example + 3, column);
            float *to = columns + chunks(column) + row;
            vec_store(to, vec_evens(vec_evens(a, b), vec_evens(c, d)));
            vec_store(to + chunks(1), vec_evens(vec_odds(a, b), vec_odds(c, d)));
            vec_store(to + chunks(2), vec_odds(vec_evens(a, b), vec_evens(c, d)));
            vec_store(to + chunks(3), vec_odds(vec_odds(a, b), vec_odds(c, d)));
        }
    }
}

/* Gathers the chunk from `first` on, and repeats the last example to fill it. */
static void gather_in_order(const mc_examples *examples, int first, int order[MC_CHUNK],
                            float *columns)
{
    for (int row = 0; row < MC_CHUNK; row++)
        order[row] = MIN(first + row, examples->count - 1);
    gather(examples, order, columns, MC_CHUNK);
}

/* One draw serves two rows, half a chunk apart. */
static void drop(mc_lane_random *state, mc_dropout dropout, float *values, int units)
{
    vec scale = vec_splat(dropout.scale);
    int highest_dropped = dropout.threshold - 1;
    for (int lane = 0; lane < MC_LOGICAL_LANES; lane += LANES) {
        lane_random random = random_load(state, lane);
        for (int unit = 0; unit < units; unit++) {
            uvec draw = random_next(&random);
            float *low = values + chunks(unit) + lane, *high = low + HALF_CHUNK;
            vec_store(low, vec_where((ivec)(draw >> 16) > highest_dropped, vec_load(low) * scale));
            vec_store(high,
                      vec_where((ivec)(draw & 0xFFFF) > highest_dropped, vec_load(high) * scale));
        }
        random_store(state, lane, &random);
    }
}
