#include "common/study/work_item.h"

#include <string.h>

bool mc_rows_have_measure(const mc_rows *rows, const char *method, const char *measure)
{
    int count = 0;
    const mc_measure_row *row = mc_rows_of(rows, MC_MEASURES, method, &count);
    for (int i = 0; i < count; i++)
        if (strcmp(row[i].measure, measure) == 0)
            return true;
    return false;
}

bool mc_item_lacks_details(const mc_study *study, mc_work_item item, const mc_rows *rows,
                           const mc_method *method)
{
    for (const char **measure = method->measures; *measure; measure++)
        if (!mc_rows_have_measure(rows, method->name, *measure))
            return true;
    return item.replication <= study->predictions &&
           !mc_rows_of(rows, MC_PREDICTIONS, method->name, NULL);
}

bool mc_item_needs_fit(const mc_study *study, mc_work_item item, const mc_rows *rows, int m)
{
    const mc_scenario *scenario = &study->scenario[item.index];
    const mc_method *method = scenario->method[m];
    if (!method)
        return false;
    const mc_fit_row *fit = mc_rows_of(rows, MC_FITS, method->name, NULL);
    if (!fit ||
        (mc_status_has_loss(fit->status) && mc_item_lacks_details(study, item, rows, method)))
        return true;
    if (scenario->confidence_set && mc_rows_count(rows, MC_CONFIDENCE_SETS) == 0)
        return true;
    for (int c = 0; c < mc_names_count(study->comparisons); c++) {
        const mc_comparison *comparison = scenario->comparison[c];
        if (comparison && (comparison->method == m || comparison->baseline == m) &&
            !mc_rows_of(rows, MC_TESTS, comparison->name, NULL))
            return true;
    }
    return false;
}

bool mc_item_needs_origins(const mc_study *study, mc_work_item item, const mc_rows *rows, int m)
{
    const mc_scenario *scenario = &study->scenario[item.index];
    if (!scenario->source->forecasting.window || !mc_item_needs_fit(study, item, rows, m))
        return false;
    const mc_method *method = scenario->method[m];
    const mc_fit_row *fit = mc_rows_of(rows, MC_FITS, method->name, NULL);
    bool has_predictions = mc_rows_of(rows, MC_PREDICTIONS, method->name, NULL) ||
                           mc_rows_of(rows, MC_KEPT_PREDICTIONS, method->name, NULL);
    return !fit || (mc_status_has_loss(fit->status) &&
                    (!has_predictions || mc_item_lacks_details(study, item, rows, method)));
}

const mc_estimate_row *mc_rows_estimate(const mc_rows *rows, const char *method,
                                        const char *estimand)
{
    int count = 0;
    const mc_estimate_row *row = mc_rows_of(rows, MC_ESTIMATES, method, &count);
    for (int i = 0; i < count; i++)
        if (strcmp(row[i].estimand, estimand) == 0)
            return &row[i];
    return NULL;
}

bool *mc_rows_kept_parts(const mc_rows *rows, mc_table table, const char *method, int parts)
{
    int count = 0;
    const mc_column *column = mc_schema_find(&mc_schemas[table], "part");
    const char *row = mc_rows_of(rows, table, method, &count);
    bool *is_kept = g_new0(bool, parts + 1);
    for (int i = 0; i < count; i++, row += mc_schemas[table].row_size) {
        int part = mc_column_get(column, row).integer;
        is_kept[part >= 1 && part <= parts ? part : 0] = true;
    }
    return is_kept;
}

bool mc_item_needs_estimates(const mc_study *study, mc_work_item item, const mc_rows *rows, int m)
{
    const mc_procedure *procedure = study->scenario[item.index].procedure[m];
    const mc_estimate_row *row = NULL;
    for (int e = 0; procedure && e < procedure->estimands; e++)
        if (!(row = mc_rows_estimate(rows, procedure->name, procedure->estimand[e].name)))
            return true;
    return row && row->status == MC_OK && procedure->spec.parts > 0 &&
           item.replication <= study->predictions &&
           !mc_rows_of(rows, MC_NUISANCES, procedure->name, NULL);
}

bool mc_item_is_complete(const mc_study *study, mc_work_item item, const mc_rows *rows)
{
    if (item.replication == MC_SEARCH_ITEM)
        return mc_rows_count(rows, MC_ARCHITECTURES) > 0;
    for (int m = 0; m < mc_names_count(study->methods); m++)
        if (mc_item_needs_fit(study, item, rows, m) ||
            mc_item_needs_estimates(study, item, rows, m))
            return false;
    return true;
}

mc_item_count mc_count_items(const mc_study *study, gint64 some, gint64 all)
{
    mc_item_count count;
    g_snprintf(count.text, sizeof count.text, "%" G_GINT64_FORMAT " of %" G_GINT64_FORMAT " %s",
               some, all,
               study->scenarios == 0 ? "searches"
               : study->searches     ? "searches and replications"
                                     : "replications");
    return count;
}
