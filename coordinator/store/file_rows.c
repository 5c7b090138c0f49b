#include "coordinator/store/file_rows.h"

#include "common/message/record_builder.h"
#include "coordinator/store/index.h"
#include "coordinator/store/snapshot.h"
#include "coordinator/store/table_reader.h"

typedef struct {
    char *path;
    GPtrArray *readers; /* of the tables, and then of those of the surplus */
    guint first_of_surplus;
    mc_index *index;
} file_rows;

bool mc_file_refuse_damage(const char *path, const char *place, GError **error)
{
    return mc_hdf5_check_system(path, error) &&
           mc_refuse(error, "%s is damaged in /%s; restore it from a copy", path, place);
}

static double weigh(const void *state, mc_span span)
{
    return mc_index_weigh(((const file_rows *)state)->index, span);
}

typedef struct {
    mc_excerpt *excerpt;
    mc_rows *rows;
    bool is_sound;
} loading;

/* The replications of a record have the same text, which is thus checked only once. */
static void take_record(const mc_record *record, void *data)
{
    loading *into = data;
    into->is_sound = into->is_sound && mc_record_is_sound(record, into->excerpt->study, into->rows);
    if (into->is_sound)
        mc_excerpt_add(record, into->excerpt);
}

static bool load_entry(mc_table_reader *reader, mc_index_entry entry, mc_excerpt *excerpt)
{
    g_autoptr(mc_rows) rows = mc_rows_new();
    loading into = {excerpt, rows, true};
    g_autoptr(mc_record_builder) builder = mc_record_builder_new(take_record, &into);
    g_autoptr(GByteArray) bytes = g_byte_array_new();
    gint64 size = (gint64)reader->row_size;
    mc_work_item item = {0};
    for (mc_table_reader_seek(reader, entry.start / size, entry.end / size);
         mc_table_reader_next(reader);) {
        if (!mc_items_are_equal(reader->item, item)) {
            mc_record_builder_add(builder, item, 0, bytes);
            g_byte_array_set_size(bytes, 0);
            item = reader->item;
        }
        if (item.replication >= excerpt->span.first && item.replication <= excerpt->span.last)
            mc_table_reader_encode(reader, bytes);
    }
    mc_record_builder_add(builder, item, 0, bytes);
    mc_record_builder_flush(builder);
    return into.is_sound && !reader->is_damaged;
}

static bool load(const void *state, mc_excerpt *excerpt, G_GNUC_UNUSED gint64 journaled,
                 GError **error)
{
    const file_rows *file = state;
    g_autoptr(GArray) found = mc_index_find(file->index, excerpt->span);
    G_GNUC_UNUSED g_auto(mc_hdf5_turn) turn = mc_hdf5_take_turn();
    for (guint i = 0; i < found->len; i++) {
        mc_index_entry entry = g_array_index(found, mc_index_entry, i);
        mc_table_reader *reader = file->readers->pdata[entry.table];
        if (!load_entry(reader, entry, excerpt))
            return mc_file_refuse_damage(file->path,
                                         (guint)entry.table < file->first_of_surplus
                                             ? mc_schemas[reader->table].name
                                             : MC_SURPLUS_GROUP,
                                         error);
    }
    return true;
}

static void free_file_rows(file_rows *file)
{
    g_ptr_array_unref(file->readers);
    mc_index_free(file->index);
    g_free(file->path);
    g_free(file);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(file_rows, free_file_rows)

/* Takes the reader over, which may be NULL. Returns false if the table is damaged. */
static bool index_table(file_rows *file, mc_table_reader *reader)
{
    enum { BYTES_AT_A_TIME = 32 << 10 };
    if (!reader)
        return false;
    mc_index_entry entry = {.table = (int)file->readers->len};
    g_ptr_array_add(file->readers, reader);
    for (mc_table_reader_seek(reader, 0, reader->rows); mc_table_reader_next(reader);) {
        mc_span own = mc_span_of(mc_block_of(reader->item));
        if (entry.end > 0 &&
            (own.scenario != entry.span.scenario || entry.end - entry.start > BYTES_AT_A_TIME)) {
            mc_index_add(file->index, entry);
            entry.start = entry.end;
        }
        entry.span = entry.start == entry.end ? own : mc_spans_join(entry.span, own);
        entry.end += (gint64)reader->row_size;
    }
    if (entry.end > 0)
        mc_index_add(file->index, entry);
    return !reader->is_damaged;
}

static bool index_surplus(file_rows *file, mc_handle handle, int version, const mc_study *study)
{
    g_auto(mc_handle) group = H5Gopen2(handle, MC_SURPLUS_GROUP, H5P_DEFAULT);
    bool is_sound = group >= 0;
    for (mc_table table = 0; table < MC_ITEM_TABLES && is_sound; table++)
        if (mc_table_is_stored(group, version, study, table) &&
            H5Lexists(group, mc_schemas[table].name, H5P_DEFAULT) != 0)
            is_sound = index_table(file, mc_table_reader_open(group, version, study, table));
    return is_sound;
}

bool mc_file_rows_add(mc_results *results, mc_handle handle, int version, const char *path,
                      GError **error)
{
    static const mc_layer_type layer = {weigh, load, (GDestroyNotify)free_file_rows};
    const mc_study *study = results->study;
    g_autoptr(file_rows) file = g_new(file_rows, 1);
    *file = (file_rows){g_strdup(path),
                        g_ptr_array_new_with_free_func((GDestroyNotify)mc_table_reader_free),
                        .index = mc_index_new(study)};
    for (mc_table table = 0; table < MC_ITEM_TABLES; table++)
        if (mc_table_is_stored(handle, version, study, table) &&
            !index_table(file, mc_table_reader_open(handle, version, study, table)))
            return mc_file_refuse_damage(path, mc_schemas[table].name, error);
    file->first_of_surplus = file->readers->len;
    if (H5Lexists(handle, MC_SURPLUS_GROUP, H5P_DEFAULT) > 0 &&
        !index_surplus(file, handle, version, study))
        return mc_file_refuse_damage(path, MC_SURPLUS_GROUP, error);
    int last = mc_index_last_replication(file->index);
    mc_results_add_layer(results, &layer, g_steal_pointer(&file), last);
    return true;
}
