#include "coordinator/output/architectures.h"

#include "common/base/text.h"
#include "coordinator/output/cells.h"
#include "worker/task/task.h"

#include <stdio.h>

static void print_rows(const mc_rows *rows, mc_format format)
{
    g_autoptr(mc_heading) heading = mc_heading_new(NULL, MC_ARCHITECTURES);
    g_autofree mc_value *values = g_new(mc_value, heading->columns);
    mc_sheet *sheet = mc_sheet_for_heading(heading, format);
    for (int i = 0; i < mc_rows_count(rows, MC_ARCHITECTURES); i++) {
        mc_heading_fill_values(heading, (mc_cell){0}, mc_rows_at(rows, MC_ARCHITECTURES, i),
                               values);
        mc_sheet_values(sheet, heading, values);
    }
    mc_sheet_finish(sheet);
}

static void print_row(const mc_search *search, const mc_widths *widths)
{
    g_autoptr(mc_rows) rows = mc_rows_new();
    mc_search_add_row(rows, MC_ARCHITECTURES, search, widths, 1);
    print_rows(rows, MC_FORMAT_CSV);
}

/* "" where the bound does not apply. */
static char *regions_of(const mc_bound *bound, const mc_widths *widths, int inputs)
{
    if (!mc_bound_applies(bound, widths, inputs))
        return g_strdup("");
    g_auto(mc_integer) regions = mc_integer_zero();
    mc_bound_value(regions.z, bound, widths, inputs);
    return mc_integer_to_text(regions.z);
}

/* As mc_widths_to_text, but a long run of one width is written like 30x64. */
static char *abridged(const mc_widths *widths)
{
    enum { MOST_LAYERS_IN_FULL = 12 };
    if (widths->depth <= MOST_LAYERS_IN_FULL)
        return mc_widths_to_text(widths);
    GString *text = g_string_new(NULL);
    for (int l = 0, run = 0; l < widths->depth; l += run) {
        for (run = 1; l + run < widths->depth && widths->width[l + run] == widths->width[l];)
            run++;
        g_string_append_printf(text, "%s%d", l ? "-" : "", widths->width[l]);
        if (run > 1)
            g_string_append_printf(text, "(x%d)", run);
    }
    return g_string_free(text, FALSE);
}

/* Lemmas 1 and 2 of the paper: layers narrower than twice the inputs fold nothing. */
static void print_lemma(const mc_widths *widths, int inputs, mc_format format)
{
    bool all_narrow = widths->depth > 1;
    for (int l = 0; l < widths->depth - 1; l++)
        all_narrow = all_narrow && widths->width[l] >= inputs && widths->width[l] < 2 * inputs;
    if (!all_narrow || widths->width[widths->depth - 1] < inputs)
        return;
    g_autofree char *name = abridged(widths);
    g_autofree char *text = g_strdup_printf(
        "Lemma %d applies to %s: %s fewer than twice as many units as there are inputs, so its "
        "montufar bound is below the shallow network's count.",
        widths->depth == 2 ? 1 : 2, name,
        widths->depth == 2 ? "its first layer has" : "all layers before its last have");
    mc_print_paragraph(format, text);
}

bool mc_print_rating(const mc_search *search, const mc_widths *widths, mc_format format,
                     GError **error)
{
    const mc_bound *asked = mc_bound_find(search->bound);
    if (format == MC_FORMAT_CSV) {
        if (!mc_bound_applies(asked, widths, search->inputs))
            return mc_refuse(error,
                             "the %s bound needs every layer at least %d wide; an upper bound, "
                             "such as --bound serra_upper, rates any widths",
                             asked->name, asked->units_an_input * search->inputs);
        mc_search rated = *search;
        rated.solver = rated.goal = "given";
        print_row(&rated, widths);
        return true;
    }
    g_autofree char *name = mc_widths_to_text(widths);
    g_autofree char *title = g_strdup_printf(
        "%s on %d input%s: %d units, %" G_GINT64_FORMAT " parameters", name, search->inputs,
        mc_plural(search->inputs), search->size, mc_widths_parameters(widths, search->inputs));
    mc_print_heading(format, title);
    mc_sheet *sheet = mc_sheet_new(format);
    mc_sheet_text_column(sheet, "bound");
    mc_sheet_text_column(sheet, "kind");
    mc_sheet_number_column(sheet, "regions");
    for (const mc_bound *const *bound = mc_bounds; *bound; bound++) {
        g_autofree char *regions = regions_of(*bound, widths, search->inputs);
        mc_sheet_put(sheet, (*bound)->name);
        mc_sheet_put(sheet, (*bound)->upper ? "upper" : "lower");
        if (*regions)
            mc_sheet_put(sheet, regions);
        else
            mc_sheet_printf(sheet, "needs layers of %d", (*bound)->units_an_input * search->inputs);
    }
    g_autofree char *shallow =
        regions_of(mc_bound_find("raghu_upper"), &(mc_widths){1, {search->size}}, search->inputs);
    mc_sheet_printf(sheet, "one layer of %d", search->size);
    mc_sheet_put(sheet, "exact");
    mc_sheet_put(sheet, shallow);
    mc_sheet_finish(sheet);
    print_lemma(widths, search->inputs, format);
    return true;
}

