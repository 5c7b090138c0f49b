#include "common/message/record.h"

#include <string.h>
#include <zlib.h>

const char mc_record_mark[4] = {'\xF5', 'N', 'C', 'R'}; /* F5 is never part of UTF-8 text */

typedef struct {
    char mark[4];
    guint32 checksum; /* CRC-32 of all that follows it */
    guint32 length;
    mc_work_item item;
    gint32 prior;
} header;

G_STATIC_ASSERT(sizeof(header) == MC_RECORD_HEADER_BYTES);

/* In a record of several items, this and the columns come before the rows. */
typedef struct {
    gint32 mark; /* No table has the number of its first byte. */
    gint32 count, step, columns;
} block_header;

enum { BLOCK_MARK = 0xFF };

static guint32 place_of(const mc_record *record, int column)
{
    guint32 place = 0;
    memcpy(&place, record->places + column * sizeof place, sizeof place);
    return place;
}

static const guint8 *value_of(const mc_record *record, int column, mc_work_item item)
{
    mc_block block = record->block;
    int number = (item.replication - block.first.replication) / block.step;
    return record->values + ((size_t)column * block.count + number) * sizeof(double);
}

void mc_record_expand(const mc_record *record, mc_work_item item, GByteArray *rows)
{
    guint start = rows->len;
    g_byte_array_append(rows, record->rows, (guint)record->length);
    for (int c = 0; c < record->columns; c++)
        memcpy(rows->data + start + place_of(record, c), value_of(record, c, item), sizeof(double));
}

void mc_record_visit_columns(const mc_record *record, mc_work_item item, mc_rows *rows,
                             mc_column_visitor *visit, void *data)
{
    int c = 0;
    for (const guint8 *next = record->rows, *end = next + record->length; next < end;) {
        mc_table table = *next++;
        const mc_schema *schema = &mc_schemas[table];
        void *row = mc_rows_grow(rows, table);
        const guint8 *field = next;
        next = mc_row_decode(table, next, end, row);
        for (const mc_column *column = schema->column; column < mc_schema_end(schema); column++) {
            if (column->is_measure)
                continue;
            if (c < record->columns && field == record->rows + place_of(record, c))
                visit(table, row, column->offset, value_of(record, c++, item), data);
            field += column->type == MC_TEXT ? strlen((const char *)field) + 1
                                             : mc_number_size(column->type);
        }
    }
}

static void set_field(G_GNUC_UNUSED mc_table table, void *row, size_t offset, const guint8 *value,
                      G_GNUC_UNUSED void *data)
{
    memcpy((guint8 *)row + offset, value, sizeof(double));
}

void mc_record_decode(const mc_record *record, mc_work_item item, mc_rows *rows)
{
    if (record->columns == 0)
        mc_rows_decode(rows, record->rows, record->length);
    else
        mc_record_visit_columns(record, item, rows, set_field, NULL);
}

static bool has_columns_of_reals(const mc_record *record)
{
    g_autoptr(GArray) reals = g_array_new(FALSE, FALSE, sizeof(guint32));
    mc_rows_locate_reals(record->rows, record->length, reals);
    int found = 0;
    for (guint i = 0; i < reals->len && found < record->columns; i++)
        found += g_array_index(reals, guint32, i) == place_of(record, found);
    return found == record->columns;
}

bool mc_record_is_sound(const mc_record *record, const mc_study *study, mc_rows *rows)
{
    mc_rows_clear(rows);
    if (!mc_block_exists(study, record->block) ||
        !mc_rows_decode(rows, record->rows, record->length))
        return false;
    mc_scope scope =
        record->block.first.replication == MC_SEARCH_ITEM ? MC_PER_SEARCH : MC_PER_REPLICATION;
    for (int t = 0; t < MC_ITEM_TABLES; t++) {
        const mc_schema *schema = &mc_schemas[t];
        if (mc_rows_count(rows, t) > 0 && schema->scope != scope && schema->scope != MC_PER_ITEM)
            return false;
        for (int i = 0; i < mc_rows_count(rows, t); i++)
            if (!mc_row_has_valid_text(t, mc_rows_at(rows, t, i)))
                return false;
    }
    return record->columns == 0 || has_columns_of_reals(record);
}

