/* The rows of some work items, in memory. They stay in their records. */
#pragma once

#include "common/message/record.h"

enum { MC_SEARCHES = -1 };

/* The replications of a scenario from `first` to `last`, or else all the searches. */
typedef struct {
    int scenario; /* or MC_SEARCHES, whose replications are all MC_SEARCH_ITEM */
    int first, last;
} mc_span;

static const mc_span mc_span_of_searches = {MC_SEARCHES, MC_SEARCH_ITEM, MC_SEARCH_ITEM};

/* All the replications from `first` on, or else the searches. */
static inline mc_span mc_span_from(int scenario, int first)
{
    return scenario == MC_SEARCHES ? mc_span_of_searches : (mc_span){scenario, first, G_MAXINT};
}

static inline mc_span mc_span_of(mc_block block)
{
    return block.first.replication == MC_SEARCH_ITEM
               ? mc_span_of_searches
               : (mc_span){block.first.index, block.first.replication, mc_block_last(block)};
}

static inline bool mc_spans_overlap(mc_span a, mc_span b)
{
    return a.scenario == b.scenario && a.first <= b.last && b.first <= a.last;
}

/* Returns the least span that has two of one scenario. */
static inline mc_span mc_spans_join(mc_span a, mc_span b)
{
    return (mc_span){a.scenario, MIN(a.first, b.first), MAX(a.last, b.last)};
}

typedef struct {
    const mc_study *study;
    mc_span span;
    int items;
    /* The rest are the excerpt's own. */
    GStringChunk *bytes;
    GArray *records, *links;
    guint *last_link; /* for each item */
} mc_excerpt;

mc_excerpt *mc_excerpt_new(const mc_study *study, mc_span span);
void mc_excerpt_free(mc_excerpt *excerpt);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(mc_excerpt, mc_excerpt_free)

/* Copies a sound record, for those of its replications that lie in the span. Repeats do no harm.
 * It serves as an mc_record_taker, with the excerpt as `to`. */
void mc_excerpt_add(const mc_record *record, void *to);

/* Copies all the records of another excerpt, whose scenario may have another position. */
void mc_excerpt_add_all(mc_excerpt *excerpt, const mc_excerpt *other);

/* Returns its item number `i`, from 0. */
mc_work_item mc_excerpt_item(const mc_excerpt *excerpt, int i);

/* Goes through the records of an item. `*link` starts as 0, and the last call returns NULL. */
const mc_record *mc_excerpt_next_record(const mc_excerpt *excerpt, mc_work_item item, guint *link);

/* What reading an item has found. */
typedef struct {
    bool is_complete, has_repeats;
    const char
        *disagreeing; /* the name of a table in which two rows with one key differ, or NULL */
} mc_item_state;

/* Replaces `rows` with all that the records have of an item, in order. They borrow the text. */
mc_item_state mc_excerpt_decode(const mc_excerpt *excerpt, mc_work_item item, mc_rows *rows);

/* Does the same, but leaves out the retired tables, and the pieces of a complete item. */
mc_item_state mc_excerpt_read(const mc_excerpt *excerpt, mc_work_item item, mc_rows *rows);

/* Returns the longest block that starts with this item, which must have rows, and whose items come
 * from the same records. No replication between them has rows. */
mc_block mc_excerpt_alike(const mc_excerpt *excerpt, mc_work_item item);