/* The best so far, overall and at each depth. */
typedef struct {
    mc_best overall;
    mc_best *at_depth;
} podium;

static void offer_to_podium(const mc_widths *widths, void *context)
{
    podium *best = context;
    mc_best_offer(widths, &best->overall);
    mc_best_offer(widths, &best->at_depth[widths->depth]);
}

static void put_architecture(mc_sheet *sheet, const mc_problem *problem, const mc_widths *widths,
                             const char *remark)
{
    g_autofree char *name = abridged(widths);
    g_autofree char *regions = regions_of(problem->bound, widths, problem->inputs);
    const mc_bound *ceiling = mc_bound_find("serra_upper");
    g_autofree char *at_most = regions_of(ceiling, widths, problem->inputs);
    mc_sheet_printf(sheet, "%d", widths->depth);
    mc_sheet_put(sheet, name);
    mc_sheet_put(sheet, mc_regions_text(regions).text);
    mc_sheet_put(sheet, mc_regions_text(at_most).text);
    mc_sheet_printf(sheet, "%" G_GINT64_FORMAT, mc_widths_parameters(widths, problem->inputs));
    mc_sheet_put(sheet, remark);
}

static void print_podium(const mc_search *search, const mc_problem *problem, const podium *best,
                         mc_format format)
{
    const mc_widths *optimum = &best->overall.widths;
    g_autofree char *name = mc_widths_to_text(optimum);
    g_autofree char *regions = mc_integer_to_text(best->overall.regions.z);
    g_autofree char *title =
        g_strdup_printf("%s has the %s %s bound%s for %d input%s and %d units: %s regions", name,
                        problem->goal == MC_GOAL_MIN ? "lowest" : "highest", search->bound,
                        problem->solver->approximate ? " that the solver found" : "",
                        search->inputs, mc_plural(search->inputs), search->size, regions);
    mc_print_heading(format, title);
    mc_sheet *sheet = mc_sheet_new(format);
    mc_sheet_number_column(sheet, "depth");
    mc_sheet_text_column(sheet, "widths");
    mc_sheet_number_column(sheet, "regions");
    mc_sheet_number_column(sheet, "at most (serra_upper)");
    mc_sheet_number_column(sheet, "parameters");
    mc_sheet_text_column(sheet, "");
    if (problem->least_depth > 1)
        put_architecture(sheet, problem, &(mc_widths){1, {search->size}}, "shallow");
    for (int depth = problem->least_depth; depth <= problem->most_depth; depth++)
        put_architecture(sheet, problem, &best->at_depth[depth].widths,
                         depth == optimum->depth
                             ? (depth == 1 ? "shallow, and the optimum" : "the optimum")
                         : depth == 1 ? "shallow"
                                      : "");
    mc_sheet_finish(sheet);
    if (search->depth == MC_FREE_DEPTH && optimum->depth == search->max_depth &&
        (search->max_depth + 1) * problem->least_width <= search->size)
        mc_print_paragraph(
            format,
            "The optimum is as deep as --max-depth allows; a deeper network may go further.");
    for (int depth = problem->least_depth; depth <= problem->most_depth; depth++)
        if (depth == optimum->depth || (depth == 2 && optimum->depth == 1))
            print_lemma(&best->at_depth[depth].widths, search->inputs, format);
}

bool mc_print_search(const mc_search *search, mc_format format, GError **error)
{
    mc_problem problem = mc_problem_from(search);
    if (!mc_problem_require_feasible(&problem, error) || !mc_problem_check(&problem, error))
        return false;
    if (problem.goal == MC_GOAL_ALL) {
        g_autoptr(mc_rows) rows = mc_rows_new();
        mc_search_list_all(rows, search);
        print_rows(rows, format);
        return true;
    }
    g_autofree mc_best *at_depth = g_new(mc_best, problem.most_depth + 1);
    for (int depth = 0; depth <= problem.most_depth; depth++)
        at_depth[depth] = mc_best_start(&problem);
    podium best = {mc_best_start(&problem), at_depth};
    mc_problem_solve(&problem, offer_to_podium, &best);
    if (format == MC_FORMAT_CSV)
        print_row(search, &best.overall.widths);
    else
        print_podium(search, &problem, &best, format);
    for (int depth = 0; depth <= problem.most_depth; depth++)
        mc_best_clear(&at_depth[depth]);
    mc_best_clear(&best.overall);
    return true;
}
