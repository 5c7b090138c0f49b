/* Finds out on held-out rows how much regularisation the data want, and how linear they are. */
#include "common/statistics/loss.h"
#include "worker/learners/auto/recipe.h"
#include "worker/learners/cross_fit.h"

#include <math.h>
#include <string.h>

enum { FOLDS = 5, NETWORKS_A_LEVEL = 2, LINEAR = MC_LEVELS, CONSTANT, USUAL_LEVEL = 1 };

static const double epoch_share = 0.4;

/* A level's claim to members is its error to minus this power: 6% more error, half the claim. In
 * place of the squared error stands the absolute one, which a few outlying rows sway less. */
static const double sharpness = 12;

/* Nearer than this to none or all, a share is more likely noise than a reason to blend. */
static const double least_blend = 0.15;

/* The last rows, with the links that each level, the linear fit and the best constant gave them. */
typedef struct {
    mc_data rows;
    size_t values; /* in each [output][row] */
    const double *link[CONSTANT + 1];
} holdout;

/* The search is a learner of its own. Its predictor has a model and an output for each level, and
 * one more for the linear fit. */
typedef struct {
    const mc_recipe *recipe;
    double share_of_fit; /* of one fold */
} search_settings;

static void fit_levels(const mc_learner *learner, mc_data train, G_GNUC_UNUSED mc_key key,
                       mc_context *context, mc_predictor *predictor)
{
    const search_settings *s = learner->settings;
    g_autoptr(mc_transforms) transforms = mc_recipe_transforms(s->recipe, train, context);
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

    GPtrArray *models = mc_models_new();
    for (guint level = 0; level < MC_LEVELS; level++)
        g_ptr_array_add(models, mc_transforms_combine(
                                    transforms, mc_training_job_at(jobs, level * NETWORKS_A_LEVEL),
                                    NETWORKS_A_LEVEL, (mc_blend){1, 1}));
    g_ptr_array_add(models, mc_transforms_combine(transforms, NULL, 0, (mc_blend){0, 1}));
    mc_predictor_set_links_of(predictor, models);
}

static const mc_learner_type search_type = {
    .fit = fit_levels, .further_outputs = MC_LEVELS, .allows_absent_classes = true};

static int count_folds(const mc_recipe *recipe)
{
    int rows = recipe->rows, folds = 1;
    while (folds < FOLDS &&
           rows - mc_fold_at(rows, FOLDS, FOLDS - folds).first < recipe->rows_to_hold)
        folds++;
    return folds;
}

static double loss_of_blend(const holdout *held, const double *networks, mc_blend blend)
{
    g_autofree double *link = g_new(double, held->values);
    for (size_t i = 0; i < held->values; i++) {
        double linear = held->link[LINEAR][i], constant = held->link[CONSTANT][i];
        link[i] = constant + blend.confidence *
                                 (linear + blend.network_share * (networks[i] - linear) - constant);
    }
    return mc_mean_loss_of_links(held->rows.objective, link, held->rows.y, held->rows.rows);
}

/* Networks that classify their training rows well are too sure of other rows. This finds how far
 * to trust them, and returns the loss with that. */
static double calibrate(const holdout *held, const double *networks, mc_blend *blend)
{
    double least = INFINITY;
    bool is_free = held->rows.objective.kind == MC_LOGISTIC;
    for (int step = is_free ? -12 : 0; step <= (is_free ? 2 : 0); step++) {
        mc_blend tried = {blend->network_share, exp2(step / 6.0)};
        double loss = loss_of_blend(held, networks, tried);
        *blend = loss < least ? tried : *blend;
        least = fmin(least, loss);
    }
    return least;
}

static double error_of_level(const holdout *held, int level)
{
    if (held->rows.objective.kind != MC_SQUARED)
        return calibrate(held, held->link[level], &(mc_blend){1, 1});
    return mc_mean_loss(MC_LOSS_ABSOLUTE, (mc_predictions){held->link[level]}, held->rows.y,
                        held->rows.rows);
}

