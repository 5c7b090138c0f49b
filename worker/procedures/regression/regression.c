/* The coefficients of a regression, with the standard errors that econometricians use. */
#include "common/base/limits.h"
#include "common/base/text.h"
#include "worker/procedures/regression/bootstrap.h"

enum { PAIRS, WILD };
enum { STUDENT, NORMAL };

typedef struct {
    int draws; /* 0 for no bootstrap */
    int kind;
} bootstrap_settings;

typedef struct {
    mc_regression_settings fit;
    int reference;
    bootstrap_settings bootstrap;
} settings;

static const char *const se_names[] = {"classical", "hc0",     "hc1",        "hc2",
                                       "hc3",       "cluster", "newey_west", NULL};
static const char *const reference_names[] = {"t", "normal", NULL};
static const char *const bootstrap_names[] = {"pairs", "wild", NULL};

static const mc_setting bootstrap_table[] = {
    {"draws", mc_read_integer, offsetof(bootstrap_settings, draws), "399", .least = 2,
     .most = MC_MAX_DRAWS},
    {"kind", mc_read_choice, offsetof(bootstrap_settings, kind), "pairs",
     .choices = bootstrap_names},
    {0},
};

static bool read_bootstrap(G_GNUC_UNUSED const mc_setting *setting, const mc_node *value,
                           void *field, GError **error)
{
    if (!mc_settings_check_keys(bootstrap_table, value, "`bootstrap`", error))
        return false;
    mc_node *whole = mc_node_copy(value);
    mc_settings_complete(bootstrap_table, whole);
    return mc_settings_read(bootstrap_table, whole, NULL, field, NULL, error);
}

static char *spell_bootstrap(const void *field)
{
    const bootstrap_settings *bootstrap = field;
    return g_strdup_printf("%s with %d draws", bootstrap_names[bootstrap->kind], bootstrap->draws);
}

static bool read_lags(const mc_setting *setting, const mc_node *value, void *field, GError **error)
{
    *(int *)field = MC_USUAL_LAGS;
    return mc_node_is(value, setting->zero_word) || mc_read_integer(setting, value, field, error);
}

static const mc_setting table[] = {
    {"intercept", mc_read_flag, offsetof(settings, fit.intercept), "true"},
    {"se", mc_read_choice, offsetof(settings, fit.se), "classical", .choices = se_names},
    {"lags", read_lags, offsetof(settings, fit.lags), "auto", .most = MC_MAX_LAG,
     .zero_word = "auto"},
    {"reference", mc_read_choice, offsetof(settings, reference), "t", .choices = reference_names},
    {"bootstrap", read_bootstrap, offsetof(settings, bootstrap), .canonical = spell_bootstrap},
    MC_SHARED_KEY("cluster"),
    MC_SHARED_KEY("absorb"),
    MC_SHARED_KEY("instruments"),
    MC_SHARED_KEY("objective"),
    {0},
};

static void complete(mc_node *node)
{
    mc_se_kind implied = mc_node_get(node, "cluster") ? MC_CLUSTERED
                         : mc_node_get(node, "lags")  ? MC_NEWEY_WEST
                                                      : MC_CLASSICAL;
    if (!mc_node_get(node, "se"))
        mc_node_set(node, "se", mc_node_scalar(node, se_names[implied]));
}

static bool settle(mc_procedure_spec *spec, GError **error)
{
    const settings *s = spec->settings;
    const mc_node *bootstrap = mc_node_get(spec->node, "bootstrap");
    if (s->fit.se == MC_CLUSTERED && !spec->cluster)
        return mc_node_refuse(mc_node_get(spec->node, "se"), error,
                              "`se: cluster` needs the clusters' column, as in cluster: firm");
    if (bootstrap && s->fit.se == MC_NEWEY_WEST)
        return mc_node_refuse(bootstrap, error,
                              "the bootstrap treats rows or clusters as independent, so it does "
                              "not go with `se: newey_west`");
    if (bootstrap && s->bootstrap.kind == WILD && spec->instruments)
        return mc_node_refuse(bootstrap, error,
                              "with `instruments`, the bootstrap's kind must be pairs");
    return !bootstrap || mc_bootstrap_tail(s->bootstrap.draws, spec->level) >= 1 ||
           mc_node_refuse(bootstrap, error, "a level of %g needs at least %.0f draws", spec->level,
                          ceil(1 / (1 - spec->level) - 1 - 1e-9));
}

