#include "coordinator/results/merge.h"

#include "common/yaml/yaml.h"
#include "coordinator/results/changes.h"

/* Moves the rows of one scenario at a time. A change is checked only where it has stored rows. */
typedef struct {
    mc_results *whole, *part;
    mc_merge_options how;
    mc_rows *rows;
    GByteArray *kept;
    /* If both studies have the default comparisons, those follow whichever method is first. */
    bool by_default;
    gint64 dropped_tests;
    const mc_scenario *stored, *now;
    /* By the stored study's methods: */
    mc_method_match *match;
    bool *is_unchanged; /* for a procedure that has been checked */
    bool *superseded;   /* in the item at hand */
} merger;

static bool refuse_unknown_rows(const char *name, GError **error)
{
    return mc_refuse(error, "it has rows of \"%s\", which its own study does not run there", name);
}

/* Returns the method's position in the stored study, or -1 with an error. A row that will be tried
 * again does not forbid a change, because the change may be what fixes it. */
static int match_method(merger *c, const char *name, bool retried, GError **error)
{
    int was = mc_names_find(c->part->study->methods, name),
        is = mc_names_find(c->whole->study->methods, name);
    if (was < 0 || !c->stored->method[was]) {
        refuse_unknown_rows(name, error);
        return -1;
    }
    if (!retried && !c->match[was].stored &&
        !(mc_changes_match_method(c->stored->method[was], is < 0 ? NULL : c->now->method[is],
                                  &c->match[was], error) &&
          mc_changes_check_commands(c->part->study, name,
                                    c->stored->method[was]->spec.possible_files, c->whole->study,
                                    error)))
        return -1;
    return was;
}

/* The same for a procedure. */
static int match_procedure(merger *c, const char *name, bool retried, GError **error)
{
    int was = mc_names_find(c->part->study->methods, name),
        is = mc_names_find(c->whole->study->methods, name);
    const mc_procedure *stored = was < 0 ? NULL : c->stored->procedure[was];
    if (!stored) {
        refuse_unknown_rows(name, error);
        return -1;
    }
    if (retried || c->is_unchanged[was])
        return was;
    c->is_unchanged[was] =
        mc_changes_check_procedure(stored, is < 0 ? NULL : c->now->procedure[is], c->now->source,
                                   error) &&
        mc_changes_check_commands(c->part->study, name, stored->spec.possible_files,
                                  c->whole->study, error);
    return c->is_unchanged[was] ? was : -1;
}

static bool to_retry(const merger *c, mc_status status)
{
    return c->how.retry_failed && status == MC_FIT_FAILED;
}

static int variant_of(const mc_learner_spec *spec, int candidate)
{
    int low = 0;
    for (int high = spec->variants - 1; low < high;) {
        int middle = (low + high + 1) / 2;
        if (spec->variant[middle].first <= candidate)
            low = middle;
        else
            high = middle - 1;
    }
    return low;
}

/* Returns the values in a stored `settings` that the learner chose itself. */
static mc_pairs *chosen_values(const mc_variant *variant, const char *settings)
{
    g_autoptr(mc_document) document = mc_document_new("");
    const mc_node *all = mc_json_read(document, settings, NULL);
    mc_pairs *chosen = mc_pairs_new();
    for (int i = variant->tuned->count; all && all->kind == MC_MAP && i < all->count; i++)
        mc_pairs_add(chosen, all->key[i]->text, "%s", mc_node_json(all->item[i]));
    return chosen;
}

/* Keeps a trial under the number and the settings that its candidate has now. */
static void keep_renumbered(merger *c, const mc_method_match *match, mc_trial_row trial)
{
    int v = variant_of(&match->stored->spec, trial.candidate);
    const mc_variant *was = &match->stored->spec.variant[v],
                     *is = &match->now->spec.variant[match->variant[v]];
    g_autoptr(mc_pairs) chosen = chosen_values(was, trial.settings);
    g_autofree char *settings = mc_variant_settings(is, chosen);
    trial.candidate += is->first - was->first;
    trial.settings = settings;
    mc_row_encode(c->kept, MC_TRIALS, &trial);
}

