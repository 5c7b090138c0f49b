#include "cli/commands/command.h"
#include "cli/print/failures.h"
#include "cli/print/precision.h"
#include "common/base/text.h"
#include "coordinator/store/store.h"
#include "worker/catalogue.h"

#include <stdio.h>

static void print_scenarios(const mc_tables *tables)
{
    static const char *const titles[] = {"done", "missing", "collapsed", "diverged", "failed"};
    const mc_study *study = tables->results->study;
    mc_table_writer *writer = mc_writer_new(mc_stdout(MC_FORMAT_TEXT));
    mc_writer_scenario_columns(writer, study);
    for (size_t i = 0; i < G_N_ELEMENTS(titles); i++)
        mc_writer_number_column(writer, titles[i]);
    for (int s = 0; s < study->scenarios; s++) {
        int methods = mc_rows_count(tables->aggregates[s], MC_SUMMARY);
        int estimands = mc_rows_count(tables->aggregates[s], MC_PERFORMANCE);
        int done = tables->replications_done[s];
        int counts[] = {done, tables->replications_wanted[s] - done, 0, 0, 0};
        for (int m = 0; m < methods; m++) {
            const mc_summary_row *row = mc_rows_at(tables->aggregates[s], MC_SUMMARY, m);
            counts[2] += row->collapsed;
            counts[3] += row->diverged;
            counts[4] += row->failed;
        }
        for (int e = 0; e < estimands; e++)
            counts[4] +=
                ((const mc_performance_row *)mc_rows_at(tables->aggregates[s], MC_PERFORMANCE, e))
                    ->failed;
        mc_writer_scenario(writer, &study->scenario[s]);
        for (size_t i = 0; i < G_N_ELEMENTS(counts); i++)
            mc_writer_printf(writer, "%d", counts[i]);
    }
    putchar('\n');
    mc_writer_finish(writer);
}

static bool status(const mc_command *command, char **arguments, GError **error)
{
    char **operands = mc_command_parse(command, (GOptionEntry[]){{0}}, arguments, error);
    if (!operands)
        return false;
    g_autoptr(mc_tables) tables = mc_store_read_finished(operands[0], &mc_worker_catalogue);
    if (!tables && !(tables = mc_store_read_tables(operands[0], &mc_worker_catalogue, error)))
        return false;
    const mc_results *results = tables->results;
    g_autofree char *holder = mc_store_writer(operands[0]);
    if (holder)
        printf("running, as %s", holder);
    else
        fputs(tables->items_done == tables->items && !results->has_rows_only_in_journal
                  ? "complete"
                  : "incomplete, and not running",
              stdout);
    printf(": %s are done\n", mc_tables_count_done(tables).text);
    if (!holder && results->has_rows_only_in_journal)
        printf("some rows are only in the journal, and not yet in %s; `netcarlo run` writes them "
               "there\n",
               operands[0]);
    if (mc_study_has_procedures(results->study))
        printf("%" G_GINT64_FORMAT " estimates, ", tables->rows[MC_ESTIMATES]);
    printf("%" G_GINT64_FORMAT " fits, %" G_GINT64_FORMAT " trials and %" G_GINT64_FORMAT
           " tests are stored\n",
           tables->rows[MC_FITS], tables->rows[MC_TRIALS], tables->rows[MC_TESTS]);
    if (tables->rows[MC_KEPT_ORIGINS] > 0)
        printf("so are %" G_GINT64_FORMAT " finished origins of unfinished replications\n",
               tables->rows[MC_KEPT_ORIGINS]);
    if (results->study->searches)
        printf("%d of %d searches are done\n", tables->searches_done, results->study->searches);
    int runs = mc_rows_count(results->runs, MC_RUNS);
    const mc_run_row *last = runs ? mc_rows_at(results->runs, MC_RUNS, runs - 1) : NULL;
    if (last)
        printf("run %d started at %s, as shard %s, on %d rank%s\n", runs, last->started,
               last->shard, last->ranks, mc_plural(last->ranks));
    if (results->study->scenarios)
        print_scenarios(tables);
    if (tables->rows[MC_PRECISION] > 0) {
        putchar('\n');
        mc_print_precision(tables, mc_stdout(MC_FORMAT_TEXT));
    }
    mc_print_failures(tables, mc_stdout(MC_FORMAT_TEXT));
    return true;
}

const mc_command mc_command_status = {
    .name = "status",
    .operands = "FILE",
    .summary = "Say what is done, missing and failed, during a run or after it.",
    .least_operands = 1,
    .most_operands = 1,
    .run = status,
};
