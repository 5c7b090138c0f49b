#include "cli/commands/stored.h"

#include "coordinator/store/store.h"

#include <string.h>

mc_tables *mc_find_finished(const mc_study *study, const char *path, mc_permissions may)
{
    g_autoptr(mc_tables) tables =
        may.overwrite ? NULL : mc_store_read_finished(path, study->catalogue);
    if (!tables || tables->results->numerics_version != study->numerics ||
        (may.retry_failed && tables->rows[MC_FAILURES] + tables->rows[MC_TRIALS] > 0))
        return NULL;
    g_autofree char *stored = mc_study_text(tables->results->study);
    g_autofree char *now = mc_study_text(study);
    return strcmp(stored, now) == 0 ? g_steal_pointer(&tables) : NULL;
}
