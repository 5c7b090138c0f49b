#include "cli/print/findings.h"
#include "cli/print/results.h"
#include "cli/view/long_table.h"
#include "coordinator/summaries/wide_tables.h"

/* A fault is a measure that lies beyond its ideal value, on one side or on either. */
enum { BIAS, LOW_COVERAGE, HIGH_COVERAGE, HIGH_SIZE, FAULTS };

static const struct {
    const char *measure;
    int side;
    const char *words;
} faults[FAULTS] = {
    [BIAS] = {"bias", 0, "is biased"},
    [LOW_COVERAGE] = {"coverage", -1, "has intervals that under-cover"},
    [HIGH_COVERAGE] = {"coverage", 1, "has intervals that over-cover"},
    [HIGH_SIZE] = {"rejection", 1, "has a test that rejects the truth too often"},
};

/* Where a fault was found, and how far the other points leave room for one. */
typedef struct {
    mc_tally found, possible;
    double strongest, strongest_index; /* in Monte Carlo standard errors */
} check;

/* One method and one estimand. A point is a scenario, or an index of a curve in one. */
typedef struct {
    int points; /* A fault counts only if chance would rarely show it at any of these. */
    bool is_curve, has_estimates;
    const char *index_label;
    int replications, failed;
    check check[FAULTS];
    mc_tally rejecting, bias_in_spreads;
    GString *text;
    int sentences;
} record;

static mc_mean figure_of(const mc_performance_row *row, const char *measure)
{
    return row->figure[mc_performance_column(measure)];
}

static void judge(record *r, int fault, const mc_performance_row *row, const mc_method *method)
{
    const mc_measure *measure = mc_estimate_measure(faults[fault].measure);
    bool is_rate = mc_measure_is_rate(measure);
    mc_entry own = {.form = is_rate ? MC_SHOWN_AS_RATE : MC_SHOWN_AS_ESTIMATE,
                    .value = figure_of(row, measure->name).mean,
                    .mcse = figure_of(row, measure->name).mcse,
                    .replications = row->replications - row->failed};
    mc_interval range = mc_entry_interval(&own, r->points);
    double ideal = measure->ideal(method, row->truth), gap = fabs(own.value - ideal);
    if (isnan(range.low - ideal))
        return;
    /* An estimator without noise is off only by its rounding. */
    bool is_found = ((range.low > ideal && faults[fault].side >= 0) ||
                     (range.high < ideal && faults[fault].side <= 0)) &&
                    (is_rate || gap > 1e-12 * fabs(row->truth));
    double strength = mc_critical_value(r->points) * 2 * gap / (range.high - range.low);
    check *c = &r->check[fault];
    mc_tally_add(&c->found, is_found, own.value);
    mc_tally_add(&c->possible, !is_found, range.low);
    mc_tally_add(&c->possible, !is_found, range.high);
    if (fault == BIAS)
        mc_tally_add(&r->bias_in_spreads, is_found, gap / figure_of(row, "empirical_se").mean);
    if (is_found && strength > c->strongest) {
        c->strongest = strength;
        c->strongest_index = row->index;
    }
}

/* A curve may have a point that holds by construction, such as an event study's reference period.
 * One that is merely tiny, as a distant response is, has a standard error and a truth as tiny. */
static bool holds_by_construction(const mc_performance_row *row, double largest_rmse)
{
    bool has_own_scale = figure_of(row, "model_se").mean > 0;
    double scale = has_own_scale ? fabs(row->truth) : largest_rmse;
    return largest_rmse > 0 && figure_of(row, "rmse").mean <= 1e-12 * scale;
}

