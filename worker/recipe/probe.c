/* Finds out on held-out rows how much regularisation the data want, and how linear they are. */
#include "worker/recipe/recipe.h"

#include <math.h>

enum { FOLDS = 5, VIEWS = 2, LINEAR = MC_LEVELS, USUAL_LEVEL = 1 };

static const double epoch_share = 0.4;

/* A level's claim to members is its error to minus this power: 6% more error, half the claim. The
 * error is the absolute one, which a few outlying rows sway less. */
static const double sharpness = 12;

/* Nearer than this to none or all, a share is more likely noise than a reason to blend. */
static const double least_blend = 0.15;

/* The last rows, with what each level, and then least squares, predicted for them. */
typedef struct {
    mc_data rows;
    double *predicted[MC_LEVELS + 1];
} holdout;

static int count_folds(const mc_recipe *recipe)
{
    int rows = recipe->train.rows, folds = 1;
    while (folds < FOLDS &&
           rows - mc_fold_at(rows, FOLDS, FOLDS - folds).first < recipe->rows_to_hold)
        folds++;
    return folds;
}

static void predict_fold(const mc_recipe *recipe, int fold, double share_of_fit, holdout *held,
                         mc_advice *advice)
{
    mc_fold range = mc_fold_at(recipe->train.rows, FOLDS, fold);
    g_auto(mc_division) rows = mc_data_divide(recipe->train, range, NULL, recipe->train.inputs);
    g_autoptr(mc_views) views = mc_recipe_views(recipe, rows.train);
    g_autoptr(GArray) probes = mc_trainees_new();
    for (int p = 0; p < MC_LEVELS * VIEWS; p++) {
        mc_trainee probe = mc_recipe_trainee(recipe, views, p / VIEWS, p, epoch_share);
        probe.key = mc_key_with_number(mc_key_with_text(probe.key, "probe"), (uint64_t)fold);
        g_array_append_val(probes, probe);
    }
    advice->flops += mc_views_flops(views) + mc_trainees_train(probes, recipe->tools, share_of_fit);
    int at = range.first - (recipe->train.rows - held->rows.rows);
    for (int level = 0; level <= LINEAR; level++) {
        g_autoptr(mc_model) model =
            level == LINEAR
                ? mc_views_combine(views, NULL, 0, 0)
                : mc_views_combine(views, mc_trainee_at(probes, (guint)level * VIEWS), VIEWS, 1);
        mc_model_predict(model, recipe->tools->kernel, rows.test, held->predicted[level] + at);
        advice->flops += mc_model_flops_to_predict(model) * rows.test.rows;
    }
}

/* By Sainte-Lague's rule, as seats are shared among parties. */
static void allot_members(const holdout *held, int members, mc_advice *advice)
{
    double strength[MC_LEVELS];
    for (int level = 0; level < MC_LEVELS; level++)
        strength[level] = -sharpness * log(mc_mean_absolute_error(held->predicted[level],
                                                                  held->rows.y, held->rows.rows));
    while (members-- > 0) {
        int next = 0;
        double highest = -INFINITY;
        for (int level = 0; level < MC_LEVELS; level++) {
            double claim = strength[level] - log(2 * advice->members[level] + 1);
            next = claim > highest ? level : next;
            highest = fmax(highest, claim);
        }
        advice->members[next]++;
    }
}

/* The least-squares weight of the networks against the linear fit. */
static void weigh_networks(const holdout *held, int members, mc_advice *advice)
{
    double gained = 0, ventured = 0;
    for (int row = 0; row < held->rows.rows; row++) {
        double networks = 0, linear = held->predicted[LINEAR][row], y = held->rows.y[row];
        for (int level = 0; level < MC_LEVELS; level++)
            networks += advice->members[level]
                            ? held->predicted[level][row] * advice->members[level] / members
                            : 0;
        gained += (networks - linear) * (y - linear);
        ventured += (networks - linear) * (networks - linear);
        advice->mse += (networks - y) * (networks - y) / held->rows.rows;
    }
    double share = gained / ventured; /* NaN if they agree, or if the networks overflow */
    advice->network_share = share > 1 - least_blend ? 1 : share >= least_blend ? share : 0;
}

mc_advice mc_recipe_probe(const mc_recipe *recipe)
{
    int rows = recipe->train.rows, folds = count_folds(recipe);
    double work = folds * MC_LEVELS * VIEWS * epoch_share * (FOLDS - 1) / FOLDS;
    mc_advice advice = {.share_of_fit = work / (work + recipe->members)};
    if (rows < 2 * FOLDS)
        return advice;
    int first = mc_fold_at(rows, FOLDS, FOLDS - folds).first;
    holdout held = {mc_data_slice(recipe->train, first, rows - first)};
    g_autofree double *room = g_new(double, (size_t)(MC_LEVELS + 1) * held.rows.rows);
    for (int level = 0; level <= LINEAR; level++)
        held.predicted[level] = room + (size_t)level * held.rows.rows;
    for (int fold = FOLDS - folds; fold < FOLDS; fold++)
        predict_fold(recipe, fold, advice.share_of_fit / folds, &held, &advice);
    if (mc_recipe_has(recipe, MC_CHOICE))
        allot_members(&held, recipe->members, &advice);
    else
        advice.members[USUAL_LEVEL] = recipe->members;
    weigh_networks(&held, recipe->members, &advice);
    if (!mc_recipe_has(recipe, MC_BLEND) || recipe->tools->skipped_seconds)
        advice.network_share = 1;
    return advice;
}
