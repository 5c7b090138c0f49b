#include "coordinator/run/update.h"

#include "common/base/text.h"
#include "coordinator/schedule/cost_estimate.h"

bool mc_update_refuse(const mc_results *results, const mc_stale_rows *stale, const char *path,
                      GError **error)
{
    gint64 rows = mc_stale_rows_count(stale);
    if (rows == 0)
        return true;
    const mc_kernel *kernel = mc_kernel_choose(error);
    if (!kernel)
        return false;
    g_autoptr(mc_tables) tables = mc_tables_new(results);
    double seconds = mc_cost_of_missing(tables, mc_stale_rows_last_replication(stale), kernel);
    g_autofree char *list = mc_stale_rows_list(stale);
    return mc_refuse(
        error,
        "this study would alter or discard the results in %s:%s\nWith --update it drops "
        "%" G_GINT64_FORMAT " row%s, and redoes what it needs in about %.2g core-hours "
        "(%s). Or undo the change, choose another file with -o, or start afresh with "
        "--overwrite",
        path, list, rows, mc_plural(rows), seconds / 3600, mc_text_from_seconds(seconds).text);
}
