#include "coordinator/output/failures.h"

#include <stdio.h>

enum { MOST_CAUSES = 5 };

typedef struct {
    const mc_study *study;
    GHashTable *causes;
    mc_sheet *sheet;
} failures;

static void note_failure(mc_cell cell, const void *row, void *context)
{
    const failures *found = context;
    const mc_fit_row *fit = row;
    if (mc_status_from_name(fit->status) != MC_FIT_FAILED ||
        g_hash_table_size(found->causes) == MOST_CAUSES ||
        !g_hash_table_add(found->causes, g_strdup(fit->message)))
        return;
    mc_sheet_scenario(found->sheet, &found->study->scenario[cell.index]);
    mc_sheet_printf(found->sheet, "%d", cell.replication);
    mc_sheet_put(found->sheet, fit->method);
    mc_sheet_put(found->sheet, fit->message);
}

void mc_print_failures(const mc_tables *tables, mc_format format)
{
    if (tables->failed_fits == 0)
        return;
    putchar('\n');
    mc_print_heading(format,
                     "The first failures of each kind; `run --retry-failed` tries them all again");
    g_autoptr(GHashTable) causes = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    failures found = {tables->results->study, causes, mc_sheet_new(format)};
    mc_sheet_scenario_columns(found.sheet, found.study);
    mc_sheet_number_column(found.sheet, "replication");
    mc_sheet_text_column(found.sheet, "method");
    mc_sheet_text_column(found.sheet, "cause");
    mc_tables_visit_rows(tables, MC_FITS, note_failure, &found);
    mc_sheet_finish(found.sheet);
}
