#include "cli/report/page.h"

#include "cli/print/forecasts.h"
#include "cli/print/overview.h"
#include "cli/report/figures.h"
#include "cli/report/findings.h"

#include <stdio.h>

static const char style[] =
    "body{font:16px/1.5 system-ui,sans-serif;color:#222;background:#fff}"
    "body{max-width:900px;margin:2em auto;padding:0 1em}"
    "h1,h3,li{overflow-wrap:anywhere}"
    "h2{margin-top:2em;border-bottom:1px solid #ddd}"
    "h3{margin:1.8em 0 .3em}"
    "li{margin:.4em 0}"
    "figure{margin:0;break-inside:avoid}"
    "img{width:100%}"
    "figcaption,p{color:#555;font-size:14px}"
    ".table{overflow:auto;max-height:40em}"
    "table{border-collapse:collapse;font-size:13px;font-variant-numeric:tabular-nums}"
    "th,td{padding:2px 9px;text-align:left;white-space:nowrap}"
    ".n{text-align:right}"
    ".g{text-align:center;position:static;box-shadow:none}"
    "tr:nth-child(even){background:#f3f3f3}"
    "th{position:sticky;top:0;background:#fff;box-shadow:0 1px #555}"
    "pre{font-size:13px;overflow:auto}";

GPtrArray *mc_page_plots(const mc_tables *tables)
{
    static mc_figure *const figures[] = {mc_figure_forecasts,   mc_figure_cumulative_losses,
                                         mc_figure_estimates,   mc_figure_performance,
                                         mc_figure_power,       mc_figure_distributions,
                                         mc_figure_zips,        mc_figure_rates,
                                         mc_figure_ratios,      mc_figure_losses,
                                         mc_figure_rejections,  mc_figure_calibration,
                                         mc_figure_roc,         mc_figure_coverage,
                                         mc_figure_cost,        mc_figure_candidates,
                                         mc_figure_predictions, mc_figure_depths,
                                         mc_figure_widths,      mc_figure_network};
    GPtrArray *plots = g_ptr_array_new_with_free_func((GDestroyNotify)mc_plot_free);
    for (size_t i = 0; i < G_N_ELEMENTS(figures); i++)
        figures[i](tables, plots);
    for (guint i = plots->len; i-- > 0;)
        if (!mc_plot_has_data(plots->pdata[i]))
            g_ptr_array_remove_index(plots, i);
    return plots;
}

/* Every argument is escaped. */
static G_GNUC_PRINTF(2, 3) void print_markup(FILE *file, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *markup = g_markup_vprintf_escaped(format, arguments);
    va_end(arguments);
    fprintf(file, "%s\n", markup);
}

static void print_tables(mc_output out, const mc_tables *tables)
{
    fputs("<h2>Tables</h2>\n", out.file);
    mc_print_overview(tables, out);
}

void mc_page_print(mc_output out, const mc_tables *tables, const GPtrArray *plots,
                   const GPtrArray *pictures)
{
    const mc_study *study = tables->results->study;
    FILE *file = out.file;
    fprintf(file,
            "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
            "<meta name=\"viewport\" content=\"width=device-width\">\n<style>%s</style>\n",
            style);
    print_markup(file, "<title>%s</title>\n<h1>%s</h1>\n<h2>Findings</h2>\n<ul>", study->name,
                 study->name);
    g_autoptr(GPtrArray) findings = mc_findings(tables);
    for (guint i = 0; i < findings->len; i++)
        print_markup(file, "<li>%s</li>", (const char *)findings->pdata[i]);
    fputs("</ul>\n", file);
    /* A table is the main result of estimators and of forecasts, and so comes before the figures.
     */
    bool leads_with_tables = mc_study_has_procedures(study) || mc_study_has_races(study);
    if (leads_with_tables)
        print_tables(out, tables);
    fputs(plots->len ? "<h2>Figures</h2>\n" : "", file);
    for (guint i = 0; i < plots->len; i++) {
        const mc_plot *plot = plots->pdata[i];
        g_autofree char *picture = g_base64_encode(g_bytes_get_data(pictures->pdata[i], NULL),
                                                   g_bytes_get_size(pictures->pdata[i]));
        print_markup(
            file,
            "<figure id=\"%s\"><h3>%s</h3><img alt=\"%s\" src=\"data:image/svg+xml;base64,%s\">"
            "<figcaption>%s</figcaption></figure>",
            plot->name, plot->title, plot->title, picture, plot->caption);
    }
    if (!leads_with_tables)
        print_tables(out, tables);
    fputs("<h2>Provenance</h2>\n", file);
    mc_print_table(tables, MC_RUNS, (mc_output){file, MC_FORMAT_HTML});
    g_autofree char *text = mc_study_text(study);
    print_markup(
        file,
        "<details><summary>The study, with every default</summary><pre>%s</pre></details>\n</html>",
        text);
}