/* The members go to the levels by Sainte-Lague's rule, as seats go to parties. */
static void allot_members(const holdout *held, int members, mc_regularisation *found)
{
    double strength[MC_LEVELS];
    for (int level = 0; level < MC_LEVELS; level++)
        strength[level] = -sharpness * log(error_of_level(held, level));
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
static void blend_by_least_squares(const holdout *held, const double *networks,
                                   mc_regularisation *found)
{
    double cross_products = 0, squares = 0;
    for (int row = 0; row < held->rows.rows; row++) {
        double linear = held->link[LINEAR][row], y = held->rows.y[row];
        cross_products += (networks[row] - linear) * (y - linear);
        squares += (networks[row] - linear) * (networks[row] - linear);
        found->loss += (networks[row] - y) * (networks[row] - y) / held->rows.rows;
    }
    double share = cross_products / squares; /* NaN if they agree, or if the networks overflow */
    found->blend.network_share = share > 1 - least_blend ? 1 : share >= least_blend ? share : 0;
}

static void blend_by_search(const holdout *held, const double *networks, mc_regularisation *found)
{
    enum { STEPS = 5 };
    double least = loss_of_blend(held, networks, found->blend);
    for (int step = 1; step <= STEPS; step++) {
        mc_blend tried = {(double)step / STEPS, 1};
        found->loss = calibrate(held, networks, &tried);
        found->blend = found->loss < least ? tried : found->blend;
        least = fmin(least, found->loss);
    }
}

static void weigh_networks(const holdout *held, int members, mc_regularisation *found)
{
    g_autofree double *networks = g_new0(double, held->values);
    for (int level = 0; level < MC_LEVELS; level++)
        for (size_t i = 0; found->members[level] && i < held->values; i++)
            networks[i] += held->link[level][i] * found->members[level] / members;
    (held->rows.objective.kind == MC_SQUARED ? blend_by_least_squares
                                             : blend_by_search)(held, networks, found);
}

/* Adds the best constant's links to the others. The caller frees the result. */
static double *gather_links(holdout *held, mc_data train, const double *others,
                            const mc_kernel *kernel)
{
    held->values = (size_t)held->rows.rows * mc_objective_outputs(train.objective);
    double *links = g_new(double, (CONSTANT + 1) * held->values);
    memcpy(links, others, CONSTANT * held->values * sizeof *links);
    g_autoptr(mc_model) constant = mc_model_for(train, MC_STANDARDIZE_BOTH);
    mc_model_links(constant, kernel, held->rows, links + CONSTANT * held->values);
    for (size_t i = 0; i <= CONSTANT; i++)
        held->link[i] = links + i * held->values;
    return links;
}

mc_regularisation mc_search_regularisation(const mc_recipe *recipe, mc_data train,
                                           mc_context *context)
{
    int folds = count_folds(recipe);
    double work = folds * MC_LEVELS * NETWORKS_A_LEVEL * epoch_share * (FOLDS - 1) / FOLDS;
    mc_regularisation found = {.blend = {0, 1}, .share_of_fit = work / (work + recipe->members)};
    if (mc_data_most_folds(train) < 2 * FOLDS)
        return found;

    mc_learner search = {&search_type, &(search_settings){recipe, found.share_of_fit / folds}};
    g_auto(mc_cross_fit_result) crossed = mc_cross_fit(
        &search, train, (mc_folds){.count = FOLDS, .first = FOLDS - folds}, recipe->key, context);
    for (int f = 0; f < crossed.folds; f++)
        found.flops = found.flops + crossed.fold[f].fit_flops + crossed.fold[f].predict_flops;
    int first = mc_cross_fit_keep_held_out(&crossed, train.rows,
                                           mc_learner_outputs(&search, train.objective));
    holdout held = {mc_data_slice(train, first, train.rows - first)};
    double *links = gather_links(&held, train, crossed.predicted, context->kernel);

    if (mc_recipe_has(recipe, MC_CHOICE))
        allot_members(&held, recipe->members, &found);
    else
        found.members[USUAL_LEVEL] = recipe->members;
    weigh_networks(&held, recipe->members, &found);
    /* A dry run's predictions mean nothing, so it takes the dearer course. */
    if (!mc_recipe_has(recipe, MC_BLEND) || context->dry_run)
        found.blend.network_share = 1;
    g_free(links);
    return found;
}