static guint32 checksum(const guint8 *frame, size_t size)
{
    size_t skipped = offsetof(header, length);
    return (guint32)crc32_z(0, frame + skipped, size - skipped);
}

void mc_record_append(GByteArray *frames, const mc_record *record)
{
    mc_block block = record->block;
    guint start = frames->len;
    g_byte_array_set_size(frames, start + sizeof(header));
    if (block.count > 1) {
        block_header several = {BLOCK_MARK, block.count, block.step, record->columns};
        g_byte_array_append(frames, (const guint8 *)&several, sizeof several);
        g_byte_array_append(frames, record->places, record->columns * sizeof(guint32));
        g_byte_array_append(frames, record->values, sizeof(double) * record->columns * block.count);
    }
    g_byte_array_append(frames, record->rows, (guint)record->length);
    guint size = frames->len - start;
    header head = {.length = size - sizeof head, .item = block.first, .prior = record->prior};
    memcpy(head.mark, mc_record_mark, sizeof head.mark);
    memcpy(frames->data + start, &head, sizeof head);
    head.checksum = checksum(frames->data + start, size);
    memcpy(frames->data + start, &head, sizeof head);
}

size_t mc_record_size(const guint8 bytes[MC_RECORD_HEADER_BYTES])
{
    header head;
    memcpy(&head, bytes, sizeof head);
    return memcmp(head.mark, mc_record_mark, sizeof head.mark) == 0 ? sizeof head + head.length : 0;
}

/* Takes the block and the columns off the front of the record's rows. */
static bool parse_columns(mc_record *record)
{
    block_header several;
    if (record->length < sizeof several)
        return false;
    memcpy(&several, record->rows, sizeof several);
    size_t left = record->length - sizeof several;
    size_t a_column = sizeof(guint32) + several.count * sizeof(double);
    if (several.count < 2 || several.step < 1 || several.columns < 0 ||
        (size_t)several.columns > left / a_column)
        return false;
    record->block.count = several.count;
    record->block.step = several.step;
    record->columns = several.columns;
    record->places = record->rows + sizeof several;
    record->values = record->places + several.columns * sizeof(guint32);
    record->rows = record->places + several.columns * a_column;
    record->length = left - several.columns * a_column;
    for (int c = 0; c < record->columns; c++)
        if (place_of(record, c) + sizeof(double) > record->length)
            return false;
    return true;
}

size_t mc_record_parse(const guint8 *bytes, size_t available, mc_record *record)
{
    header head;
    size_t size = available < sizeof head ? 0 : mc_record_size(bytes);
    if (size == 0 || size > available)
        return 0;
    memcpy(&head, bytes, sizeof head);
    *record = (mc_record){mc_block_of(head.item), head.prior, bytes + sizeof head, head.length};
    bool has_several = head.length > 0 && *record->rows == BLOCK_MARK;
    return head.checksum == checksum(bytes, size) && (!has_several || parse_columns(record)) ? size
                                                                                             : 0;
}

bool mc_frames_next(mc_frames *frames, mc_record *record)
{
    size_t size = mc_record_parse(frames->next, frames->left, record);
    if (size > 0)
        *frames = (mc_frames){frames->next + size, frames->left - size};
    return size > 0;
}

void mc_frames_read(mc_frames *frames, const mc_study *study, mc_work_item item, mc_rows *rows)
{
    mc_rows_clear(rows);
    if (frames->left == 0)
        return;
    mc_record record;
    for (mc_frames ahead = *frames;
         mc_frames_next(&ahead, &record) && record.block.first.replication <= item.replication;
         *frames = ahead)
        if (record.block.first.replication == item.replication)
            mc_rows_decode(rows, record.rows, record.length);
    mc_item_order_rows(study, rows);
}
