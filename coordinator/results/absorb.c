#include "coordinator/results/absorb.h"

#include "coordinator/results/changes.h"

/* Carries the cells of one scenario over. Only what has rows is checked. */
typedef struct {
    mc_results *whole, *part;
    mc_absorbing how;
    mc_rows *rows;
    GByteArray *kept;
    const mc_scenario *stored, *now;
    /* By the stored study's methods: */
    mc_method_match *match;
    bool *superseded; /* in the cell at hand */
} carrier;

static bool refuse_stranger(const char *name, GError **error)
{
    return mc_refuse(error, "it has rows of \"%s\", which its own study does not run there", name);
}

/* The method's position in the stored study, or -1. A row that is to be tried again is no reason to
 * refuse a change, which may be just what mends it. */
static int match_method(carrier *c, const char *name, bool retried, GError **error)
{
    int was = mc_names_find(c->part->study->methods, name),
        is = mc_names_find(c->whole->study->methods, name);
    if (was < 0 || !c->stored->method[was]) {
        refuse_stranger(name, error);
        return -1;
    }
    if (!retried && !c->match[was].stored &&
        !(mc_changes_match_method(c->stored->method[was], is < 0 ? NULL : c->now->method[is],
                                  &c->match[was], error) &&
          mc_changes_check_commands(c->part->study, c->stored->method[was], c->whole->study,
                                    error)))
        return -1;
    return was;
}

static bool to_retry(const carrier *c, const char *status)
{
    return c->how.retry_failed && mc_status_from_name(status) == MC_FIT_FAILED;
}

/* Returns the row's new settings, to be freed once it is encoded. */
static char *renumber(const mc_method_match *match, mc_trial_row *trial)
{
    int low = 0;
    for (int high = match->stored->variants - 1; low < high;) {
        int middle = (low + high + 1) / 2;
        if (match->stored->variant[middle].first <= trial->candidate)
            low = middle;
        else
            high = middle - 1;
    }
    const mc_variant *now = &match->now->variant[match->variant[low]];
    trial->candidate += now->first - match->stored->variant[low].first;
    g_autofree char *own = mc_variant_own_setting(&match->stored->variant[low], trial->settings);
    char *settings = mc_variant_settings(now, own);
    trial->settings = settings;
    return settings;
}

static bool carry_trials(carrier *c, GError **error)
{
    int method = -1, last_round = 0; /* a later one's entrants rest on rows that will change */
    for (int i = 0; i < mc_rows_count(c->rows, MC_TRIALS); i++) {
        mc_trial_row *trial = mc_rows_at(c->rows, MC_TRIALS, i);
        int m = match_method(c, trial->method, to_retry(c, trial->status), error);
        if (m < 0)
            return false;
        if (trial->round < 1 || trial->candidate < 1 ||
            trial->candidate > c->stored->method[m]->candidates)
            return refuse_stranger(trial->method, error);
        last_round = c->match[m].regrown ? 1 : m == method ? last_round : G_MAXINT;
        method = m;
        char *settings = c->match[m].regrown ? renumber(&c->match[m], trial) : NULL;
        if (to_retry(c, trial->status)) {
            c->superseded[m] = true;
            last_round = MIN(last_round, trial->round);
        } else if (trial->round <= last_round) {
            mc_row_encode(c->kept, MC_TRIALS, trial);
        }
        g_free(settings);
    }
    return true;
}

static bool carry_fits(carrier *c, GError **error)
{
    for (int i = 0; i < mc_rows_count(c->rows, MC_FITS); i++) {
        const mc_fit_row *fit = mc_rows_at(c->rows, MC_FITS, i);
        int m = match_method(c, fit->method, to_retry(c, fit->status), error);
        if (m < 0)
            return false;
        c->superseded[m] = c->superseded[m] || c->match[m].regrown || to_retry(c, fit->status);
        if (!c->superseded[m])
            mc_row_encode(c->kept, MC_FITS, fit);
    }
    return true;
}

static bool carry_predictions(carrier *c, int replication, GError **error)
{
    for (int i = 0; i < mc_rows_count(c->rows, MC_PREDICTIONS); i++) {
        const mc_prediction_row *prediction = mc_rows_at(c->rows, MC_PREDICTIONS, i);
        int m = match_method(c, prediction->method, false, error);
        if (m < 0)
            return false;
        if (replication > c->whole->study->predictions)
            return mc_refuse(error, "predictions is now %d, and replication %d has its own stored",
                             c->whole->study->predictions, replication);
        if (!c->superseded[m])
            mc_row_encode(c->kept, MC_PREDICTIONS, prediction);
    }
    return true;
}

