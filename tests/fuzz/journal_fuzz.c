#include "common/message/record.h"
#include "coordinator/store/journal.h"
#include "tests/fuzz/fuzz.h"
#include "worker/methods/catalogue.h"

#include <string.h>
#include <sys/mman.h>

enum { LENGTH_AT = 8, ITEM_AT = 12, PRIOR_AT = 20, HEADER_BYTES = 24 };

/* Mends the checksums, or the fuzzer would never get past them. What is not a record stays. */
static GBytes *with_checksums(const uint8_t *bytes, size_t length)
{
    GByteArray *mended = g_byte_array_new();
    for (size_t at = 0; at < length;) {
        guint32 rows = G_MAXUINT32;
        if (length - at >= HEADER_BYTES &&
            memcmp(bytes + at, mc_record_mark, sizeof mc_record_mark) == 0)
            memcpy(&rows, bytes + at + LENGTH_AT, sizeof rows);
        if (HEADER_BYTES + (size_t)rows > length - at) {
            g_byte_array_append(mended, bytes + at++, 1);
            continue;
        }
        mc_record record = {.rows = bytes + at + HEADER_BYTES, .length = rows};
        memcpy(&record.block.first, bytes + at + ITEM_AT, sizeof record.block.first);
        memcpy(&record.prior, bytes + at + PRIOR_AT, sizeof record.prior);
        mc_record_append(mended, &record);
        at += HEADER_BYTES + rows;
    }
    return g_byte_array_free_to_bytes(mended);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length)
{
    g_autoptr(GBytes) journal = with_checksums(bytes, length);
    g_autoptr(mc_results) results = NULL;
    g_autoptr(GError) error = NULL;
    g_autoptr(FILE) file = fdopen(memfd_create("journal", MFD_CLOEXEC), "w+");
    if (length > 0)
        fwrite(g_bytes_get_data(journal, NULL), 1, g_bytes_get_size(journal), file);
    rewind(file);
    if (!mc_journal_replay(file, "journal", &mc_worker_catalogue, &results, &(mc_replay){0},
                           &error))
        check_refusal(error);
    for (int s = 0; results && s < results->study->scenarios;
         s++) /* as a results file would give */
        results->study->scenario[s].shape = (mc_shape){1, 20, 3, MC_FRESH_SAMPLES};
    if (results)
        use_results(results);
    return 0;
}
