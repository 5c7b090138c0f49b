#include "worker/methods/own_results.h"

#include "worker/methods/own_measures.h"

void mc_own_results_emit(mc_work *work, mc_question question, const json_t *result,
                         const GError *failure)
{
    mc_rows *rows = work->workspace->result;
    mc_rows_clear(rows);
    g_autoptr(GError) fault = NULL;
    if (failure || !mc_result_read(result, question, rows, &fault))
        mc_result_fail((failure ? failure : fault)->message, question, rows);
    const char *message = NULL;
    mc_method_outcome(work->method, rows, &message);
    work->outcome.status = message ? MC_FIT_FAILED : MC_OK;
    for (int i = 0; i < mc_rows_count(rows, MC_ESTIMATES); i++)
        mc_work_emit(work, MC_ESTIMATES, mc_rows_at(rows, MC_ESTIMATES, i));
    for (int i = 0; i < mc_rows_count(rows, MC_MEASURES); i++)
        mc_own_measure_emit(work, *(const mc_measure_row *)mc_rows_at(rows, MC_MEASURES, i));
    for (int i = 0; i < mc_rows_count(rows, MC_REPLICATION_WARNINGS); i++)
        mc_work_emit(work, MC_REPLICATION_WARNINGS, mc_rows_at(rows, MC_REPLICATION_WARNINGS, i));
}

bool mc_own_results_are_lacking(const mc_method *method, const mc_rows *rows,
                                G_GNUC_UNUSED bool keeps_predictions)
{
    return !mc_method_outcome(method, rows, &(const char *){NULL});
}
