#include "common/message/record_builder.h"

#include <string.h>

/* A record is read whole, even for one of its items. */
enum { MOST_ROW_BYTES = 512 << 10 };

struct mc_record_builder {
    mc_record_taker *take;
    void *data;
    mc_block block; /* It is empty between records. */
    int prior;
    GByteArray *rows; /* of the first item */
    GArray *reals;    /* the places of all its real numbers, once another item may be alike */
    GArray *values;   /* their bits in each item, as [item][real] */
};

mc_record_builder *mc_record_builder_new(mc_record_taker *take, void *data)
{
    mc_record_builder *builder = g_new(mc_record_builder, 1);
    *builder = (mc_record_builder){take, data, .rows = g_byte_array_new(),
                                   .reals = g_array_new(FALSE, FALSE, sizeof(guint32)),
                                   .values = g_array_new(FALSE, FALSE, sizeof(guint64))};
    return builder;
}

void mc_record_builder_free(mc_record_builder *builder)
{
    if (!builder)
        return;
    g_byte_array_unref(builder->rows);
    g_array_unref(builder->reals);
    g_array_unref(builder->values);
    g_free(builder);
}

/* Notes the real numbers of item number `item`. Returns whether the rest is as in the first. */
static bool take_reals(mc_record_builder *builder, int item, const guint8 *rows)
{
    guint reals = builder->reals->len, at = 0;
    g_array_set_size(builder->values, (item + 1) * reals);
    for (guint i = 0; i < reals; i++) {
        guint32 place = g_array_index(builder->reals, guint32, i);
        if (place > at && memcmp(rows + at, builder->rows->data + at, place - at) != 0)
            return false;
        memcpy(&g_array_index(builder->values, guint64, item * reals + i), rows + place,
               sizeof(guint64));
        at = place + sizeof(guint64);
    }
    return memcmp(rows + at, builder->rows->data + at, builder->rows->len - at) == 0;
}

static bool join(mc_record_builder *builder, mc_work_item item, int prior, const GByteArray *rows)
{
    mc_block *block = &builder->block;
    int gap = item.replication - block->first.replication;
    if (block->count == 0 || item.index != block->first.index || prior != builder->prior ||
        rows->len != builder->rows->len || (size_t)rows->len * block->count > MOST_ROW_BYTES ||
        block->first.replication == MC_SEARCH_ITEM ||
        (block->count == 1 ? gap < 1 : gap != block->count * block->step))
        return false;
    if (block->count == 1) {
        mc_rows_locate_reals(builder->rows->data, builder->rows->len, builder->reals);
        take_reals(builder, 0, builder->rows->data);
    }
    if (!take_reals(builder, block->count, rows->data))
        return false;
    block->step = gap / block->count++;
    return true;
}

void mc_record_builder_add(mc_record_builder *builder, mc_work_item item, int prior,
                           const GByteArray *rows)
{
    if (rows->len == 0 || join(builder, item, prior, rows))
        return;
    mc_record_builder_flush(builder);
    builder->block = mc_block_of(item);
    builder->prior = prior;
    g_byte_array_append(builder->rows, rows->data, rows->len);
}

/* Turns the values into columns, and leaves out those that are constant. Returns how many vary. */
static int make_columns(const mc_record_builder *builder, guint32 *places, guint64 *column)
{
    size_t reals = builder->reals->len, count = (size_t)builder->block.count;
    int columns = 0;
    for (size_t i = 0; i < reals; i++) {
        guint64 changes = 0;
        for (size_t item = 0; item < count; item++) {
            column[item] = g_array_index(builder->values, guint64, item * reals + i);
            changes |= column[item] ^ column[0];
        }
        if (changes) {
            places[columns++] = g_array_index(builder->reals, guint32, i);
            column += count;
        }
    }
    return columns;
}

void mc_record_builder_flush(mc_record_builder *builder)
{
    if (builder->block.count == 0)
        return;
    if (builder->block.count == 1)
        g_array_set_size(builder->reals, 0);
    size_t reals = builder->reals->len;
    g_autofree guint32 *places = g_new(guint32, reals);
    g_autofree guint64 *values = g_new(guint64, reals * builder->block.count);
    int columns = make_columns(builder, places, values);
    builder->take(&(mc_record){builder->block, builder->prior, builder->rows->data,
                               builder->rows->len, columns, (const guint8 *)places,
                               (const guint8 *)values},
                  builder->data);
    builder->block.count = 0;
    g_byte_array_set_size(builder->rows, 0);
    g_array_set_size(builder->reals, 0);
}
