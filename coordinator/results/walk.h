/* Goes through the work items that have rows, in order, a block of alike ones at a time:
 *
 *     for (g_auto(mc_walk) at = mc_walk_start(results, span); mc_walk_next_block(&at);) {
 *         ... what holds for the whole of at.block ...
 *         do
 *             ... the numbers of at.item ...
 *         while (mc_walk_next_item(&at));
 *     }
 *
 * Within a block the rows stay where they are, and only their real numbers change. So a row need be
 * looked up only once a block. Its text lasts as long. */
#pragma once

#include "coordinator/results/results.h"

typedef struct {
    mc_block block;
    mc_item_state state; /* of every item in the block */
    mc_work_item item;
    mc_rows *rows; /* of that item */
    /* If the caller sets this, an item with repeats is a block of its own, so they are compared. */
    bool compares_repeats;
    /* The rest are the walk's own. */
    const mc_results *results;
    mc_span rest;
    mc_excerpt *excerpt;
    int next; /* among the excerpt's items */
    GArray *columns;
} mc_walk;

mc_walk mc_walk_start(const mc_results *results, mc_span span);
void mc_walk_clear(mc_walk *at);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(mc_walk, mc_walk_clear)

bool mc_walk_next_block(mc_walk *at);
bool mc_walk_next_item(mc_walk *at);
