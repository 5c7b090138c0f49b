/* Finds out on held-out rows how much regularisation the data want, and how linear they are. */
#include "common/statistics/loss.h"
#include "worker/learners/auto/recipe.h"
#include "worker/learners/cross_fit.h"

#include <math.h>

enum { FOLDS = 5, NETWORKS_A_LEVEL = 2, LINEAR = MC_LEVELS, USUAL_LEVEL = 1 };

static const double epoch_share = 0.4;

/* A level's claim to members is its error to minus this power: 6% more error, half the claim. The
 * error is the absolute one, which a few outlying rows sway less. */
static const double sharpness = 12;

/* Nearer than this to none or all, a share is more likely noise than a reason to blend. */
static const double least_blend = 0.15;

/* The last rows, with what each level, and then least squares, predicted for them. */
typedef struct {
    mc_data rows;
    const double *predicted[MC_LEVELS + 1];
} holdout;

/* The search is a learner of its own. Its predictor has a model and an output for each level, and
 * one more for least squares. */
typedef struct {
    const mc_recipe *recipe;
    double share_of_fit; /* of one fold */
} search_settings;

static bool predict_levels(const void *state, mc_data rows, mc_context *context, double *predicted,
                           G_GNUC_UNUSED GError **error)
{
    const GPtrArray *models = state;
    for (size_t level = 0; level < models->len; level++)
        mc_model_predict(models->pdata[level], context->kernel, rows,
                         predicted + level * rows.rows);
    return true;
}

static void free_levels(void *models)
{
    g_ptr_array_unref(models);
}

static const mc_predictor_type levels_type = {predict_levels, free_levels, MC_TRAINING_ROWS_NEVER};

static void fit_levels(const mc_learner *learner, mc_data train, G_GNUC_UNUSED mc_key key,
                       mc_context *context, mc_predictor *predictor)
{
    const search_settings *s = learner->settings;
    g_autoptr(mc_transforms) transforms = mc_recipe_transforms(s->recipe, train, context->kernel);
    g_autoptr(GArray) jobs = mc_training_jobs_new();
    for (int number = 0; number < MC_LEVELS * NETWORKS_A_LEVEL; number++) {
        mc_training_job job =
            mc_recipe_job(s->recipe, transforms, number / NETWORKS_A_LEVEL, number, epoch_share);
        /* The word is part of the random key, and so must stay. */
        job.key =
            mc_key_with_number(mc_key_with_text(job.key, "probe"), (uint64_t)train.held_out_fold);
        g_array_append_val(jobs, job);
    }
    predictor->fit_flops =
        mc_transforms_flops(transforms) + mc_training_jobs_run(jobs, context, s->share_of_fit);

    GPtrArray *models = g_ptr_array_new_with_free_func((GDestroyNotify)mc_model_free);
    for (guint level = 0; level < MC_LEVELS; level++)
        g_ptr_array_add(models, mc_transforms_combine(
                                    transforms, mc_training_job_at(jobs, level * NETWORKS_A_LEVEL),
                                    NETWORKS_A_LEVEL, 1));
    g_ptr_array_add(models, mc_transforms_combine(transforms, NULL, 0, 0));
    for (guint level = 0; level < models->len; level++)
        predictor->flops_a_row += mc_model_flops_to_predict(models->pdata[level]);
    predictor->type = &levels_type;
    predictor->state = models;
}

static const mc_learner_type search_type = {.fit = fit_levels, .further_outputs = MC_LEVELS};

static int count_folds(const mc_recipe *recipe)
{
    int rows = recipe->rows, folds = 1;
    while (folds < FOLDS &&
           rows - mc_fold_at(rows, FOLDS, FOLDS - folds).first < recipe->rows_to_hold)
        folds++;
    return folds;
}

/* The members go to the levels by Sainte-Lague's rule, as seats go to parties. */
static void allot_members(const holdout *held, int members, mc_regularisation *found)
{
    double strength[MC_LEVELS];
    for (int level = 0; level < MC_LEVELS; level++)
        strength[level] = -sharpness * log(mc_mean_loss(MC_LOSS_ABSOLUTE, held->predicted[level],
                                                        held->rows.y, held->rows.rows));
    while (members-- > 0) {
        int next = 0;
        double highest = -INFINITY;
        for (int level = 0; level < MC_LEVELS; level++) {
            double claim = strength[level] - log(2 * found->members[level] + 1);
            next = claim > highest ? level : next;
            highest = fmax(highest, claim);
        }
        found->members[next]++;
    }
}

/* The least-squares weight of the networks against the linear fit. */
static void weigh_networks(const holdout *held, int members, mc_regularisation *found)
{
    double cross_products = 0, squares = 0;
    for (int row = 0; row < held->rows.rows; row++) {
        double networks = 0, linear = held->predicted[LINEAR][row], y = held->rows.y[row];
        for (int level = 0; level < MC_LEVELS; level++)
            networks += found->members[level]
                            ? held->predicted[level][row] * found->members[level] / members
                            : 0;
        cross_products += (networks - linear) * (y - linear);
        squares += (networks - linear) * (networks - linear);
        found->mse += (networks - y) * (networks - y) / held->rows.rows;
    }
    double share = cross_products / squares; /* NaN if they agree, or if the networks overflow */
    found->network_share = share > 1 - least_blend ? 1 : share >= least_blend ? share : 0;
}

mc_regularisation mc_search_regularisation(const mc_recipe *recipe, mc_data train,
                                           mc_context *context)
{
    int folds = count_folds(recipe);
    double work = folds * MC_LEVELS * NETWORKS_A_LEVEL * epoch_share * (FOLDS - 1) / FOLDS;
    mc_regularisation found = {.share_of_fit = work / (work + recipe->members)};
    if (train.rows < 2 * FOLDS)
        return found;

    mc_learner search = {&search_type, &(search_settings){recipe, found.share_of_fit / folds}};
    g_auto(mc_cross_fit_result) crossed = mc_cross_fit(
        &search, train, (mc_folds){.count = FOLDS, .first = FOLDS - folds}, recipe->key, context);
    for (int f = 0; f < crossed.folds; f++)
        found.flops = found.flops + crossed.fold[f].fit_flops + crossed.fold[f].predict_flops;
    int first = crossed.fold[0].rows.first;
    holdout held = {mc_data_slice(train, first, train.rows - first)};
    for (size_t level = 0; level <= LINEAR; level++)
        held.predicted[level] = crossed.predicted + level * train.rows + first;

    if (mc_recipe_has(recipe, MC_CHOICE))
        allot_members(&held, recipe->members, &found);
    else
        found.members[USUAL_LEVEL] = recipe->members;
    weigh_networks(&held, recipe->members, &found);
    /* A dry run's predictions mean nothing, so it takes the dearer course. */
    if (!mc_recipe_has(recipe, MC_BLEND) || context->dry_run)
        found.network_share = 1;
    return found;
}
