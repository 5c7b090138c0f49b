#include "cli/print/wide.h"

#include "cli/print/inference.h"
#include "common/base/limits.h"
#include "coordinator/aggregate/verdict.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

/* The searches that differ only in their depth. */
typedef struct {
    mc_names *problems;
    GStringChunk *text;
    GHashTable *cells; /* "problem/depth/what" to its text */
    bool has_depth[MC_MAX_DEPTH + 1];
} search_grid;

static void place_search(G_GNUC_UNUSED mc_work_item item, const void *data, void *context)
{
    search_grid *grid = context;
    const mc_architecture_row *row = data;
    if (strcmp(row->goal, "all") == 0)
        return;
    int depth = row->free_depth ? MC_FREE_DEPTH : CLAMP(row->depth, 1, MC_MAX_DEPTH);
    g_autofree char *limit =
        row->free_depth ? g_strdup_printf(", up to %d layers", row->max_depth) : g_strdup("");
    g_autofree char *problem =
        g_strdup_printf("%d inputs, %d units, %s %s, %s%s", row->inputs, row->size, row->goal,
                        row->bound, row->solver, limit);
    mc_names_add(grid->problems, g_string_chunk_insert_const(grid->text, problem));
    grid->has_depth[depth] = true;
    g_hash_table_insert(grid->cells, g_strdup_printf("%s/%d/widths", problem, depth),
                        g_string_chunk_insert(grid->text, row->widths));
    g_hash_table_insert(grid->cells, g_strdup_printf("%s/%d/regions", problem, depth),
                        g_string_chunk_insert(grid->text, row->regions));
}

static void put_depths(mc_table_writer *writer, const search_grid *grid, const char *problem,
                       const char *what, bool shorten_count)
{
    mc_writer_put(writer, what);
    for (int depth = 0; depth <= MC_MAX_DEPTH; depth++) {
        if (!grid->has_depth[depth])
            continue;
        g_autofree char *key = g_strdup_printf("%s/%d/%s", problem, depth, what);
        const char *value = g_hash_table_lookup(grid->cells, key);
        if (value && shorten_count)
            mc_writer_put(writer, mc_regions_text(value).text);
        else
            mc_writer_put(writer, value ? value : "");
    }
}

static void print_searches(const mc_tables *tables, mc_output out)
{
    g_autoptr(mc_names) problems = mc_names_new();
    g_autoptr(GStringChunk) text = g_string_chunk_new(4096);
    g_autoptr(GHashTable) cells = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    search_grid grid = {problems, text, cells};
    mc_tables_visit_rows(tables, MC_ARCHITECTURES, place_search, &grid);
    mc_print_heading(out, "Architectures and their regions, by depth");
    mc_table_writer *writer = mc_writer_new(out);
    mc_writer_text_column(writer, "problem");
    mc_writer_text_column(writer, "of");
    for (int depth = 0; depth <= MC_MAX_DEPTH; depth++) {
        g_autofree char *title = depth ? g_strdup_printf("depth %d", depth) : g_strdup("any depth");
        if (grid.has_depth[depth])
            mc_writer_number_column(writer, title);
    }
    bool csv = out.format == MC_FORMAT_CSV;
    for (const char *const *problem = mc_names_list(problems); *problem; problem++) {
        mc_writer_put(writer, *problem);
        put_depths(writer, &grid, *problem, "widths", false);
        mc_writer_put(writer, csv ? *problem : "");
        put_depths(writer, &grid, *problem, "regions", !csv);
    }
    mc_writer_finish(writer);
}

static const char *const name_alone[] = {"", NULL};

/* A column for each name with each of the endings, which end in NULL. */
static void add_columns(mc_table_writer *writer, const mc_names *names, const char *const *endings)
{
    for (const char *const *name = mc_names_list(names); *name; name++)
        for (const char *const *ending = endings; *ending; ending++) {
            g_autofree char *title = g_strconcat(*name, *ending, NULL);
            mc_writer_number_column(writer, title);
        }
}

