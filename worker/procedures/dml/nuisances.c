#include "worker/procedures/dml/nuisances.h"

#include "worker/learning/cross_fit.h"
#include "worker/selectors/selection.h"
#include "worker/statistics/series.h"

#include <stdlib.h>

static const mc_dml_settings *settings_of(const mc_estimation *job)
{
    return job->settings;
}

mc_role_columns *mc_role_columns_of(const mc_estimation *job)
{
    mc_data rows = job->rows, z = mc_estimation_numbers(job, &settings_of(job)->instrument);
    int treatment = job->estimated[0];
    mc_role_columns *columns = g_malloc(sizeof *columns + rows.rows * sizeof(double));
    *columns = (mc_role_columns){
        {rows.y, columns->copied, z.inputs ? z.x : NULL},
        {rows.target_name, rows.input_names[treatment], z.inputs ? z.input_names[0] : NULL}};
    for (size_t row = 0; row < (size_t)rows.rows; row++)
        columns->copied[row] = rows.x[row * rows.inputs + treatment];
    return columns;
}

int mc_first_not_binary(const double *values, int rows)
{
    for (int row = 0; row < rows; row++)
        if (values[row] != 0 && values[row] != 1)
            return row;
    return -1;
}

/* Lists the rows fold by fold. The shuffled units are dealt out as cards are, stratum by stratum,
 * so that each fold has its share of all. The strata are those of a binary treatment, within those
 * of an instrument that has arms. */
static int *deal(const mc_estimation *job, mc_nuisance_fit fit, const mc_role_columns *columns)
{
    enum { STRATA = 4 };
    int folds = fit.folds;
    const double *d = columns->value[MC_TREATMENT];
    bool is_binary = mc_first_not_binary(d, job->rows.rows) < 0;
    const double *z = fit.model->arms == MC_INSTRUMENT ? columns->value[MC_INSTRUMENT] : NULL;
    g_auto(mc_units) units = mc_units_of(mc_kept_together(job), job->rows.rows);
    mc_key key = mc_key_with_text(mc_estimation_shared_key(job), "folds");
    mc_stream stream;
    mc_stream_open(&stream, mc_key_with_number(key, (uint64_t)fit.repeat), 0);
    g_autofree int *shuffled = g_new(int, units.count);
    g_autofree int *dealt = g_new0(int, units.count);
    for (int u = 0; u < units.count; u++)
        shuffled[u] = u;
    mc_stream_shuffle(&stream, shuffled, units.count);
    for (int stratum = 0, card = 0; stratum < STRATA; stratum++)
        for (const int *u = shuffled; u < shuffled + units.count; u++) {
            int row = units.row[units.start[*u]];
            if (2 * (z && z[row] == 1) + (is_binary && d[row] == 1) != stratum)
                continue;
            dealt[mc_fold_at(units.count, folds, card % folds).first + card / folds] = *u;
            card++;
        }
    /* A learner may cut its own rows into blocks, so the strata must not stay apart. */
    for (int f = 0; f < folds; f++) {
        mc_fold fold = mc_fold_at(units.count, folds, f);
        mc_stream_shuffle(&stream, dealt + fold.first, fold.end - fold.first);
    }
    int *order = g_new0(int, units.start[units.count]);
    for (int i = 0, next = 0; i < units.count; i++)
        for (int k = units.start[dealt[i]]; k < units.start[dealt[i] + 1]; k++)
            order[next++] = units.row[k];
    return order;
}

/* Lists a series so that its folds are stretches of time. Each repeat cuts it a little later, and
 * its last fold then goes on at the start. */
static int *rotate(const mc_estimation *job, mc_nuisance_fit fit)
{
    int rows = job->rows.rows, *order = g_new0(int, rows);
    gint64 shift = (gint64)rows * fit.repeat / fit.folds / settings_of(job)->repeats;
    for (int i = 0; i < rows; i++)
        order[i] = (int)((i + shift) % rows);
    return order;
}

/* How many rows on each side of a fold depend on it too much to train its fit. */
static int gap_around_folds(const mc_estimation *job)
{
    if (mc_dml_dependence(job) != MC_ROWS_IN_TIME_ORDER || settings_of(job)->folds == 1)
        return 0;
    return job->scenario->source->forecasting.horizon + mc_newey_west_lags(job->rows.rows);
}

/* Unless it is told otherwise, a learner takes the source's objective for the outcome, and the
 * logistic one for any other column of 0s and 1s. It fits the mean where it cannot. */
static mc_objective objective_for(const mc_estimation *job, mc_dml_role role, const double *target)
{
    const mc_learner_spec *spec = &settings_of(job)->learner[role];
    mc_objective wanted =
        spec->stated.place ? spec->stated.objective
        : role == MC_OUTCOME
            ? job->rows.objective
            : (mc_objective){mc_first_not_binary(target, job->rows.rows) < 0 ? MC_LOGISTIC
                                                                             : MC_SQUARED};
    if (wanted.kind == MC_QUANTILE || !mc_learner_spec_can_fit(spec, wanted))
        return (mc_objective){MC_SQUARED};
    return (mc_objective){wanted.kind, .classes = wanted.kind == MC_LOGISTIC ? 2 : 0};
}