static bool check_objective(const mc_estimation *job, GError **error)
{
    const settings *s = job->spec->settings;
    mc_objective_kind kind = job->data.rows.objective.kind;
    const char *linear = kind == MC_QUANTILE         ? "a regression"
                         : job->spec->absorb         ? "`absorb`"
                         : job->spec->instruments    ? "`instruments`"
                         : s->bootstrap.kind == WILD ? "the wild bootstrap"
                                                     : NULL;
    if (kind != MC_SQUARED && linear)
        return mc_refuse(
            error,
            "%s does not go with the objective %s; for least squares, write `objective: squared`",
            linear, mc_objective_name_at((int)kind));
    return mc_procedure_check_target(job->data.rows, job->data.number, error);
}

static void warn_of_idle_keys(const mc_estimation *job)
{
    const settings *s = job->spec->settings;
    const char *idle = job->spec->cluster && s->fit.se != MC_CLUSTERED && !s->bootstrap.draws
                           ? "cluster"
                       : s->fit.lags != MC_USUAL_LAGS && s->fit.se != MC_NEWEY_WEST ? "lags"
                                                                                    : NULL;
    if (idle)
        mc_warn(&job->context->log, "`%s` does not affect the errors where `se` is %s", idle,
                se_names[s->fit.se]);
}

static bool check(const mc_estimation *job, bool before_run, GError **error)
{
    const settings *s = job->spec->settings;
    const mc_procedure_data *data = &job->data;
    int endogenous = 0;
    for (int i = 0; i < data->rows.inputs; i++)
        endogenous += data->is_endogenous[i];
    if (data->instruments.inputs < endogenous)
        return mc_refuse(error, "too few instruments: %d for %d endogenous input%s",
                         data->instruments.inputs, endogenous, mc_plural(endogenous));
    for (int e = 0; e < job->spec->estimate->count; e++)
        if (job->estimated[e] == MC_NO_COLUMN && (!s->fit.intercept || job->spec->absorb))
            return mc_refuse(error, "there is no intercept to estimate under `%s`",
                             job->spec->absorb ? "absorb" : "intercept: false");
    if (s->fit.se == MC_NEWEY_WEST && s->fit.lags >= data->rows.rows)
        return mc_refuse(error, "lags must be fewer than the %d rows", data->rows.rows);
    if (before_run)
        warn_of_idle_keys(job);
    return check_objective(job, error) && mc_procedure_check_clusters(data->cluster, 2, error);
}

static bool estimate(const mc_estimation *job, mc_estimates *result, GError **error)
{
    const settings *s = job->spec->settings;
    int estimands = job->spec->estimate->count;
    g_auto(mc_regression) regression = {0};
    if (!mc_regression_fit(&regression, &job->data, s->fit, job->context->kernel->vectors, error))
        return false;
    for (int e = 0; e < estimands; e++) {
        if (!mc_regression_coefficient(&regression, job->estimated[e], &result->estimate[e], error))
            return false;
        mc_estimate_infer(&result->estimate[e], job->hypothesis[e], job->spec->level,
                          s->reference == NORMAL ? INFINITY : regression.freedom);
    }
    if (s->bootstrap.draws == 0)
        return true;
    if (s->bootstrap.kind == PAIRS)
        return mc_bootstrap_pairs(job, s->fit, s->bootstrap.draws, result, error);
    mc_bootstrap_wild(job, &regression, s->bootstrap.draws, result);
    return true;
}

const mc_procedure_type mc_procedure_regression = {
    .plugin = {"regression", table, sizeof(settings), .estimates_columns = true, complete, settle},
    .check = check,
    .estimate = estimate};
