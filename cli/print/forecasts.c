#include "cli/print/tables.h"

typedef struct {
    const mc_view *view;
    mc_table_writer *writer;
    GArray *horizons; /* of int, rising */
    int vary;         /* the name that sets the horizons, or -1 */
    bool any_window, any_set, any_single, any_repeated;
} race_table;

/* What one scenario's ratios are relative to. */
typedef struct {
    int method;
    mc_loss loss;
} baseline;

static bool is_race(const mc_view *view, const mc_shown_scenario *scenario)
{
    int predictors = 0;
    for (int m = 0; m < mc_names_count(view->methods); m++)
        predictors += mc_method_predicts(scenario->method[m]);
    return predictors >= 2 &&
           (scenario->in_study->source->forecasting.window || scenario->in_study->confidence_set);
}

bool mc_view_has_races(const mc_view *view)
{
    for (int s = 0; s < view->scenarios; s++)
        if (is_race(view, &view->scenario[s]))
            return true;
    return false;
}

static int horizon_of(const mc_shown_scenario *scenario)
{
    return scenario->in_study->source->forecasting.horizon;
}

/* Its values can stand side by side only if each gives every race another horizon. */
static bool sets_horizons(const mc_view *view, int v)
{
    bool has_neighbours = false;
    for (int s = 0; s < view->scenarios; s++) {
        const mc_shown_scenario *own = &view->scenario[s];
        for (int i = 0; is_race(view, own) && i < own->choice[v]; i++) {
            int other = mc_view_along(view, s, v, i);
            if (other >= 0 && horizon_of(own) == horizon_of(&view->scenario[other]))
                return false;
            has_neighbours |= other >= 0;
        }
    }
    return has_neighbours;
}

static void survey(race_table *p)
{
    const mc_view *view = p->view;
    for (int v = 0; v < view->study->varies; v++)
        p->vary = sets_horizons(view, v) ? v : p->vary;
    for (const mc_shown_scenario *s = view->scenario; s < view->scenario + view->scenarios; s++) {
        if (!is_race(view, s))
            continue;
        p->any_window |= s->in_study->source->forecasting.window != MC_NO_WINDOW;
        p->any_set |= s->in_study->confidence_set != NULL;
        *(s->in_study->shape.sampling == MC_FIXED_SPLIT ? &p->any_single : &p->any_repeated) = true;
        guint at = 0;
        while (at < p->horizons->len && g_array_index(p->horizons, int, at) < horizon_of(s))
            at++;
        if (at == p->horizons->len || g_array_index(p->horizons, int, at) != horizon_of(s))
            g_array_insert_vals(p->horizons, at, &(int){horizon_of(s)}, 1);
    }
}

/* It is the shown method that is in the most of the study's comparisons, and of those the one that
 * is most often the baseline. Without `compare` it is the first method, even of two. */
static baseline most_compared(const mc_view *view, const mc_scenario *scenario)
{
    const mc_study *study = view->study;
    baseline best = {0};
    bool is_default =
        mc_comparisons_are_default(mc_node_get(study->root, "compare"), study->predictors);
    for (int m = 0, highest = -1; m < mc_names_count(study->methods); m++) {
        if (!mc_method_predicts(scenario->method[m]) || view->method_position[m] < 0)
            continue;
        baseline own = {view->method_position[m],
                        mc_objective_loss(scenario->method[m]->scored_by)};
        int score = 0, comparisons = mc_names_count(study->comparisons);
        for (int c = comparisons - 1; c >= 0; c--) {
            const mc_comparison *pair = scenario->comparison[c];
            if (!pair || (pair->method != m && pair->baseline != m))
                continue;
            score += comparisons + 1 + (!is_default && pair->baseline == m);
            own.loss = pair->loss;
        }
        best = score > highest ? own : best;
        highest = MAX(highest, score);
    }
    return best;
}

/* A one-sided Diebold-Mariano test can be read in either direction, and Clark and West's cannot. */
static double p_value_against(const race_table *p, int s, int m, baseline base)
{
    const mc_shown_scenario *scenario = &p->view->scenario[s];
    double reversed = NAN;
    for (int c = 0; c < mc_names_count(p->view->comparisons); c++) {
        const mc_comparison *pair = scenario->comparison[c];
        const mc_comparison_row *row =
            pair ? mc_view_row(p->view, s, MC_COMPARISONS, mc_names_list(p->view->comparisons)[c])
                 : NULL;
        if (!row || row->loss != base.loss)
            continue;
        int ours = p->view->method_position[pair->method],
            theirs = p->view->method_position[pair->baseline];
        if (ours == m && theirs == base.method)
            return row->p_value_median;
        if (theirs == m && ours == base.method && row->test == MC_DIEBOLD_MARIANO)
            reversed =
                row->alternative == MC_TWO_SIDED ? row->p_value_median : 1 - row->p_value_median;
    }
    return reversed;
}

