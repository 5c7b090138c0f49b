#include "coordinator/store/snapshot.h"
#include "tests/fuzz/fuzz.h"
#include "worker/methods/catalogue.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length)
{
    g_autofree char *original = fixture_path("formats/results-1/finished.h5");
    g_autoptr(GError) error = NULL;
    g_autoptr(mc_results) results =
        mc_snapshot_read(edited_copy(original, bytes, length), &mc_worker_catalogue, NULL, &error);
    if (results)
        use_results(results);
    else
        check_refusal(error);
    return 0;
}