/* A replication has failed for a curve if it has at its worst point. */
static void add_curve(record *r, const mc_performance_row *first, int points,
                      const mc_method *method)
{
    const mc_performance_row *worst = first;
    double scale = 0;
    for (const mc_performance_row *row = first; row < first + points; row++) {
        scale = fmax(scale, figure_of(row, "rmse").mean);
        worst = row->failed > worst->failed ? row : worst;
    }
    r->replications += worst->replications;
    r->failed += worst->failed;
    r->is_curve |= !isnan(first->index);
    for (const mc_performance_row *row = first; row < first + points; row++) {
        if (holds_by_construction(row, scale))
            continue;
        double rejection = figure_of(row, "rejection").mean;
        r->has_estimates |= !isnan(figure_of(row, "mean").mean);
        mc_tally_add(&r->rejecting, !isnan(rejection), rejection);
        for (int fault = 0; fault < FAULTS; fault++)
            judge(r, fault, row, method);
    }
}

static mc_short_text three_digits(double size)
{
    mc_short_text text;
    g_snprintf(text.text, sizeof text.text, "%.3g", size);
    return text;
}

/* The rate is rounded as a table rounds it, and only then multiplied. */
static mc_short_text percent(double rate)
{
    mc_short_text text;
    g_ascii_formatd(text.text, sizeof text.text, "%.3f", rate);
    g_snprintf(text.text, sizeof text.text, "%.4g%%", 100 * g_ascii_strtod(text.text, NULL));
    return text;
}

/* Starts a sentence about the method, which the first has named. */
static GString *say(record *r)
{
    return g_string_append(r->text, r->sentences++ ? ". It " : " ");
}

static void say_fault(record *r, int fault)
{
    mc_tally found = r->check[fault].found;
    GString *text = g_string_append(say(r), faults[fault].words);
    if (found.points > 1)
        g_string_append_printf(text, r->is_curve ? " at %d of %d points" : " in %d of %d scenarios",
                               found.count, found.points);
    g_string_append(text, fault == BIAS ? ", by" : ", at");
    mc_tally_append_range(text, found, fault == BIAS ? three_digits : percent);
    if (fault == BIAS && isfinite(r->bias_in_spreads.most))
        g_string_append_printf(text, " (%s%.2f empirical SE)", found.count > 1 ? "up to " : "",
                               r->bias_in_spreads.most);
    if (fault == BIAS && r->is_curve)
        g_string_append_printf(text, ", %sat %s %g", found.count > 1 ? "most clearly " : "",
                               r->index_label, r->check[BIAS].strongest_index);
}

/* What is wrong comes first, and then how large a fault the other measures leave room for. */
static void describe(record *r)
{
    const check *bias = &r->check[BIAS], *coverage = &r->check[LOW_COVERAGE];
    if (r->failed == r->replications && !r->has_estimates) {
        g_string_append_printf(say(r), "failed in all %d replications", r->failed);
        return;
    }
    if (!r->has_estimates && r->rejecting.count > 0) {
        mc_tally_append_range(g_string_append(say(r), "rejects in"), r->rejecting, percent);
        g_string_append(r->text, " of the replications");
    }
    for (int fault = 0; fault < FAULTS; fault++)
        if (r->check[fault].found.count > 0)
            say_fault(r, fault);
    if (bias->found.points > 0 && bias->found.count == 0)
        g_string_append_printf(
            say(r),
            "shows no bias beyond Monte Carlo error, though one of up to %.2g cannot be ruled out",
            fmax(bias->possible.most, 0 - bias->possible.least));
    if (coverage->found.points > 0 &&
        coverage->found.count + r->check[HIGH_COVERAGE].found.count == 0)
        g_string_append_printf(
            say(r),
            "has intervals that reach their level within Monte Carlo error, though "
            "a coverage as low as %.0f%% cannot be ruled out",
            floor(100 * coverage->possible.least));
    if (r->sentences == 0)
        g_string_append_printf(
            say(r), "cannot be judged: that takes the true value, and at least %d estimates",
            MC_FEWEST_PAIRS);
    if (r->failed > 0)
        g_string_append_printf(r->text,
                               ". %s in %d of %d replications, which may have been the hard ones",
                               r->is_curve ? "Its worst point failed or was left out" : "It failed",
                               r->failed, r->replications);
}

