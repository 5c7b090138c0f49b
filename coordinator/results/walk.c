#include "coordinator/results/walk.h"

#include <string.h>

/* A number of the rows that varies in the block, and where its value for the item at hand lies. */
typedef struct {
    double *field;
    const guint8 *value;
} column;

mc_walk mc_walk_start(const mc_results *results, mc_span span)
{
    span.last = MIN(span.last, results->last_replication);
    return (mc_walk){.rows = mc_rows_new(),
                     .results = results,
                     .rest = span,
                     .columns = g_array_new(FALSE, FALSE, sizeof(column))};
}

void mc_walk_clear(mc_walk *at)
{
    mc_rows_free(at->rows);
    mc_excerpt_free(at->excerpt);
    g_array_unref(at->columns);
}

/* Moves on to the next item that has rows. */
static bool find_item(mc_walk *at)
{
    for (;;) {
        while (at->excerpt && at->next < at->excerpt->items) {
            at->item = mc_excerpt_item(at->excerpt, at->next++);
            if (mc_excerpt_next_record(at->excerpt, at->item, &(guint){0}))
                return true;
        }
        if (at->rest.first > at->rest.last)
            return false;
        mc_excerpt_free(at->excerpt);
        at->excerpt = mc_results_load_start(at->results, at->rest);
        at->rest.first = at->excerpt->span.last + 1;
        at->next = 0;
    }
}

bool mc_walk_next_block(mc_walk *at)
{
    if (!find_item(at))
        return false;
    at->state = mc_excerpt_read(at->excerpt, at->item, at->rows);
    at->block = at->state.has_repeats && at->compares_repeats
                    ? mc_block_of(at->item)
                    : mc_excerpt_alike(at->excerpt, at->item);
    at->next += mc_block_last(at->block) - at->item.replication;
    return true;
}

static void add_column(mc_table table, void *row, size_t offset, const guint8 *value, void *walk)
{
    mc_walk *at = walk;
    guint8 *ordered = mc_item_find_row(at->results->study, at->rows, table, row);
    if (ordered)
        g_array_append_vals(at->columns, &(column){(double *)(void *)(ordered + offset), value}, 1);
}

static void find_columns(mc_walk *at)
{
    g_array_set_size(at->columns, 0);
    g_autoptr(mc_rows) unordered = mc_rows_new();
    guint link = 0;
    for (const mc_record *record; (record = mc_excerpt_next_record(at->excerpt, at->item, &link));)
        mc_record_visit_columns(record, at->item, unordered, add_column, at);
}

bool mc_walk_next_item(mc_walk *at)
{
    if (at->item.replication == mc_block_last(at->block))
        return false;
    if (mc_items_are_equal(at->item, at->block.first))
        find_columns(at);
    at->item.replication += at->block.step;
    for (guint c = 0; c < at->columns->len; c++) {
        column *own = &g_array_index(at->columns, column, c);
        own->value += sizeof(double);
        memcpy(own->field, own->value, sizeof(double));
    }
    return true;
}
