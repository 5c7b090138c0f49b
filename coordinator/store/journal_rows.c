#include "coordinator/store/journal_rows.h"

#include "common/base/disk.h"
#include "common/message/record_builder.h"

#include <errno.h>
#include <unistd.h>

bool mc_journal_rows_convert(const mc_layout *layout, const mc_record *record, mc_work_item item,
                             GByteArray *bytes)
{
    g_autoptr(GByteArray) stored = layout ? g_byte_array_new() : NULL;
    g_byte_array_set_size(bytes, 0);
    mc_record_expand(record, item, layout ? stored : bytes);
    return !layout || mc_layout_convert(layout, stored->data, stored->len, bytes);
}

static mc_block within(mc_block block, mc_span span)
{
    while (block.count > 0 && block.first.replication < span.first)
        mc_block_take(&block, 1);
    while (block.count > 0 && mc_block_last(block) > span.last)
        block.count--;
    return block;
}

static bool are_complete(const mc_excerpt *excerpt, mc_block block, mc_rows *rows)
{
    while (block.count > 0) {
        if (!mc_excerpt_decode(excerpt, block.first, rows).is_complete || mc_rows_total(rows) == 0)
            return false;
        mc_block alike = mc_excerpt_alike(excerpt, block.first);
        mc_block_take(&block, alike.step == block.step ? MIN(alike.count, block.count) : 1);
    }
    return true;
}

/* An item that built on rows which are lost is passed over, or it would seem complete. */
static void add_items(const mc_journal_rows *journal, const mc_record *record, mc_block block,
                      mc_excerpt *excerpt, mc_rows *rows)
{
    g_autoptr(mc_record_builder) builder = mc_record_builder_new(mc_excerpt_add, excerpt);
    g_autoptr(GByteArray) bytes = g_byte_array_new();
    for (int i = 0; i < block.count; i++) {
        mc_work_item item = mc_block_item(block, i);
        mc_excerpt_decode(excerpt, item, rows);
        int stored = journal->layout ? mc_layout_count(journal->layout, rows) : mc_rows_total(rows);
        if (stored >= record->prior &&
            mc_journal_rows_convert(journal->layout, record, item, bytes))
            mc_record_builder_add(builder, item, 0, bytes);
    }
    mc_record_builder_flush(builder);
}

static void replay(const mc_journal_rows *journal, const mc_record *record, mc_excerpt *excerpt,
                   mc_rows *rows)
{
    mc_block block = within(record->block, excerpt->span);
    if (block.count == 0 || (block.count > 1 && are_complete(excerpt, block, rows)))
        return;
    if (record->prior == 0 && !journal->layout)
        mc_excerpt_add(record, excerpt);
    else
        add_items(journal, record, block, excerpt, rows);
}

/* It grows with every new row, even one that completes an item and so drops its pieces. */
static gint64 measure_progress(const mc_excerpt *excerpt)
{
    g_autoptr(mc_rows) rows = mc_rows_new();
    gint64 progress = 0;
    for (int i = 0; i < excerpt->items; i++) {
        mc_work_item item = mc_excerpt_item(excerpt, i);
        if (!mc_excerpt_next_record(excerpt, item, &(guint){0}))
            continue;
        mc_block alike = mc_excerpt_alike(excerpt, item);
        bool is_complete = mc_excerpt_read(excerpt, item, rows).is_complete;
        progress += alike.count * (mc_rows_total(rows) + (is_complete ? (gint64)G_MAXINT : 0));
        i += mc_block_last(alike) - item.replication;
    }
    return progress;
}

static bool load(const void *state, mc_excerpt *excerpt, gint64 journaled, GError **error)
{
    const mc_journal_rows *journal = state;
    g_autoptr(GArray) found = mc_index_find(journal->index, excerpt->span);
    g_autoptr(mc_rows) rows = mc_rows_new();
    bool looks_for_news = journal->has_new_rows && !*journal->has_new_rows && found->len > 0;
    gint64 before = looks_for_news ? measure_progress(excerpt) : 0;
    for (guint i = 0; i < found->len; i++) {
        mc_index_entry entry = g_array_index(found, mc_index_entry, i);
        size_t length = (size_t)CLAMP(journaled - entry.start, 0, entry.end - entry.start);
        g_autofree guint8 *bytes = g_malloc(length);
        errno = 0;
        if (pread(journal->descriptor, bytes, length, entry.start) != (ssize_t)length)
            return mc_disk_refuse(error, "read", journal->path);
        mc_frames frames = {bytes, length};
        for (mc_record record; mc_frames_next(&frames, &record);)
            if (journal->has_new_rows)
                replay(journal, &record, excerpt, rows);
            else
                mc_excerpt_add(&record, excerpt);
        if (frames.left > 0)
            return mc_fail(error, "%s was damaged while it was in use", journal->path);
    }
    if (looks_for_news)
        *journal->has_new_rows = measure_progress(excerpt) > before;
    return true;
}

static double weigh(const void *state, mc_span span)
{
    return mc_index_weigh(((const mc_journal_rows *)state)->index, span);
}

static void free_rows(gpointer state)
{
    mc_journal_rows *journal = state;
    close(journal->descriptor);
    mc_index_free(journal->index);
    mc_layout_free(journal->layout);
    g_free(journal->path);
    g_free(journal);
}

void mc_journal_rows_add(mc_results *results, mc_journal_rows rows)
{
    static const mc_layer_type layer = {weigh, load, free_rows};
    mc_results_add_layer(results, &layer, g_memdup2(&rows, sizeof rows),
                         mc_index_last_replication(rows.index));
}