/* The entrants of a later round rest on the earlier ones. So once a round gains candidates, or has
 * a trial to try again, the rounds after it are left out. */
static bool keep_trials(merger *c, GError **error)
{
    int method = -1, last_round = 0;
    for (int i = 0; i < mc_rows_count(c->rows, MC_TRIALS); i++) {
        const mc_trial_row *trial = mc_rows_at(c->rows, MC_TRIALS, i);
        int m = match_method(c, trial->method, to_retry(c, trial->status), error);
        if (m < 0)
            return false;
        if (trial->round < 1 || trial->candidate < 1 ||
            trial->candidate > c->stored->method[m]->spec.candidates)
            return refuse_unknown_rows(trial->method, error);
        const mc_method_match *match = &c->match[m];
        if (m != method)
            last_round = G_MAXINT;
        method = m;
        if (match->candidates_changed)
            last_round = 1;
        if (to_retry(c, trial->status)) {
            c->superseded[m] = true;
            last_round = MIN(last_round, trial->round);
        } else if (trial->round <= last_round && match->candidates_changed) {
            keep_renumbered(c, match, *trial);
        } else if (trial->round <= last_round) {
            mc_row_encode(c->kept, MC_TRIALS, trial);
        }
    }
    return true;
}

static bool keep_fits(merger *c, GError **error)
{
    for (int i = 0; i < mc_rows_count(c->rows, MC_FITS); i++) {
        const mc_fit_row *fit = mc_rows_at(c->rows, MC_FITS, i);
        int m = match_method(c, fit->method, to_retry(c, fit->status), error);
        if (m < 0)
            return false;
        c->superseded[m] =
            c->superseded[m] || c->match[m].candidates_changed || to_retry(c, fit->status);
        if (!c->superseded[m])
            mc_row_encode(c->kept, MC_FITS, fit);
    }
    return true;
}

static bool keep_estimates(merger *c, GError **error)
{
    for (int i = 0; i < mc_rows_count(c->rows, MC_ESTIMATES); i++) {
        const mc_estimate_row *row = mc_rows_at(c->rows, MC_ESTIMATES, i);
        int m = match_procedure(c, row->method, to_retry(c, row->status), error);
        if (m < 0)
            return false;
        if (!mc_node_get(c->stored->procedure[m]->spec.estimate, row->estimand))
            return refuse_unknown_rows(row->estimand, error);
        c->superseded[m] = c->superseded[m] || to_retry(c, row->status);
        if (!to_retry(c, row->status))
            mc_row_encode(c->kept, MC_ESTIMATES, row);
    }
    return true;
}

static bool check_predictions_are_kept(const merger *c, int replication, GError **error)
{
    return replication <= c->whole->study->predictions ||
           mc_rows_count(c->rows, MC_PREDICTIONS) + mc_rows_count(c->rows, MC_NUISANCES) == 0 ||
           mc_refuse(error, "predictions is now %d, and replication %d has its own stored",
                     c->whole->study->predictions, replication);
}

static bool keep_nuisances(merger *c, mc_table table, GError **error)
{
    for (int i = 0; i < mc_rows_count(c->rows, table); i++) {
        const mc_nuisance_row *row = mc_rows_at(c->rows, table, i);
        int m = mc_names_find(c->part->study->methods, row->method);
        if (m >= 0 && c->superseded[m] && table == MC_KEPT_NUISANCES)
            continue;
        if (match_procedure(c, row->method, false, error) < 0)
            return false;
        mc_row_encode(c->kept, table, row);
    }
    return true;
}

