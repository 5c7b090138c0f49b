/* A data file with the target y; after a NUL, its test rows. */
#include "common/data/splits.h"
#include "tests/fuzz/fuzz.h"

#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length)
{
    size_t data_length = strnlen((const char *)bytes, length),
           skipped = MIN(data_length + 1, length);
    g_autoptr(GBytes) data = g_bytes_new(bytes, data_length);
    g_autoptr(GBytes) rows = g_bytes_new(bytes + skipped, length - skipped);
    g_autoptr(mc_document) document = mc_document_new("");
    g_autoptr(GError) error = NULL;
    mc_frame_request request = {.target = "y", .drop_missing = length % 2 == 1};
    g_autoptr(mc_delimited) file =
        mc_delimited_parse("data.csv", data, "y", length % 3 ? MC_TO_TRAIN : MC_TO_PREDICT, &error);
    const mc_frame *frame = file ? mc_frame_new(document, file, &request, &error) : NULL;
    if (frame) { /* a model must read the file that it was made from in the same way */
        const mc_frame *again = mc_frame_like(document, file, &frame->encoding, &request, NULL);
        g_assert(!again || again->rows > frame->rows ||
                 memcmp(again->x, frame->x, sizeof(double) * frame->rows * frame->inputs) == 0);
    }
    if (!frame || !mc_listed_splits_parse(document, "rows.txt", rows, frame, &error))
        check_refusal(error);
    return 0;
}
