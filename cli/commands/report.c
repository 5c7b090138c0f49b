#include "cli/commands/command.h"
#include "cli/report/page.h"
#include "cli/report/plot.h"
#include "common/base/disk.h"
#include "coordinator/store/store.h"
#include "worker/catalogue.h"

#include <stdio.h>
#include <string.h>

static bool save_picture(const char *folder, const mc_plot *plot, const char *suffix,
                         GBytes *picture, GError **error)
{
    g_autofree char *path = g_strdup_printf("%s/%s.%s", folder, plot->name, suffix);
    if (g_mkdir_with_parents(folder, 0777) != 0)
        return mc_disk_refuse(error, "create", folder);
    return mc_disk_write(path, g_bytes_get_data(picture, NULL), g_bytes_get_size(picture), error);
}

/* `folder` may be NULL. */
static bool draw(const mc_plot *plot, const char *folder, GPtrArray *pictures, GError **error)
{
    GBytes *svg = mc_plot_draw(plot, MC_SVG, error);
    if (!svg)
        return false;
    g_ptr_array_add(pictures, svg);
    g_autoptr(GBytes) pdf = folder ? mc_plot_draw(plot, MC_PDF, error) : NULL;
    return !folder || (pdf && save_picture(folder, plot, "svg", svg, error) &&
                       save_picture(folder, plot, "pdf", pdf, error));
}

static char *page_beside(const char *results_path)
{
    int stem =
        (int)(strlen(results_path) - (g_str_has_suffix(results_path, ".h5") ? strlen(".h5") : 0));
    return g_strdup_printf("%.*s.html", stem, results_path);
}

static bool report(const mc_command *command, char **arguments, GError **error)
{
    char *output = NULL, *folder = NULL;
    const GOptionEntry options[] = {
        MC_OPTION("output", 'o', &output, "The page (default: beside FILE)", "PAGE.html"),
        MC_OPTION("figures", 0, &folder, "Also write each figure here, as PDF and SVG", "DIR"),
        {0},
    };
    char **operands = mc_command_parse(command, options, arguments, error);
    if (!operands)
        return false;
    g_autofree char *page = output ? g_strdup(output) : page_beside(operands[0]);
    if (g_file_test(page, G_FILE_TEST_IS_REGULAR) && !g_str_has_suffix(page, ".html") &&
        !g_str_has_suffix(page, ".htm"))
        return mc_refuse(error, "%s exists and is not named like a page, so it is left as it is",
                         page);
    g_autoptr(mc_results) results = mc_store_read(operands[0], &mc_worker_catalogue, error);
    if (!results)
        return false;
    g_autoptr(mc_tables) tables = mc_tables_new(results);
    g_autoptr(GPtrArray) plots = mc_page_plots(tables);
    g_autoptr(GPtrArray) pictures = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);
    for (guint i = 0; i < plots->len; i++)
        if (!draw(plots->pdata[i], folder, pictures, error))
            return false;
    g_autofree char *text = NULL;
    size_t length = 0;
    FILE *memory = open_memstream(&text, &length);
    mc_page_print(memory, tables, plots, pictures);
    fclose(memory);
    if (!mc_disk_write(page, text, length, error))
        return false;
    mc_note("wrote %s", page);
    return true;
}

const mc_command mc_command_report = {
    .name = "report",
    .operands = "FILE",
    .summary = "Write a self-contained page with findings and figures.",
    .least_operands = 1,
    .most_operands = 1,
    .run = report,
};
