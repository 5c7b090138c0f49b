#include "cli/commands/display.h"
#include "cli/report/gnuplot.h"
#include "cli/report/page.h"
#include "common/base/disk.h"
#include "common/base/limits.h"
#include "coordinator/store/store.h"
#include "worker/catalogue.h"

#include <stdio.h>
#include <string.h>

static bool save_picture(const char *folder, const mc_plot *plot, mc_picture_format format,
                         GError **error)
{
    g_autoptr(GBytes) picture = mc_plot_draw(plot, format, error);
    if (!picture)
        return false;
    g_autofree char *path =
        g_strdup_printf("%s/%s.%s", folder, plot->name, format == MC_PDF ? "pdf" : "svg");
    if (g_mkdir_with_parents(folder, 0777) != 0)
        return mc_disk_refuse(error, "create", folder);
    return mc_disk_write(path, g_bytes_get_data(picture, NULL), g_bytes_get_size(picture), error);
}

/* `folder` may be NULL. */
static bool draw(const mc_plot *plot, const char *folder, GPtrArray *pictures, GError **error)
{
    GBytes *svg = mc_plot_draw(plot, MC_SVG_IN_A_PAGE, error);
    if (!svg)
        return false;
    g_ptr_array_add(pictures, svg);
    return !folder ||
           (save_picture(folder, plot, MC_SVG, error) && save_picture(folder, plot, MC_PDF, error));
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
    mc_display display = {.last_replication = MC_MAX_REPLICATIONS};
    const GOptionEntry options[] = {
        MC_OPTION("output", 'o', &output, "The page (default: beside FILE)", "PAGE.html"),
        MC_OPTION("figures", 0, &folder, "Also write each figure here, as PDF and SVG", "DIR"),
        MC_DISPLAY_OPTIONS(display),
        {0},
    };
    char **operands = mc_command_parse(command, options, arguments, error);
    mc_output out = {.format = MC_FORMAT_HTML};
    if (!operands || !mc_display_decimals(&display, &out, error))
        return false;
    g_autofree char *page = output ? g_strdup(output) : page_beside(operands[0]);
    if (g_file_test(page, G_FILE_TEST_IS_REGULAR) && !g_str_has_suffix(page, ".html") &&
        !g_str_has_suffix(page, ".htm"))
        return mc_refuse(error, "%s exists and is not named like a page, so it is left as it is",
                         page);
    g_autoptr(mc_tables) tables = mc_store_read_tables(operands[0], &mc_worker_catalogue, error);
    if (!tables || !mc_display_choose(&display, &tables, error))
        return false;
    g_autoptr(GPtrArray) plots = mc_page_plots(tables);
    g_autoptr(GPtrArray) pictures = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);
    for (guint i = 0; i < plots->len; i++)
        if (!draw(plots->pdata[i], folder, pictures, error))
            return false;
    g_autofree char *text = NULL;
    size_t length = 0;
    out.file = open_memstream(&text, &length);
    mc_page_print(out, tables, plots, pictures);
    fclose(out.file);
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
