#include "common/base/text.h"
#include "coordinator/commands/command.h"
#include "coordinator/output/architectures.h"
#include "worker/architecture/solver.h"

#include <string.h>

/* The flags are the keys of a study's `search`, and are read by the same table. */
static const struct {
    const char *flag, *key, *help, *value;
} flags[] = {
    {"inputs", "inputs", "The number of inputs", "D"},
    {"size", "size", "The number of hidden units", "Z"},
    {"depth", "depth", "The number of hidden layers (default: the best)", "L"},
    {"max-depth", "max_depth", "The most layers to try (default: 10)", "L"},
    {"bound", "bound", "The bound on the number of regions (default: montufar)", "NAME"},
    {"solver", "solver", "How to optimise it (default: exact)", "NAME"},
    {"goal", "goal", "max (the default), min, or all to list every architecture", "GOAL"},
};

enum { FLAGS = G_N_ELEMENTS(flags) };

static bool read_search(mc_document *document, char *const *values, const mc_widths *given,
                        mc_search *search, GError **error)
{
    mc_node *map = mc_node_new(document, MC_MAP, 0, 0);
    if (given->depth) {
        mc_node_set(map, "size",
                    mc_node_scalar(map, mc_document_printf(document, "%d", mc_widths_size(given))));
        mc_node_set(map, "depth",
                    mc_node_scalar(map, mc_document_printf(document, "%d", given->depth)));
    }
    for (int i = 0; i < FLAGS; i++) {
        const mc_node *implied = mc_node_get(map, flags[i].key);
        if (values[i] && implied && strcmp(values[i], implied->text) != 0)
            return mc_refuse(error, "--widths has %s %s, not %s", flags[i].key, implied->text,
                             values[i]);
        if (values[i])
            mc_node_set(map, flags[i].key, mc_node_scalar(map, values[i]));
    }
    if (!mc_node_get(map, "inputs") || !mc_node_get(map, "size"))
        return mc_refuse(
            error, "usage: netcarlo architect --inputs D --size Z, or --inputs D --widths 8,8,14");
    mc_settings_complete(mc_search_settings, map);
    return mc_settings_read(mc_search_settings, map, NULL, search, NULL, error);
}

static bool architect(const mc_command *command, char **arguments, GError **error)
{
    char *values[FLAGS] = {NULL}, *widths_text = NULL, *format_name = NULL;
    GOptionEntry options[FLAGS + 3] = {
        [FLAGS] = MC_OPTION("widths", 0, &widths_text,
                            "Rate this architecture instead, such as 8,8,14", "LIST"),
        MC_OPTION("format", 0, &format_name, "text (the default), csv, markdown or latex",
                  "FORMAT"),
    };
    for (int i = 0; i < FLAGS; i++)
        options[i] =
            (GOptionEntry)MC_OPTION(flags[i].flag, 0, &values[i], flags[i].help, flags[i].value);
    mc_format format = MC_FORMAT_TEXT;
    if (!mc_command_parse(command, options, arguments, error) ||
        !mc_format_parse(format_name, &format, error))
        return false;
    mc_widths given = {0};
    if (widths_text && !mc_widths_from_text(widths_text, &given))
        return mc_refuse(
            error,
            "--widths must look like 8,8,14, with at most %d layers and %d units, not \"%s\"",
            MC_MAX_DEPTH, MC_MAX_SIZE, widths_text);
    g_autoptr(mc_document) document = mc_document_new("");
    mc_search search = {0};
    if (!read_search(document, values, &given, &search, error))
        return false;
    if (widths_text)
        return mc_print_rating(&search, &given, format, error);
    return mc_print_search(&search, format, error);
}

const mc_command mc_command_architect = {
    "architect",
    "--inputs D --size Z",
    "Print the architecture with the best bound on its linear regions.",
    0,
    0,
    architect};
