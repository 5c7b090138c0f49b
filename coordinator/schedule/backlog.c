#include "coordinator/schedule/backlog.h"

/* How far the items of one workload have been opened. */
typedef struct {
    const GArray *gaps;
    guint gaps_taken;
    mc_gap gap; /* what is left of the last that was taken */
    gint64 unopened;
    GSequenceIter *place; /* among the waiting, or NULL */
    GQueue open;
} lane;

struct mc_backlog {
    mc_remaining_work *remaining;
    lane *lanes;
    GSequence *waiting; /* the lanes that have unopened items, by the first of those */
    gint64 unopened;
};

static gint by_next_item(gconstpointer a, gconstpointer b, G_GNUC_UNUSED gpointer data)
{
    mc_work_item left = ((const lane *)a)->gap.block.first;
    mc_work_item right = ((const lane *)b)->gap.block.first;
    return left.replication != right.replication ? left.replication - right.replication
                                                 : left.index - right.index;
}

/* Takes so many items off a lane's unopened ones, and gives it its new place. */
static void move_on(mc_backlog *backlog, lane *own, gint64 items)
{
    own->unopened -= items;
    backlog->unopened -= items;
    g_clear_pointer(&own->place, g_sequence_remove);
    if (own->unopened == 0)
        return;
    if (own->gap.block.count == 0)
        own->gap = g_array_index(own->gaps, mc_gap, own->gaps_taken++);
    own->place = g_sequence_insert_sorted(backlog->waiting, own, by_next_item, NULL);
}

mc_backlog *mc_backlog_new(mc_remaining_work *remaining)
{
    int lanes = remaining->study->scenarios + 1;
    mc_backlog *backlog = g_new(mc_backlog, 1);
    *backlog =
        (mc_backlog){remaining, g_new(lane, lanes), g_sequence_new(NULL), remaining->items_left};
    for (int w = 0; w < lanes; w++) {
        const mc_workload *work = &remaining->workloads[w];
        backlog->lanes[w] = (lane){work->gaps, .unopened = work->items_left};
        move_on(backlog, &backlog->lanes[w], 0);
    }
    return backlog;
}

void mc_backlog_free(mc_backlog *backlog)
{
    g_sequence_free(backlog->waiting);
    g_free(backlog->lanes);
    g_free(backlog);
}

gint64 mc_backlog_unopened(const mc_backlog *backlog)
{
    return backlog->unopened;
}

static lane *first_lane(const mc_backlog *backlog)
{
    return g_sequence_get(g_sequence_get_begin_iter(backlog->waiting));
}

mc_block mc_backlog_next(const mc_backlog *backlog)
{
    return first_lane(backlog)->gap.block;
}

/* Appends the rows of a block's first items, and returns of how many. They go with a task, and so
 * must not be too large. */
static int copy_stored(const mc_results *results, mc_block block, GByteArray *frames)
{
    g_autoptr(mc_excerpt) excerpt = mc_results_load_start(results, mc_span_of(block));
    g_autoptr(mc_rows) rows = mc_rows_new();
    g_autoptr(GByteArray) bytes = g_byte_array_new();
    int count = 0;
    for (; count < block.count && frames->len < MC_MOST_BLOCK_BYTES &&
           mc_block_item(block, count).replication <= excerpt->span.last;
         count++) {
        mc_excerpt_read(excerpt, mc_block_item(block, count), rows);
        mc_rows_encode(rows, g_byte_array_set_size(bytes, 0));
        mc_record record = mc_record_of(mc_block_item(block, count), bytes);
        mc_record_append(frames, &record);
    }
    return count;
}

mc_open_block *mc_backlog_open(mc_backlog *backlog, int most)
{
    lane *own = first_lane(backlog);
    mc_block block = own->gap.block;
    block.count = MIN(block.count, most);
    GByteArray *stored = g_byte_array_new();
    if (own->gap.is_begun)
        block.count = copy_stored(backlog->remaining->results, block, stored);
    mc_open_block *open = g_new(mc_open_block, 1);
    *open = (mc_open_block){mc_block_take(&own->gap.block, block.count), stored, 0, &own->open};
    g_queue_push_tail(&own->open, open);
    move_on(backlog, own, block.count);
    return open;
}

void mc_open_block_close(mc_open_block *open)
{
    g_queue_remove(open->siblings, open);
    g_byte_array_unref(open->stored);
    g_free(open);
}

void mc_backlog_judge(mc_backlog *backlog, int scenario)
{
    mc_work_item unfinished = {scenario, G_MAXINT};
    lane *own = &backlog->lanes[mc_workload_number(unfinished)];
    if (own->open.length > 0)
        unfinished = ((const mc_open_block *)g_queue_peek_head(&own->open))->block.first;
    else if (own->unopened > 0)
        unfinished = own->gap.block.first;
    mc_remaining_work_judge(backlog->remaining, unfinished);
    if (mc_workload_of(backlog->remaining, unfinished)->items_left == 0)
        move_on(backlog, own, own->unopened);
}