static bool keep_measures(merger *c, GError **error)
{
    for (int i = 0; i < mc_rows_count(c->rows, MC_MEASURES); i++) {
        const mc_measure_row *row = mc_rows_at(c->rows, MC_MEASURES, i);
        bool predicts = mc_names_find(c->part->study->predictors, row->method) >= 0;
        int m = (predicts ? match_method : match_procedure)(c, row->method, false, error);
        if (m < 0)
            return false;
        if (predicts && g_strv_contains(c->match[m].stored->measures, row->measure) &&
            !g_strv_contains(c->match[m].now->measures, row->measure))
            return mc_refuse(error, "methods.%s.measures no longer has %s", row->method,
                             row->measure);
        if (!predicts || !c->superseded[m])
            mc_row_encode(c->kept, MC_MEASURES, row);
    }
    return true;
}

static bool keep_predictions(merger *c, mc_table table, GError **error)
{
    for (int i = 0; i < mc_rows_count(c->rows, table); i++) {
        const mc_prediction_row *prediction = mc_rows_at(c->rows, table, i);
        int m = match_method(c, prediction->method, false, error);
        if (m < 0)
            return false;
        if (!c->superseded[m])
            mc_row_encode(c->kept, table, prediction);
    }
    return true;
}

static bool keep_tests(merger *c, GError **error)
{
    for (int i = 0; i < mc_rows_count(c->rows, MC_TESTS); i++) {
        const mc_test_row *test = mc_rows_at(c->rows, MC_TESTS, i);
        int was = mc_names_find(c->part->study->comparisons, test->comparison);
        int is = mc_names_find(c->whole->study->comparisons, test->comparison);
        const mc_comparison *stored = was < 0 ? NULL : c->stored->comparison[was];
        if (!stored)
            return refuse_unknown_rows(test->comparison, error);
        if (is < 0 && c->by_default) {
            c->dropped_tests++;
            continue;
        }
        if (!mc_changes_check_comparison(stored, is < 0 ? NULL : c->now->comparison[is], error))
            return false;
        if (!c->superseded[stored->method] && !c->superseded[stored->baseline])
            mc_row_encode(c->kept, MC_TESTS, test);
    }
    return true;
}

/* Moves `kept` from one item to the other. Returns a table in which repeats differ, or NULL. */
static const char *move_kept_rows(merger *c, mc_work_item from, mc_work_item to)
{
    bool repeated = mc_results_has(c->whole, to);
    mc_results_drop(c->part, from);
    mc_results_add(c->whole, to, c->kept->data, c->kept->len);
    g_byte_array_set_size(c->kept, 0);
    return repeated ? mc_results_read(c->whole, to, c->rows) : NULL;
}

static bool keep_replication(merger *c, mc_work_item from, mc_work_item to, GError **error)
{
    if (to.replication > c->whole->study->replications)
        return mc_refuse(error,
                         "replications is now %d, and there are rows up to replication %d, so ask "
                         "for at least as many",
                         c->whole->study->replications, mc_results_last_replication(c->part));
    for (int m = 0; m < mc_names_count(c->part->study->methods); m++)
        c->superseded[m] = false;
    const char *table = mc_results_read(c->part, from, c->rows);
    if (mc_rows_count(c->rows, MC_SAMPLES) > 0)
        mc_row_encode(c->kept, MC_SAMPLES, mc_rows_at(c->rows, MC_SAMPLES, 0));
    if (!keep_trials(c, error) || !keep_fits(c, error) || !keep_estimates(c, error) ||
        !keep_measures(c, error) || !check_predictions_are_kept(c, to.replication, error) ||
        !keep_predictions(c, MC_PREDICTIONS, error) ||
        !keep_predictions(c, MC_KEPT_PREDICTIONS, error) ||
        !keep_nuisances(c, MC_NUISANCES, error) || !keep_nuisances(c, MC_KEPT_NUISANCES, error) ||
        !keep_tests(c, error))
        return false;
    if (!table)
        table = move_kept_rows(c, from, to);
    return !table || mc_refuse(error, "/%s has two different results for replication %d of %s",
                               table, to.replication, c->now->label);
}

