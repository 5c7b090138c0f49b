#include "cli/commands/display_flags.h"
#include "cli/print/tables.h"
#include "coordinator/store/store.h"
#include "worker/methods/catalogue.h"

#include <string.h>

static bool find_table(const char *name, mc_table *table, GError **error)
{
    g_autoptr(mc_names) names = mc_names_new();
    name += name[0] == '/';
    for (*table = 0; *table < MC_TABLES; ++*table) {
        if (mc_table_is_retired(*table))
            continue;
        if (strcmp(name, mc_schemas[*table].name) == 0)
            return true;
        mc_names_add(names, mc_schemas[*table].name);
    }
    return mc_command_choice("--table", name, names, &(int){0}, error);
}

static mc_stored read_stored(const char *path, GError **error)
{
    mc_stored stored = mc_store_read_and_summarise(path, &mc_worker_catalogue, error);
    if (stored.results && !mc_summaries_are_complete(stored.summaries))
        mc_note("%s is incomplete: it has %s", path,
                mc_summaries_completion(stored.summaries).count.text);
    return stored;
}

bool mc_command_summary(const mc_command *command, char **arguments, GError **error)
{
    char *table_name = NULL, *format_name = NULL, *replication_text = NULL, *digits = NULL;
    gboolean wide = FALSE;
    mc_display display = {0};
    const GOptionEntry options[] = {
        MC_OPTION("table", 0, &table_name, "Print this table in full, such as fits or tests",
                  "NAME"),
        MC_FLAG("wide", &wide,
                "A row for each scenario and columns for each method, as in a paper"),
        MC_OPTION("replication", 0, &replication_text,
                  "The wide tables of one replication, with its tests", "R"),
        MC_DISPLAY_OPTIONS(display, digits),
        MC_FORMAT_OPTION(&format_name),
        {0},
    };
    char **operands = mc_command_parse(command, options, arguments, error);
    mc_table table = MC_ACCURACY;
    mc_output out;
    if (!operands || !mc_output_parse(format_name, &out, error) ||
        !mc_display_decimals(digits, &out, error) ||
        (table_name && !find_table(table_name, &table, error)))
        return false;
    if (table_name && (wide || replication_text))
        return mc_refuse(
            error,
            "--table prints a table as it is stored, so it takes no --wide or --replication");
    display.keeps_names = table_name || (out.format == MC_FORMAT_CSV && !wide && !replication_text);
    if (display.measures && display.keeps_names)
        return mc_refuse(
            error, "a stored table is printed with all its columns; for --measure, use --wide");
    g_auto(mc_stored) stored = read_stored(operands[0], error);
    int replication = MC_ALL_REPLICATIONS;
    if (!stored.results ||
        !mc_command_integer("--replication", replication_text, 1,
                            stored.results->study->replications, &replication, error))
        return false;
    g_autoptr(mc_view) view = mc_view_new(stored.summaries, display, error);
    if (!view)
        return false;
    if (table_name)
        mc_print_table(view, table, &out);
    else if (wide || replication)
        mc_print_wide(view, replication, &out);
    else
        mc_print_overview(view, &out);
    if (out.format == MC_FORMAT_CSV && out.blocks > 1)
        mc_note("these are %d tables with an empty line between them, which a CSV reader will not "
                "take; choose one with --table, such as --table summary",
                out.blocks);
    return mc_results_check(stored.results, error);
}
