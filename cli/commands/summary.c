#include "cli/commands/display.h"
#include "cli/print/overview.h"
#include "cli/print/wide.h"
#include "common/base/limits.h"
#include "common/base/text.h"
#include "coordinator/store/store.h"
#include "worker/catalogue.h"

#include <string.h>

static bool find_table(const char *name, mc_table *table, GError **error)
{
    const char *names[MC_TABLES + 1] = {NULL};
    name += name[0] == '/';
    for (*table = 0; *table < MC_TABLES; ++*table) {
        names[*table] = mc_schemas[*table].name;
        if (strcmp(name, names[*table]) == 0)
            return true;
    }
    g_autofree char *advice = mc_text_suggest(name, names);
    return mc_refuse(error, "unknown --table \"%s\"; %s", name, advice);
}

static mc_tables *read_tables(const char *path, bool needs_replications, GError **error)
{
    g_autoptr(mc_tables) finished =
        needs_replications ? NULL : mc_store_read_finished(path, &mc_worker_catalogue);
    if (finished && !mc_overview_needs_replications(finished->results->study))
        return g_steal_pointer(&finished);
    mc_tables *tables = mc_store_read_tables(path, &mc_worker_catalogue, error);
    if (tables && tables->items_done < tables->items)
        mc_note("%s is incomplete: it has %s", path, mc_tables_count_done(tables).text);
    return tables;
}

static bool summary(const mc_command *command, char **arguments, GError **error)
{
    char *table_name = NULL, *format_name = NULL, *replication_text = NULL;
    gboolean wide = FALSE;
    mc_display display = {0};
    const GOptionEntry options[] = {
        MC_OPTION("table", 0, &table_name, "Print this table in full, such as fits or tests",
                  "NAME"),
        MC_FLAG("wide", &wide,
                "A row for each scenario and columns for each method, as in a paper"),
        MC_OPTION("replication", 0, &replication_text,
                  "The wide tables of one replication, with its tests", "R"),
        MC_DISPLAY_OPTIONS(display),
        MC_FORMAT_OPTION(&format_name),
        {0},
    };
    char **operands = mc_command_parse(command, options, arguments, error);
    mc_table table = MC_SUMMARY;
    mc_output out;
    if (!operands || !mc_output_parse(format_name, &out, error) ||
        !mc_display_decimals(&display, &out, error) ||
        (table_name && !find_table(table_name, &table, error)))
        return false;
    if (table_name && (wide || replication_text))
        return mc_refuse(
            error,
            "--table prints a table as it is stored, so it takes no --wide or --replication");
    bool has_all_rows = mc_schemas[table].scope == MC_PER_REPLICATION;
    display.keeps_names = table_name || (out.format == MC_FORMAT_CSV && !wide && !replication_text);
    if (display.measures && display.keeps_names)
        return mc_refuse(
            error, "a stored table is printed with all its columns; for --measure, use --wide");
    g_autoptr(mc_tables) tables = read_tables(operands[0], has_all_rows || replication_text, error);
    int replication = MC_ALL_REPLICATIONS;
    if (!tables || !mc_command_integer("--replication", replication_text, 1,
                                       tables->results->study->replications, &replication, error))
        return false;
    display.last_replication =
        has_all_rows || out.format == MC_FORMAT_CSV ? MC_MAX_REPLICATIONS : MAX(replication, 1);
    if (!mc_display_choose(&display, &tables, error))
        return false;
    int printed = 1;
    if (table_name)
        mc_print_table(tables, table, out);
    else if (wide || replication)
        printed = mc_print_wide(tables, replication, out);
    else
        printed = mc_print_overview(tables, out);
    if (out.format == MC_FORMAT_CSV && printed > 1)
        mc_note("these are %d tables with an empty line between them, which a CSV reader will not "
                "take; choose one with --table, such as --table summary",
                printed);
    return true;
}

const mc_command mc_command_summary = {
    .name = "summary",
    .operands = "FILE",
    .summary = "Print the summary and the comparisons, or any one table.",
    .least_operands = 1,
    .most_operands = 1,
    .run = summary,
};