static bool carry_tests(carrier *c, GError **error)
{
    for (int i = 0; i < mc_rows_count(c->rows, MC_TESTS); i++) {
        const mc_test_row *test = mc_rows_at(c->rows, MC_TESTS, i);
        int was = mc_names_find(c->part->study->comparisons, test->comparison);
        int is = mc_names_find(c->whole->study->comparisons, test->comparison);
        const mc_comparison *stored = was < 0 ? NULL : c->stored->comparison[was];
        if (!stored)
            return refuse_stranger(test->comparison, error);
        if (!mc_changes_check_comparison(stored, is < 0 ? NULL : c->now->comparison[is], error))
            return false;
        if (!c->superseded[stored->method] && !c->superseded[stored->baseline])
            mc_row_encode(c->kept, MC_TESTS, test);
    }
    return true;
}

/* Moves `kept` from one cell to the other. Returns a table in which repeats differ, or NULL. */
static const char *settle(carrier *c, mc_cell from, mc_cell to)
{
    bool repeated = mc_results_has(c->whole, to);
    mc_results_drop(c->part, from);
    mc_results_add(c->whole, to, c->kept->data, c->kept->len);
    g_byte_array_set_size(c->kept, 0);
    return repeated ? mc_results_read(c->whole, to, c->rows) : NULL;
}

static bool carry_replication(carrier *c, mc_cell from, mc_cell to, GError **error)
{
    if (to.replication > c->whole->study->replications)
        return mc_refuse(error,
                         "replications is now %d, and there are rows up to replication %d, so ask "
                         "for at least as many",
                         c->whole->study->replications, mc_results_last_replication(c->part));
    for (int m = 0; m < mc_names_count(c->part->study->methods); m++)
        c->superseded[m] = false;
    const char *table = mc_results_read(c->part, from, c->rows);
    if (!carry_trials(c, error) || !carry_fits(c, error) ||
        !carry_predictions(c, to.replication, error) || !carry_tests(c, error))
        return false;
    if (!table)
        table = settle(c, from, to);
    return !table || mc_refuse(error, "/%s has two different results for replication %d of %s",
                               table, to.replication, c->now->label);
}

static bool carry_scenario(carrier *c, int s, GError **error)
{
    int to = -1;
    for (int r = 1, last = mc_results_last_replication(c->part); r <= last; r++) {
        if (!mc_results_has(c->part, (mc_cell){s, r}))
            continue;
        if (to < 0 &&
            (to = mc_changes_find_scenario(c->part->study, s, c->whole->study, error)) < 0)
            return false;
        c->stored = &c->part->study->scenario[s];
        c->now = &c->whole->study->scenario[to];
        if (!carry_replication(c, (mc_cell){s, r}, (mc_cell){to, r}, error))
            return false;
    }
    return true;
}

static bool carry_search(carrier *c, int index, GError **error)
{
    const char *label = mc_names_list(c->part->study->search_labels)[index];
    mc_cell from = {index, MC_SEARCH_CELL},
            to = {mc_names_find(c->whole->study->search_labels, label), MC_SEARCH_CELL};
    if (!mc_results_has(c->part, from))
        return true;
    if (to.index < 0)
        return mc_refuse(error, "search no longer has %s", label);
    mc_results_read(c->part, from, c->rows);
    mc_rows_encode(c->rows, c->kept);
    return !settle(c, from, to) ||
           mc_refuse(error, "there are two different results for the search with %s", label);
}

static void carry_run(mc_rows *runs, const mc_run_row *run)
{
    for (int i = 0; i < mc_rows_count(runs, MC_RUNS); i++) {
        const mc_run_row *known = mc_rows_at(runs, MC_RUNS, i);
        if (known->seconds == run->seconds && mc_rows_are_equal(MC_RUNS, known, run))
            return;
    }
    mc_rows_add(runs, MC_RUNS, run);
}

bool mc_results_absorb(mc_results *whole, mc_results *part, mc_absorbing how, GError **error)
{
    if (part->numerics_version != whole->numerics_version && !how.mix_numerics)
        return mc_refuse(error,
                         "numerics_version is %d there and %d here, so the same study gives other "
                         "numbers; --mix-numerics accepts that",
                         part->numerics_version, whole->numerics_version);
    whole->numerics_version = MIN(whole->numerics_version, part->numerics_version);
    for (int i = 0; i < mc_rows_count(part->runs, MC_RUNS); i++)
        carry_run(whole->runs, mc_rows_at(part->runs, MC_RUNS, i));

    int methods = mc_names_count(part->study->methods);
    g_autoptr(mc_rows) rows = mc_rows_new();
    g_autoptr(GByteArray) kept = g_byte_array_new();
    g_autofree mc_method_match *match = g_new0(mc_method_match, methods + 1);
    g_autofree bool *superseded = g_new0(bool, methods + 1);
    carrier c = {whole, part, how, rows, kept, .match = match, .superseded = superseded};
    bool carried = true;
    for (int i = 0; i < part->study->searches && carried; i++)
        carried = carry_search(&c, i, error);
    for (int s = 0; s < part->study->scenarios && carried; s++) {
        carried = carry_scenario(&c, s, error);
        for (int m = 0; m < methods; m++) {
            g_free(match[m].variant);
            match[m] = (mc_method_match){0};
        }
    }
    return carried;
}