static void put_blanks(mc_table_writer *writer, int count)
{
    while (count-- > 0)
        mc_writer_put(writer, "");
}

static void put_aggregates(mc_table_writer *writer, const mc_tables *tables, int s, bool csv)
{
    const mc_study *study = tables->results->study;
    const mc_rows *rows = tables->aggregates[s];
    for (const char *const *name = mc_names_list(study->predictors); *name; name++) {
        const mc_method *method = study->scenario[s].method[mc_names_find(study->methods, *name)];
        if (!method) {
            put_blanks(writer, 2 + csv);
            continue;
        }
        mc_location loss = mc_tables_measure(tables, s, method->name, mc_headline_measure(method));
        if (csv) {
            mc_writer_number(writer, loss.mean, 0);
            mc_writer_number(writer, loss.mcse, 0);
        } else {
            mc_writer_estimate(writer, loss.mean, loss.mcse);
        }
        mc_writer_number(writer, loss.median, 4);
    }
    for (const char *const *name = mc_names_list(study->comparisons); *name; name++) {
        const mc_comparison_row *row = mc_rows_of(rows, MC_COMPARISONS, *name, NULL);
        if (row)
            mc_writer_number(writer, row->ratio, 3);
        put_blanks(writer, !row);
        g_autofree char *verdict = row && !csv ? mc_verdict_text(row, study, s, false) : NULL;
        mc_writer_put(writer, verdict ? verdict : row ? mc_verdict_names[row->verdict] : "");
    }
}

static void put_replication(mc_table_writer *writer, const mc_study *study, int s,
                            const mc_rows *rows, bool csv)
{
    for (const char *const *name = mc_names_list(study->predictors); *name; name++) {
        const mc_method *method = study->scenario[s].method[mc_names_find(study->methods, *name)];
        const mc_fit_row *fit = method ? mc_rows_of(rows, MC_FITS, method->name, NULL) : NULL;
        double loss = fit ? mc_rows_measure(rows, method->name, mc_headline_measure(method)) : NAN;
        if (fit && (csv || !isnan(loss)))
            mc_writer_number(writer, loss, 5);
        else
            mc_writer_put(writer, fit ? mc_status_names[fit->status] : "");
    }
    for (const char *const *name = mc_names_list(study->comparisons); *name; name++) {
        const mc_test_row *test = mc_rows_of(rows, MC_TESTS, *name, NULL);
        if (!test || isnan(test->p_value)) {
            put_blanks(writer, 2);
        } else if (csv) {
            mc_writer_number(writer, test->statistic, 0);
            mc_writer_number(writer, test->p_value, 0);
        } else {
            int stars = (test->p_value < 0.1) + (test->p_value < 0.05) + (test->p_value < 0.01);
            mc_writer_printf(writer, "%.2f%.*s", test->statistic, stars, "***");
            mc_writer_printf(writer, "%s%.4f", test->p_value < 1e-4 ? "<" : "",
                             fmax(test->p_value, 1e-4));
        }
    }
}

