#include "common/table/cell.h"

static bool lacks_predictions(const mc_study *study, mc_cell cell, const mc_rows *rows,
                              const char *method)
{
    const mc_fit_row *fit = mc_rows_of(rows, MC_FITS, method, NULL);
    return cell.replication <= study->predictions && fit &&
           mc_status_has_loss(mc_status_from_name(fit->status)) &&
           !mc_rows_of(rows, MC_PREDICTIONS, method, NULL);
}

bool mc_cell_needs_fit(const mc_study *study, mc_cell cell, const mc_rows *rows, int m)
{
    const mc_scenario *scenario = &study->scenario[cell.index];
    const mc_method *method = scenario->method[m];
    if (!method)
        return false;
    if (!mc_rows_of(rows, MC_FITS, method->name, NULL) ||
        lacks_predictions(study, cell, rows, method->name))
        return true;
    for (int c = 0; c < mc_names_count(study->comparisons); c++) {
        const mc_comparison *comparison = scenario->comparison[c];
        if (comparison && (comparison->method == m || comparison->baseline == m) &&
            !mc_rows_of(rows, MC_TESTS, comparison->name, NULL))
            return true;
    }
    return false;
}

bool mc_cell_is_complete(const mc_study *study, mc_cell cell, const mc_rows *rows)
{
    if (cell.replication == MC_SEARCH_CELL)
        return mc_rows_count(rows, MC_ARCHITECTURES) > 0;
    for (int m = 0; m < mc_names_count(study->methods); m++)
        if (mc_cell_needs_fit(study, cell, rows, m))
            return false;
    return true;
}

mc_cell_count mc_count_cells(const mc_study *study, gint64 some, gint64 all)
{
    mc_cell_count count;
    g_snprintf(count.text, sizeof count.text, "%" G_GINT64_FORMAT " of %" G_GINT64_FORMAT " %s",
               some, all,
               study->scenarios == 0 ? "searches"
               : study->searches     ? "searches and replications"
                                     : "replications");
    return count;
}
