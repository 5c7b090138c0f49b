/* One architecture problem. */
#pragma once

#include "common/yaml/node.h"

enum { MC_FREE_DEPTH = 0 };

#define MC_USUAL_MAX_DEPTH 10

typedef struct {
    int inputs, size;
    int depth;     /* hidden layers, or MC_FREE_DEPTH */
    int max_depth; /* of a free depth */
    const char *bound, *solver, *goal;
    const mc_node *node; /* where a study asked for it */
} mc_search;

/* Returns a label that is equal for equal problems, for the caller to free. */
static inline char *mc_search_label(const mc_search *search)
{
    return g_strdup_printf("inputs %d, size %d, depth %s%d, %s, %s, %s", search->inputs,
                           search->size, search->depth ? "" : "up to ",
                           search->depth ? search->depth : search->max_depth, search->bound,
                           search->solver, search->goal);
}