/* The learner sees the controls, or the values of its formulas. `names` has room for the former. */
static mc_data_copy learner_rows(const mc_estimation *job, mc_nuisance nuisance,
                                 const mc_role_columns *columns, const int *order,
                                 const char **names)
{
    mc_data all = job->rows;
    g_autofree int *control = g_new(int, all.inputs);
    for (int i = 0; i + 1 < all.inputs; i++) {
        control[i] = i + (i >= job->estimated[0]);
        names[i] = all.input_names[control[i]];
    }
    g_auto(mc_data_copy) seen =
        settings_of(job)->learner[nuisance.role].formulas
            ? (mc_data_copy){mc_estimation_numbers(
                  job, &settings_of(job)->formulas[nuisance.role][MAX(nuisance.arm, 0)])}
            : mc_data_pick_columns(all, control, all.inputs - 1, names);
    mc_labels together = mc_kept_together(job);
    g_autofree double *group = together.count ? g_new(double, all.rows) : NULL;
    for (int row = 0; group && row < all.rows; row++)
        group[row] = together.of_row[row];
    seen.data.y = columns->value[nuisance.role];
    seen.data.target_name = columns->name[nuisance.role];
    seen.data.objective = objective_for(job, nuisance.role, seen.data.y);
    seen.data.class_names = NULL;
    seen.data.group = group;
    seen.data.dependence = mc_dml_dependence(job);
    return mc_data_pick_rows(seen.data, order, all.rows);
}

/* Returns the one value that the target has in the rows that may train, or else NaN. */
static double constant_target(mc_data rows, const bool *may_train)
{
    double value = NAN;
    for (int row = 0; row < rows.rows; row++) {
        if (may_train[row] && !isnan(value) && rows.y[row] != value)
            return NAN;
        value = may_train[row] ? rows.y[row] : value;
    }
    return value;
}

/* The values follow the sample's rows and not the shuffled ones, so that the rows of /nuisances
 * need no sorting. Without predictions, each is the constant. */
static GBytes *piece_of(const mc_estimation *job, const int *order, mc_fold held,
                        const double *predicted, double constant)
{
    g_autofree int *place = g_new0(int, job->rows.rows); /* in `order`, from 1, if it is held out */
    for (int i = held.first; i < held.end; i++)
        place[order[i]] = i + 1;
    mc_nuisance_value *values = g_new(mc_nuisance_value, held.end - held.first);
    size_t count = 0;
    for (int row = 0; row < job->rows.rows; row++)
        if (place[row])
            values[count++] = (mc_nuisance_value){job->number[row],
                                                  predicted ? predicted[place[row] - 1] : constant};
    return g_bytes_new_take(values, count * sizeof *values);
}

GBytes *mc_nuisance_predict(const mc_estimation *job, mc_nuisance_fit fit, GError **error)
{
    mc_nuisance nuisance = fit.model->nuisance[fit.nuisance];
    g_autofree mc_role_columns *columns = mc_role_columns_of(job);
    g_autofree int *order = mc_dml_dependence(job) == MC_ROWS_IN_TIME_ORDER
                                ? rotate(job, fit)
                                : deal(job, fit, columns);
    g_autofree const char **names = g_new0(const char *, job->rows.inputs);
    g_auto(mc_data_copy) rows = learner_rows(job, nuisance, columns, order, names);
    g_autofree bool *may_train = g_new(bool, rows.data.rows);
    mc_fold held = mc_data_fold(rows.data, fit.folds, fit.fold);
    int gap = gap_around_folds(job);
    for (int i = 0; i < rows.data.rows; i++) {
        int distance = MIN(abs(order[i] - order[held.first]), abs(order[i] - order[held.end - 1]));
        bool is_in_gap = distance <= gap && (i < held.first || i >= held.end);
        may_train[i] = !is_in_gap && (nuisance.arm == MC_BOTH_ARMS ||
                                      columns->value[fit.model->arms][order[i]] == nuisance.arm);
    }

    /* There is nothing to learn where, for example, no one is treated without the instrument. */
    double constant = constant_target(rows.data, may_train);
    g_auto(mc_cross_fit_result) crossed = {0};
    if (isnan(constant)) {
        mc_learner learner = mc_tuned_learner(&settings_of(job)->learner[nuisance.role]);
        mc_key key = mc_key_with_number(mc_key_with_text(mc_estimation_key(job), nuisance.name),
                                        (uint64_t)fit.repeat);
        crossed = mc_cross_fit(&learner, rows.data,
                               (mc_folds){fit.folds, fit.fold, fit.fold + 1, may_train}, key,
                               job->context);
        if (!mc_status_has_loss(crossed.worst)) {
            mc_error_set(error, MC_FAILED, "the fit of %s %s in fold %d: %s", nuisance.name,
                         mc_status_names[crossed.worst], fit.fold + 1, crossed.fold[0].message);
            return NULL;
        }
    }
    return piece_of(job, order, held, crossed.predicted, constant);
}

bool mc_nuisance_check_learner(const mc_estimation *job, mc_dml_role role, int folds,
                               GError **error)
{
    const mc_learner_spec *spec = &settings_of(job)->learner[role];
    g_autofree mc_role_columns *columns = mc_role_columns_of(job);
    int rows = job->rows.rows, controls = job->rows.inputs - 1;
    mc_data target = {rows, .y = columns->value[role], .target_name = columns->name[role],
                      .objective = objective_for(job, role, columns->value[role])};
    if (!spec->formulas && controls == 0)
        return mc_refuse(error, "there are no controls to learn from; use `kind: regression`");
    mc_candidate_request request = {folds > 1 ? rows - rows / folds : rows, MAX(controls, 1), true};
    g_autoptr(mc_candidate_set) set =
        mc_candidate_set_new(spec, "", request, mc_estimation_key(job), job->context, error);
    return set && mc_selection_check(spec, error) &&
           mc_estimation_check_target(target, job->number, error);
}