static void put_ratio(const race_table *p, int s, int m, baseline base)
{
    const mc_shown_scenario *scenario = &p->view->scenario[s];
    const mc_method *ours = scenario->method[m], *theirs = scenario->method[base.method];
    const char *measure = mc_loss_measures[base.loss];
    double ratio = NAN;
    if (ours && theirs && mc_objectives_agree(ours->scored_by, theirs->scored_by))
        ratio = mc_view_measure(p->view, s, mc_view_method(p->view, m), measure).mean /
                mc_view_measure(p->view, s, mc_view_method(p->view, base.method), measure).mean;
    bool has_test = scenario->in_study->shape.sampling == MC_FIXED_SPLIT;
    mc_put_starred(p->writer, "ratio", ratio, 3, has_test ? p_value_against(p, s, m, base) : NAN);
}

static void put_set(const race_table *p, int s, int m)
{
    const mc_confidence_summary_row *row =
        mc_view_row(p->view, s, MC_CONFIDENCE_SUMMARY, mc_view_method(p->view, m));
    if (!row || row->replications == 0)
        mc_put_number(p->writer, "in set", NAN, 0);
    else if (row->replications == 1)
        mc_put_figure(p->writer, "in set", "%s (%.3f)", row->included.rate ? "yes" : "no",
                      row->p_value_median);
    else
        mc_put_figure(p->writer, "in set", "%.0f%%", 100 * row->included.rate);
}

/* Returns the race with this horizon among those that share a line with scenario `first`, or -1. */
static int race_at(const race_table *p, int first, int horizon)
{
    for (int i = 0; i < (p->vary < 0 ? 1 : mc_view_values(p->view, p->vary)); i++) {
        int s = p->vary < 0 ? first : mc_view_along(p->view, first, p->vary, i);
        if (s >= 0 && is_race(p->view, &p->view->scenario[s]) &&
            horizon_of(&p->view->scenario[s]) == horizon)
            return s;
    }
    return -1;
}

static void put_line(const race_table *p, int first, int m)
{
    const mc_view *view = p->view;
    g_autofree int *race = g_new(int, p->horizons->len);
    const mc_shown_scenario *leading = NULL;
    bool runs = false;
    for (guint h = 0; h < p->horizons->len; h++) {
        race[h] = race_at(p, first, g_array_index(p->horizons, int, h));
        leading = leading || race[h] < 0 ? leading : &view->scenario[race[h]];
        runs = runs || (race[h] >= 0 && mc_method_predicts(view->scenario[race[h]].method[m]));
    }
    if (!leading || !runs)
        return;
    baseline base = most_compared(view, leading->in_study);
    mc_writer_scenarios_along(p->writer, leading, p->vary);
    mc_put_text(p->writer, "method", mc_view_method(view, m));
    mc_put_text(p->writer, "baseline", mc_view_method(view, base.method));
    mc_put_text(p->writer, "loss", mc_loss_names[base.loss]);
    for (guint h = 0; h < p->horizons->len; h++) {
        int horizon = g_array_index(p->horizons, int, h);
        g_autofree char *heading = g_strdup_printf("horizon %d", horizon);
        mc_writer_group(p->writer, horizon > 0 || p->horizons->len > 1 ? heading : NULL, " ");
        int s = race[h] < 0 ? first : race[h];
        if (race[h] < 0 || !mc_method_predicts(view->scenario[s].method[m]))
            mc_writer_skip_group(p->writer);
        put_ratio(p, s, m, base);
        if (p->any_set)
            put_set(p, s, m);
    }
}

void mc_print_forecasts(const mc_view *view, mc_output *out)
{
    g_autoptr(GArray) horizons = g_array_new(FALSE, FALSE, sizeof(int));
    race_table p = {view, .horizons = horizons, .vary = -1};
    survey(&p);
    p.writer = mc_writer_new(out, p.any_window ? "Forecast loss relative to the baseline"
                                               : "Loss relative to the baseline");
    for (int s = 0; s < p.view->scenarios; s++)
        for (int m = 0; m < mc_names_count(p.view->methods); m++)
            if (p.vary < 0 || mc_view_is_first_along(view, s, p.vary))
                put_line(&p, s, m);
    g_autofree char *legend = g_strconcat(
        "The ratio is the method's mean loss over the baseline's: below 1, the method is better.",
        p.any_single ? " Stars mark a test against the baseline that rejects at 10% (*), 5% (**) "
                       "or 1% (***). Unless `compare` says otherwise, it is the one-sided "
                       "Diebold-Mariano test that the method is better."
                     : "",
        p.any_single && p.any_repeated ? " Only one fixed series has stars." : "",
        p.any_set
            ? " \"In set\" is whether the method is in the model confidence set, of those that "
              "cannot be told from the best, with its p-value; over several replications, how "
              "often it is."
            : "",
        NULL);
    mc_writer_finish(p.writer, legend);
}