static bool keep_scenario(merger *c, int s, GError **error)
{
    int to = -1;
    for (int r = 1, last = mc_results_last_replication(c->part); r <= last; r++) {
        if (!mc_results_has(c->part, (mc_work_item){s, r}))
            continue;
        if (to < 0 &&
            (to = mc_changes_find_scenario(c->part->study, s, c->whole->study, error)) < 0)
            return false;
        c->stored = &c->part->study->scenario[s];
        c->now = &c->whole->study->scenario[to];
        if (!keep_replication(c, (mc_work_item){s, r}, (mc_work_item){to, r}, error))
            return false;
    }
    return true;
}

static bool keep_search(merger *c, int index, GError **error)
{
    const char *label = mc_names_list(c->part->study->search_labels)[index];
    mc_work_item from = {index, MC_SEARCH_ITEM},
                 to = {mc_names_find(c->whole->study->search_labels, label), MC_SEARCH_ITEM};
    if (!mc_results_has(c->part, from))
        return true;
    if (to.index < 0)
        return mc_refuse(error, "search no longer has %s", label);
    mc_results_read(c->part, from, c->rows);
    mc_rows_encode(c->rows, c->kept);
    return !move_kept_rows(c, from, to) ||
           mc_refuse(error, "there are two different results for the search with %s", label);
}

static void keep_run(mc_rows *runs, const mc_run_row *run)
{
    for (int i = 0; i < mc_rows_count(runs, MC_RUNS); i++) {
        const mc_run_row *known = mc_rows_at(runs, MC_RUNS, i);
        if (known->seconds == run->seconds && mc_rows_are_equal(MC_RUNS, known, run))
            return;
    }
    mc_rows_add(runs, MC_RUNS, run);
}

static bool compares_by_default(const mc_study *study)
{
    return study->scenarios > 0 &&
           mc_comparisons_are_default(mc_node_get(study->root, "compare"), study->predictors);
}

bool mc_results_merge(mc_results *whole, mc_results *part, mc_merge_options how, GError **error)
{
    if (part->numerics_version != whole->numerics_version && !how.mix_numerics)
        return mc_refuse(
            error,
            "numerics_version is %d there and %d here, so the same study gives other "
            "numbers; keep to the study's old `numerics`, or accept that with --mix-numerics",
            part->numerics_version, whole->numerics_version);
    whole->numerics_version = MIN(whole->numerics_version, part->numerics_version);
    for (int i = 0; i < mc_rows_count(part->runs, MC_RUNS); i++)
        keep_run(whole->runs, mc_rows_at(part->runs, MC_RUNS, i));

    int methods = mc_names_count(part->study->methods);
    g_autoptr(mc_rows) rows = mc_rows_new();
    g_autoptr(GByteArray) kept = g_byte_array_new();
    g_autofree mc_method_match *match = g_new0(mc_method_match, methods + 1);
    g_autofree bool *superseded = g_new0(bool, methods + 1);
    g_autofree bool *is_unchanged = g_new0(bool, methods + 1);
    merger c = {whole,
                part,
                how,
                rows,
                kept,
                .match = match,
                .is_unchanged = is_unchanged,
                .superseded = superseded};
    c.by_default = compares_by_default(part->study) && compares_by_default(whole->study);
    bool merged = true;
    for (int i = 0; i < part->study->searches && merged; i++)
        merged = keep_search(&c, i, error);
    for (int s = 0; s < part->study->scenarios && merged; s++) {
        merged = keep_scenario(&c, s, error);
        for (int m = 0; m < methods; m++) {
            g_free(match[m].variant);
            match[m] = (mc_method_match){0};
            is_unchanged[m] = false;
        }
    }
    if (merged && c.dropped_tests > 0)
        mc_note("the default comparisons are now those of %s, the first method, and replace the "
                "earlier "
                "ones; list them under `compare` to have both",
                mc_names_list(whole->study->predictors)[0]);
    return merged;
}
