#include "cli/commands/stored.h"

#include "coordinator/store/store.h"

#include <string.h>

/* The text of a study has its numerics and its revisions too. */
static bool has_all_of(mc_stored stored, const mc_study *study, mc_permissions may)
{
    gint64 may_have_failed = stored.summaries->size[MC_TRIALS].rows;
    for (int s = 0; s < stored.results->study->scenarios; s++)
        may_have_failed += mc_rows_count(stored.summaries->scenario[s].rows, MC_FAILURES);
    g_autofree char *then = mc_study_text(stored.results->study);
    g_autofree char *now = mc_study_text(study);
    return strcmp(then, now) == 0 && !(may.retry_failed && may_have_failed > 0);
}

mc_stored mc_find_finished(const mc_study *study, const char *path, mc_permissions may)
{
    mc_stored stored =
        may.overwrite ? (mc_stored){0} : mc_store_read_finished(path, study->catalogue);
    if (stored.results && !has_all_of(stored, study, may))
        mc_stored_clear(&stored);
    return stored;
}
