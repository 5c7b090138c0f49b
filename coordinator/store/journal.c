#include "coordinator/store/journal.h"

#include "common/base/disk.h"
#include "common/base/limits.h"
#include "common/base/version.h"
#include "common/study/load.h"
#include "coordinator/store/journal_rows.h"

#include <errno.h>
#include <fcntl.h>
#include <stdatomic.h>
#include <string.h>
#include <unistd.h>

struct mc_journal {
    mc_journal_rows rows; /* The results own what it points to. */
    _Atomic gint64 length;
};

/* The first record holds this, the study up to a NUL, and from format 2 the layout up to a NUL. */
typedef struct {
    char title[16];
    gint32 format_version, numerics_version;
    char generation[40];
} header;

static const char title[] = "netcarlo journal"; /* stored without its NUL */

char *mc_journal_path(const char *results_path)
{
    return g_strconcat(results_path, ".journal", NULL);
}

bool mc_journal_is_at(const char *path)
{
    char mark[sizeof mc_record_mark];
    g_autoptr(FILE) file = fopen(path, "rbe");
    return file && fread(mark, sizeof mark, 1, file) == 1 &&
           memcmp(mark, mc_record_mark, sizeof mark) == 0;
}

static GByteArray *first_record(const mc_results *results)
{
    header head = {.format_version = MC_FORMAT_VERSION,
                   .numerics_version = results->study->numerics};
    memcpy(head.title, title, sizeof head.title);
    g_strlcpy(head.generation, results->generation, sizeof head.generation);
    g_autofree char *study = mc_study_text(results->study);
    g_autoptr(GByteArray) content = g_byte_array_new();
    g_byte_array_append(content, (const guint8 *)&head, sizeof head);
    g_byte_array_append(content, (const guint8 *)study, (guint)strlen(study) + 1);
    g_autofree char *layout = mc_layout_describe();
    g_byte_array_append(content, (const guint8 *)layout, (guint)strlen(layout) + 1);
    GByteArray *record = g_byte_array_new();
    mc_record_append(record, &(mc_record){.rows = content->data, .length = content->len});
    return record;
}

static bool write_and_sync(int descriptor, mc_frames frames, const char *path, GError **error)
{
    for (size_t done = 0; done < frames.left;) {
        ssize_t written = write(descriptor, frames.next + done, frames.left - done);
        if (written < 0 && errno != EINTR)
            return mc_disk_refuse(error, "write", path);
        done += (size_t)MAX(written, 0);
    }
    return fdatasync(descriptor) == 0 || mc_disk_refuse(error, "sync", path);
}

