#include "coordinator/store/journal.h"

#include "common/base/disk.h"
#include "common/base/version.h"
#include "common/message/record.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

struct mc_journal {
    char *path;
    int descriptor;
};

/* The first record holds this, and then the study up to a NUL. */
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

static GByteArray *first_record(const mc_results *results)
{
    header head = {.format_version = MC_FORMAT_VERSION,
                   .numerics_version = results->numerics_version};
    memcpy(head.title, title, sizeof head.title);
    g_strlcpy(head.generation, results->generation, sizeof head.generation);
    g_autofree char *study = mc_study_text(results->study);
    g_autoptr(GByteArray) content = g_byte_array_new();
    g_byte_array_append(content, (const guint8 *)&head, sizeof head);
    g_byte_array_append(content, (const guint8 *)study, (guint)strlen(study) + 1);
    GByteArray *record = g_byte_array_new();
    mc_record_append(record, &(mc_record){.rows = content->data, .length = content->len});
    return record;
}

mc_journal *mc_journal_start(const char *path, const mc_results *results, GError **error)
{
    g_autofree char *draft = mc_disk_draft_path(path);
    g_autoptr(mc_journal) journal = g_new(mc_journal, 1);
    *journal =
        (mc_journal){g_strdup(path), open(draft, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666)};
    if (journal->descriptor < 0) {
        mc_disk_refuse(error, "create", path);
        return NULL;
    }
    g_autoptr(GByteArray) first = first_record(results);
    if (!mc_journal_commit(journal, first->data, first->len, error) ||
        !mc_disk_publish(draft, path, error)) {
        unlink(draft);
        return NULL;
    }
    return g_steal_pointer(&journal);
}

void mc_journal_free(mc_journal *journal)
{
    if (!journal)
        return;
    if (journal->descriptor >= 0)
        close(journal->descriptor);
    g_free(journal->path);
    g_free(journal);
}

bool mc_journal_commit(mc_journal *journal, const guint8 *records, size_t length, GError **error)
{
    for (size_t done = 0; done < length;) {
        ssize_t written = write(journal->descriptor, records + done, length - done);
        if (written < 0 && errno != EINTR)
            return mc_disk_refuse(error, "write", journal->path);
        done += (size_t)MAX(written, 0);
    }
    return fdatasync(journal->descriptor) == 0 || mc_disk_refuse(error, "sync", journal->path);
}

/* A record that built on rows which are lost is left out too, or its cell would pass for whole. */
static void replay_record(mc_results *results, const mc_record *record, mc_rows *rows)
{
    if (!mc_record_is_sound(record, results->study, rows))
        return;
    if (record->prior > 0) {
        mc_results_read(results, record->cell, rows);
        if (mc_rows_total(rows) < record->prior)
            return;
    }
    mc_results_add(results, record->cell, record->rows, record->length);
}

static size_t replay_records(mc_results *results, const guint8 *next, const guint8 *end)
{
    g_autoptr(mc_rows) rows = mc_rows_new();
    size_t damaged = 0;
    for (const guint8 *expected = next; next && next < end;) {
        mc_record record;
        size_t length = mc_record_parse(next, (size_t)(end - next), &record);
        if (length == 0) {
            next =
                memmem(next + 1, (size_t)(end - next) - 1, mc_record_mark, sizeof mc_record_mark);
            continue;
        }
        replay_record(results, &record, rows);
        damaged += (size_t)(next - expected);
        expected = next += length;
    }
    return damaged;
}

bool mc_journal_replay(GBytes *journal, const mc_catalogue *catalogue, mc_results **results,
                       mc_replay *replay, GError **error)
{
    gsize size = 0;
    const guint8 *bytes = g_bytes_get_data(journal, &size);
    mc_record first;
    header head = {0};
    size_t first_length = mc_record_parse(bytes, size, &first);
    if (first_length && first.length > sizeof head && first.rows[first.length - 1] == '\0')
        memcpy(&head, first.rows, sizeof head);
    head.generation[sizeof head.generation - 1] = '\0';
    *replay =
        (mc_replay){.foreign = memcmp(head.title, title, sizeof head.title) != 0 ||
                               (*results && strcmp(head.generation, (*results)->generation) != 0)};
    if (first_length == 0 || replay->foreign)
        return true;
    if (head.format_version > MC_FORMAT_VERSION)
        return mc_refuse(error, "the journal has format version %d; use a newer netcarlo",
                         head.format_version);

    const char *text = (const char *)first.rows + sizeof head;
    if (*results) {
        /* A run that changes the study stores all earlier rows before it replaces the journal. */
        g_autofree char *current = mc_study_text((*results)->study);
        g_autoptr(mc_study) own =
            strcmp(text, current) ? mc_study_parse(catalogue, "journal", text, strlen(text), NULL)
                                  : NULL;
        g_autofree char *normalised = own ? mc_study_text(own) : g_strdup(text);
        if (strcmp(normalised, current) != 0)
            return true;
    } else {
        mc_study *study =
            mc_study_parse(catalogue, "the journal's study", text, strlen(text), error);
        if (!study)
            return false;
        *results = mc_results_new(study);
        (*results)->numerics_version = head.numerics_version;
        g_strlcpy((*results)->generation, head.generation, sizeof(*results)->generation);
    }
    replay->damaged = replay_records(*results, bytes + first_length, bytes + size);
    return true;
}