static void print_errors(const mc_tables *tables, int replication, mc_output out)
{
    const mc_study *study = tables->results->study;
    bool csv = out.format == MC_FORMAT_CSV;
    const char *loss = mc_headline_title(study);
    g_autofree char *title = replication
                                 ? g_strdup_printf("Test %s in replication %d", loss, replication)
                                 : g_strdup_printf("Test %s", loss);
    mc_print_heading(out, title);
    mc_table_writer *writer = mc_writer_new(out);
    mc_writer_scenario_columns(writer, study);
    static const char *const across[2][4] = {{" mean (s.e.)", " median"},
                                             {" mean", " mcse", " median"}};
    static const char *const test[] = {": T", ": p", NULL};
    static const char *const verdict[] = {": ratio", ": verdict", NULL};
    add_columns(writer, study->predictors, replication ? name_alone : across[csv]);
    add_columns(writer, study->comparisons, replication ? test : verdict);
    g_autoptr(mc_rows) rows = mc_rows_new();
    for (int s = 0; s < study->scenarios; s++) {
        mc_writer_scenario(writer, &study->scenario[s]);
        if (replication) {
            mc_results_read(tables->results, (mc_work_item){s, replication}, rows);
            put_replication(writer, study, s, rows, csv);
        } else {
            put_aggregates(writer, tables, s, csv);
        }
    }
    mc_writer_finish(writer);
    g_autofree char *legend = g_strdup_printf(
        "%s Over all replications, %" G_GINT64_FORMAT " fit%s collapsed, diverged or failed.",
        replication ? "The stars mark one-sided tests that favour the first method at 10%, 5% and "
                      "1%. They compare two fitted models in one draw, not two methods."
                    : "The ratio is the first method's loss over the second's: its median, or for "
                      "splits of a file its geometric mean.",
        tables->unsound_fits, mc_plural(tables->unsound_fits));
    mc_print_paragraph(out, legend);
}

/* The commonest, with its share unless it is the only one. Ties go to the first to get there. */
static void put_widths(mc_table_writer *writer, const mc_results *results, int s,
                       const char *method, int replication)
{
    g_autoptr(GHashTable) counts = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(mc_rows) rows = mc_rows_new();
    g_autoptr(GString) commonest = g_string_new(NULL);
    int most = 0, fits = 0, last = replication ? replication : mc_results_last_replication(results);
    for (int r = MAX(replication, 1); r <= last; r++) {
        mc_results_read(results, (mc_work_item){s, r}, rows);
        const mc_fit_row *fit = mc_rows_of(rows, MC_FITS, method, NULL);
        if (!fit)
            continue;
        int count = GPOINTER_TO_INT(g_hash_table_lookup(counts, fit->widths)) + 1;
        g_hash_table_insert(counts, g_strdup(fit->widths), GINT_TO_POINTER(count));
        if (count > most)
            g_string_assign(commonest, fit->widths);
        most = MAX(most, count);
        fits++;
    }
    if (most < fits)
        g_string_append_printf(commonest, " (%d of %d)", most, fits);
    mc_writer_put(writer, commonest->str);
}

static void note_network(G_GNUC_UNUSED mc_work_item item, const void *row, void *networks)
{
    const mc_fit_row *fit = row;
    if (*fit->widths)
        mc_names_add(networks, fit->method);
}

/* Returns whether any method has widths. */
static bool print_widths(const mc_tables *tables, int replication, mc_output out)
{
    const mc_study *study = tables->results->study;
    g_autoptr(mc_names) networks = mc_names_new();
    mc_tables_visit_rows(tables, MC_FITS, note_network, networks);
    if (mc_names_count(networks) == 0)
        return false;
    fputc('\n', out.file);
    mc_print_heading(out, replication ? "The widths" : "The widths chosen most often");
    mc_table_writer *writer = mc_writer_new(out);
    mc_writer_scenario_columns(writer, study);
    add_columns(writer, networks, name_alone);
    for (int s = 0; s < study->scenarios; s++) {
        mc_writer_scenario(writer, &study->scenario[s]);
        for (const char *const *name = mc_names_list(networks); *name; name++)
            put_widths(writer, tables->results, s, *name, replication);
    }
    mc_writer_finish(writer);
    return true;
}

int mc_print_wide(const mc_tables *tables, int replication, mc_output out)
{
    const mc_study *study = tables->results->study;
    if (study->searches)
        print_searches(tables, out);
    int printed = study->searches > 0;
    if (mc_study_has_procedures(study)) {
        fputs(printed++ ? "\n" : "", out.file);
        mc_print_inference_wide(tables, replication, out);
    }
    if (mc_names_count(study->predictors) > 0) {
        fputs(printed ? "\n" : "", out.file);
        print_errors(tables, replication, out);
        printed += 1 + print_widths(tables, replication, out);
    }
    return printed;
}