/* Returns how many rows an estimand has, which follow the first by their index. */
static int find_curve(const mc_view *view, int s, int m, const char *estimand,
                      const mc_performance_row **first)
{
    int count = 0, points = 0;
    const mc_performance_row *row =
        mc_rows_of(view->scenario[s].summaries, MC_PERFORMANCE, mc_view_method(view, m), &count);
    for (int i = 0; i < count && mc_view_shows_performance(view, s); i++)
        if (g_str_equal(row[i].estimand, estimand) && ++points == 1)
            *first = &row[i];
    return points;
}

static void add_performance(GArray *findings, const mc_view *view, int m, const char *estimand)
{
    record r = {.index_label = mc_view_label(view, "index")};
    const mc_performance_row *first = NULL;
    for (int s = 0; s < view->scenarios; s++)
        r.points += find_curve(view, s, m, estimand, &first);
    for (int s = 0; s < view->scenarios; s++) {
        int points = find_curve(view, s, m, estimand, &first);
        if (points > 0)
            add_curve(&r, first, points, view->scenario[s].method[m]);
    }
    if (r.replications == 0)
        return;
    mc_finding *found = mc_findings_add(findings, MC_FINDING_OPEN, "For %s, %s",
                                        mc_view_label(view, estimand), mc_view_method(view, m));
    r.text = found->text;
    describe(&r);
    g_string_append_c(found->text, '.');
    for (int fault = 0; fault < FAULTS; fault++)
        found->strength = fmax(found->strength, r.check[fault].strongest);
    if (found->strength > 0 || r.failed > 0)
        found->rank = MC_FINDING_CLEAR;
}

void mc_add_performance_findings(GArray *findings, const mc_view *view)
{
    for (const char *const *estimand = mc_names_list(view->estimands); *estimand; estimand++)
        for (int m = 0; m < mc_names_count(view->methods); m++)
            add_performance(findings, view, m, *estimand);
}

static void describe_estimate(GString *text, const mc_estimate_row *row, const char *estimand,
                              double level)
{
    mc_estimate v = row->value;
    if (row->status != MC_OK)
        g_string_append_printf(text, "has no estimate of %s: %s.", estimand, row->message);
    else if (isnan(v.estimate))
        g_string_append_printf(text, "tests %s, with a p-value of %.3g.", estimand, v.p_value);
    else if (isnan(v.high - v.low))
        g_string_append_printf(text, "puts %s at %.4g.", estimand, v.estimate);
    else
        g_string_append_printf(text, "puts %s at %.4g, with a %.10g%% interval from %.4g to %.4g.",
                               estimand, v.estimate, 100 * level, v.low, v.high);
}

void mc_add_estimate_findings(GArray *findings, const mc_view *view)
{
    guint most = findings->len + 20; /* The table of estimates has them all. */
    g_autoptr(mc_rows) rows = mc_rows_new();
    for (int s = 0; s < view->scenarios && findings->len < most; s++) {
        if (mc_view_shows_performance(view, s))
            continue;
        mc_view_read(view, (mc_work_item){s, 1}, rows);
        for (int i = 0; i < mc_rows_count(rows, MC_ESTIMATES) && findings->len < most; i++) {
            const mc_estimate_row *row = mc_rows_at(rows, MC_ESTIMATES, i);
            const mc_method *method = mc_view_find_method(view, s, row->method);
            bool has_only_others =
                row->status == MC_OK && isnan(row->value.estimate) && isnan(row->value.p_value);
            if (!method || !isnan(row->index) || has_only_others)
                continue;
            mc_finding *found = mc_findings_add(findings, MC_FINDING_CLEAR, "On %s, %s ",
                                                view->scenario[s].label, row->method);
            describe_estimate(found->text, row, mc_view_label(view, row->estimand), method->level);
        }
    }
}