mc_journal *mc_journal_start(const char *path, mc_results *results, GError **error)
{
    g_autofree char *draft = mc_disk_draft_path(path);
    int descriptor = open(draft, O_RDWR | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
    if (descriptor < 0) {
        mc_disk_refuse(error, "create", path);
        return NULL;
    }
    g_autoptr(GByteArray) first = first_record(results);
    if (!write_and_sync(descriptor, (mc_frames){first->data, first->len}, path, error) ||
        !mc_disk_publish(draft, path, error)) {
        close(descriptor);
        unlink(draft);
        return NULL;
    }
    mc_journal *journal = g_new(mc_journal, 1);
    *journal = (mc_journal){{g_strdup(path), descriptor, mc_index_new(results->study)}, first->len};
    mc_journal_rows_add(results, journal->rows);
    mc_journal_reveal(journal, results);
    return journal;
}

void mc_journal_free(mc_journal *journal)
{
    g_free(journal);
}

bool mc_journal_commit(mc_journal *journal, mc_frames frames, GError **error)
{
    if (!write_and_sync(journal->rows.descriptor, frames, journal->rows.path, error))
        return false;
    gint64 start = journal->length, end = start + (gint64)frames.left;
    for (mc_record record; mc_frames_next(&frames, &record); start = end - (gint64)frames.left)
        mc_index_add(journal->rows.index, (mc_index_entry){mc_span_of(record.block), 0, start,
                                                           end - (gint64)frames.left});
    journal->length = end;
    return true;
}

void mc_journal_reveal(const mc_journal *journal, mc_results *results)
{
    results->journaled = journal->length;
    results->last_replication =
        MAX(results->last_replication, mc_index_last_replication(journal->rows.index));
}

/* Reads the frame at the file's position into `frame`. Returns false unless it is undamaged. */
static bool read_record(FILE *file, GByteArray *frame, mc_record *record)
{
    g_byte_array_set_size(frame, MC_RECORD_HEADER_BYTES);
    size_t size = fread(frame->data, frame->len, 1, file) == 1 ? mc_record_size(frame->data) : 0;
    if (size == 0 || size > MC_MAX_RECORD_BYTES)
        return false;
    /* A damaged length must not take more memory than the file has bytes. */
    enum { STEP_BYTES = 1 << 20 };
    while (frame->len < size) {
        guint had = frame->len;
        g_byte_array_set_size(frame, MIN(size, had + STEP_BYTES));
        if (fread(frame->data + had, frame->len - had, 1, file) != 1)
            return false;
    }
    return mc_record_parse(frame->data, size, record) > 0;
}

/* Moves to the next byte after `start` at which a frame may begin. Returns false if there is none.
 */
static bool skip_damage(FILE *file, gint64 *start)
{
    fseeko(file, *start + 1, SEEK_SET);
    int byte = 0;
    do {
        ++*start;
    } while ((byte = getc(file)) != EOF && (char)byte != mc_record_mark[0]);
    return ungetc(byte, file) != EOF;
}

static bool is_sound(const mc_record *record, const mc_layout *layout, const mc_study *study,
                     mc_rows *rows)
{
    if (!layout)
        return mc_record_is_sound(record, study, rows);
    g_autoptr(GByteArray) bytes = g_byte_array_new();
    bool holds = mc_block_exists(study, record->block);
    for (int i = 0; holds && i < record->block.count; i++) {
        mc_work_item item = mc_block_item(record->block, i);
        holds = mc_journal_rows_convert(layout, record, item, bytes);
        mc_record own = mc_record_of(item, bytes);
        holds = holds && mc_record_is_sound(&own, study, rows);
    }
    return holds;
}

/* Returns how many bytes were damaged, not counting a torn end. */
static size_t index_records(FILE *file, const mc_journal_rows *journal, mc_results *results)
{
    g_autoptr(mc_rows) rows = mc_rows_new();
    g_autoptr(GByteArray) frame = g_byte_array_new();
    gint64 damaged = 0;
    for (gint64 start = results->journaled = ftello(file);;) {
        mc_record record;
        if (!read_record(file, frame, &record)) {
            if (skip_damage(file, &start))
                continue;
            return (size_t)damaged;
        }
        damaged += start - results->journaled;
        results->journaled = start + frame->len;
        if (is_sound(&record, journal->layout, results->study, rows))
            mc_index_add(journal->index,
                         (mc_index_entry){mc_span_of(record.block), 0, start, results->journaled});
        else
            damaged += frame->len;
        start = results->journaled;
    }
}

/* The first record, taken apart. It borrows its text from the frame. */
typedef struct {
    header head;
    const char *study, *layout; /* or NULL, if the record is not that of a journal */
} preamble;

static preamble read_preamble(FILE *file, GByteArray *frame)
{
    mc_record record;
    preamble first;
    if (!read_record(file, frame, &record) || record.length <= sizeof(header) ||
        record.rows[record.length - 1] != '\0' ||
        memcmp(record.rows, title, sizeof first.head.title) != 0)
        return (preamble){0};
    memcpy(&first.head, record.rows, sizeof(header));
    first.head.generation[sizeof first.head.generation - 1] = '\0';
    first.study = (const char *)record.rows + sizeof(header);
    size_t layout_at = sizeof(header) + strlen(first.study) + 1;
    first.layout =
        layout_at < record.length ? (const char *)record.rows + layout_at : mc_layout_of_format_1;
    return first;
}

/* A later release writes more defaults into a study, so the texts are compared as it writes them.
 */
static bool is_same_study(const char *text, const mc_study *study)
{
    g_autofree char *current = mc_study_text(study);
    if (strcmp(text, current) == 0)
        return true;
    g_autoptr(mc_study) own =
        mc_study_parse_stored(study->catalogue, "journal", text, study->numerics, NULL);
    g_autofree char *rewritten = own ? mc_study_text(own) : NULL;
    return g_strcmp0(rewritten, current) == 0;
}

static mc_results *results_from(const preamble *first, const mc_catalogue *catalogue,
                                GError **error)
{
    mc_study *study = mc_study_parse_stored(catalogue, "the journal's study", first->study,
                                            first->head.numerics_version, error);
    if (!study)
        return NULL;
    mc_results *results = mc_results_new(study);
    g_strlcpy(results->generation, first->head.generation, sizeof results->generation);
    return results;
}

bool mc_journal_replay(FILE *file, const char *path, const mc_catalogue *catalogue,
                       mc_results **results, mc_replay *replay, GError **error)
{
    g_autoptr(GByteArray) frame = g_byte_array_new();
    preamble first = read_preamble(file, frame);
    *replay =
        (mc_replay){.foreign = !first.study || (*results && strcmp(first.head.generation,
                                                                   (*results)->generation) != 0)};
    if (replay->foreign)
        return !ferror(file) || mc_disk_refuse(error, "read", "it");
    if (first.head.format_version > MC_FORMAT_VERSION)
        return mc_refuse(error, "the journal has format version %d; use a newer netcarlo",
                         first.head.format_version);
    /* A run that changes the study stores all earlier rows before it replaces the journal. */
    if (*results && !is_same_study(first.study, (*results)->study))
        return true;
    g_autofree char *current = mc_layout_describe();
    g_autoptr(mc_layout) layout = NULL;
    if ((strcmp(first.layout, current) != 0 && !(layout = mc_layout_parse(first.layout, error))) ||
        (!*results && !(*results = results_from(&first, catalogue, error))))
        return false;
    mc_journal_rows rows = {g_strdup(path), fcntl(fileno(file), F_DUPFD_CLOEXEC, 0),
                            mc_index_new((*results)->study), g_steal_pointer(&layout),
                            &(*results)->has_rows_only_in_journal};
    (*results)->has_retired_rows |= first.head.format_version < mc_schemas[MC_PIECES].since;
    replay->damaged = index_records(file, &rows, *results);
    mc_journal_rows_add(*results, rows);
    return !ferror(file) || mc_disk_refuse(error, "read", "it");
}
