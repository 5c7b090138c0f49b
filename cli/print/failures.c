#include "cli/print/failures.h"

#include <stdio.h>

enum { MOST_CAUSES = 5 };

typedef struct {
    const mc_study *study;
    GHashTable *causes;
    mc_table_writer *writer;
} failures;

static void note_failure(const failures *found, mc_work_item item, const char *method,
                         const char *message)
{
    if (g_hash_table_size(found->causes) == MOST_CAUSES ||
        !g_hash_table_add(found->causes, g_strdup(message)))
        return;
    mc_writer_scenario(found->writer, &found->study->scenario[item.index]);
    mc_writer_printf(found->writer, "%d", item.replication);
    mc_writer_put(found->writer, method);
    mc_writer_put(found->writer, message);
}

static void note_fit(mc_work_item item, const void *row, void *found)
{
    const mc_fit_row *fit = row;
    if (fit->status == MC_FIT_FAILED)
        note_failure(found, item, fit->method, fit->message);
}

static void note_estimate(mc_work_item item, const void *row, void *found)
{
    const mc_estimate_row *estimate = row;
    if (estimate->status == MC_FIT_FAILED)
        note_failure(found, item, estimate->method, estimate->message);
}

void mc_print_failures(const mc_tables *tables, mc_output out)
{
    if (tables->failed_fits + tables->failed_estimates == 0)
        return;
    fputc('\n', out.file);
    mc_print_heading(out,
                     "The first failures of each kind; `run --retry-failed` tries them all again");
    g_autoptr(GHashTable) causes = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    failures found = {tables->results->study, causes, mc_writer_new(out)};
    mc_writer_scenario_columns(found.writer, found.study);
    mc_writer_number_column(found.writer, "replication");
    mc_writer_text_column(found.writer, "method");
    mc_writer_text_column(found.writer, "cause");
    mc_tables_visit_rows(tables, MC_ESTIMATES, note_estimate, &found);
    mc_tables_visit_rows(tables, MC_FITS, note_fit, &found);
    mc_writer_finish(found.writer);
}
