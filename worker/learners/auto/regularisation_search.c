/* Finds out on held-out rows how much regularisation the data want, and how linear they are. */
#include "common/statistics/loss.h"
#include "worker/learners/auto/recipe.h"
#include "worker/learners/cross_fit.h"

#include <math.h>

enum { FOLDS = MC_SEARCH_FOLDS };

/* Nearer than this to none or all, a share is more likely noise than a reason to blend. */
static const double least_blend = 0.15;

/* The last rows, with the links that each level, the linear fit and the best constant gave them. */
typedef struct {
    mc_data rows;
    size_t values; /* in each [output][row] */
    const double *link[MC_MOST_LEVELS], *linear, *constant;
} holdout;

/* The search is a learner of its own. Its predictor has a model and an output for each level, and
 * one more for the linear fit. */
typedef struct {
    const mc_recipe *recipe;
    double share_of_fit; /* of one fold */
    GPtrArray **models;  /* Each fold leaves its models in its own place here. */
} search_settings;

static void fit_levels(const mc_learner *learner, mc_data train, G_GNUC_UNUSED mc_key key,
                       mc_context *context, mc_predictor *predictor)
{
    const search_settings *s = learner->settings;
    const mc_recipe *recipe = s->recipe;
    int each = recipe->search.networks;
    g_autoptr(mc_transforms) transforms = mc_transforms_new(train, &recipe->views, context);
    g_autoptr(GArray) jobs = mc_training_jobs_new();
    for (int number = 0; number < recipe->levels * each; number++) {
        mc_training_job job =
            mc_recipe_job(recipe, &recipe->search, transforms, number / each, number);
        /* The word is part of the random key, and so must stay. */
        job.key =
            mc_key_with_number(mc_key_with_text(job.key, "probe"), (uint64_t)train.held_out_fold);
        g_array_append_val(jobs, job);
    }
    predictor->fit_flops =
        mc_transforms_flops(transforms) + mc_training_jobs_run(jobs, context, s->share_of_fit);

    GPtrArray *models = mc_models_new();
    for (int level = 0; level < recipe->levels; level++)
        g_ptr_array_add(models, mc_transforms_combine(
                                    transforms, mc_training_job_at(jobs, (guint)(level * each)),
                                    each, (mc_blend){1, 1}));
    g_ptr_array_add(models, mc_transforms_combine(transforms, NULL, 0, (mc_blend){0, 1}));
    s->models[train.held_out_fold] = g_ptr_array_ref(models);
    mc_predictor_set_links_of(predictor, models);
}

static double loss_of_blend(const holdout *held, const double *networks, mc_blend blend)
{
    g_autofree double *link = g_new(double, held->values);
    for (size_t i = 0; i < held->values; i++) {
        double linear = held->linear[i], constant = held->constant[i];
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

/* In place of the squared error stands the absolute one, which a few outlying rows sway less. */
static double error_of(const holdout *held, const double *links)
{
    if (held->rows.objective.kind != MC_SQUARED)
        return calibrate(held, links, &(mc_blend){1, 1});
    return mc_mean_loss(MC_LOSS_ABSOLUTE, (mc_predictions){links}, held->rows.y, held->rows.rows);
}

/* The least-squares weight of the networks against the linear fit. */
static void blend_by_least_squares(const holdout *held, const double *networks,
                                   mc_regularisation *found)
{
    double cross_products = 0, squares = 0;
    for (int row = 0; row < held->rows.rows; row++) {
        double linear = held->linear[row], y = held->rows.y[row];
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

/* Sets the found noise from the networks' links. */
static void measure_noise(const holdout *held, const double *networks, mc_regularisation *found)
{
    double ratio = error_of(held, networks) / error_of(held, held->constant);
    /* A log loss or a deviance grows as the square of an error. */
    ratio = mc_objective_has_link(held->rows.objective) ? sqrt(ratio) : ratio;
    found->noise = ratio < 1 ? ratio : 1;
}

static void weigh_networks(const holdout *held, const mc_recipe *recipe, mc_regularisation *found)
{
    int seats = recipe->members.networks, allotted[MC_MOST_LEVELS];
    mc_allot(recipe, found, seats, allotted);
    g_autofree double *networks = g_new0(double, held->values);
    for (int level = 0; level < recipe->levels; level++)
        for (size_t i = 0; allotted[level] && i < held->values; i++)
            networks[i] += held->link[level][i] * allotted[level] / seats;
    (held->rows.objective.kind == MC_SQUARED ? blend_by_least_squares
                                             : blend_by_search)(held, networks, found);
    if (found->blend.network_share < recipe->least_share)
        found->blend = (mc_blend){0, 1};
    measure_noise(held, networks, found);
}

static void score_levels(holdout held, const double *links, const mc_recipe *recipe,
                         mc_regularisation *found)
{
    held.linear = links + recipe->levels * held.values;
    for (int level = 0; level < recipe->levels; level++) {
        held.link[level] = links + level * held.values;
        if (mc_recipe_has(recipe, MC_CHOICE))
            found->strength[level] = -recipe->sharpness * log(error_of(&held, held.link[level]));
        else
            found->strength[level] = level == recipe->usual_level ? 0 : -INFINITY;
    }
    weigh_networks(&held, recipe, found);
}

static double work_of(const mc_phase *phase, int inputs)
{
    return (double)phase->networks * phase->epochs *
           (double)mc_widths_parameters(&phase->widths, inputs);
}

mc_regularisation mc_search_regularisation(const mc_recipe *recipe, mc_data train,
                                           mc_context *context)
{
    double work = work_of(&recipe->search, train.inputs) * recipe->levels * recipe->folds *
                  (FOLDS - 1) / FOLDS;
    mc_regularisation found = {.blend = {0, 1},
                               .noise = 1,
                               .share_of_fit =
                                   work / (work + work_of(&recipe->members, train.inputs))};
    if (mc_data_most_folds(train) < 2 * FOLDS)
        return found;

    mc_learner_type type = {
        .fit = fit_levels, .further_outputs = recipe->levels, .allows_absent_classes = true};
    mc_learner search = {
        &type, &(search_settings){recipe, found.share_of_fit / recipe->folds, found.models}};
    g_auto(mc_cross_fit_result) crossed =
        mc_cross_fit(&search, train, (mc_folds){.count = FOLDS, .first = FOLDS - recipe->folds},
                     recipe->key, context);
    for (int f = 0; f < crossed.folds; f++)
        found.flops = found.flops + crossed.fold[f].fit_flops + crossed.fold[f].predict_flops;
    int first = mc_cross_fit_keep_held_out(&crossed, train.rows,
                                           mc_learner_outputs(&search, train.objective));
    mc_data rows = mc_data_slice(train, first, train.rows - first);
    size_t values = (size_t)rows.rows * mc_objective_outputs(train.objective);
    g_autofree double *constant_links = g_new(double, values);
    g_autoptr(mc_model) constant = mc_model_for(train, MC_STANDARDIZE_BOTH);
    mc_model_links(constant, context->kernel, rows, constant_links);
    score_levels((holdout){rows, values, .constant = constant_links}, crossed.predicted, recipe,
                 &found);

    /* A dry run's predictions mean nothing, so it trains members, as long as the trees suggest. */
    if (!mc_recipe_has(recipe, MC_BLEND) || context->dry_run)
        found.blend.network_share = 1;
    found.noise = context->dry_run ? recipe->noise : found.noise;
    return found;
}

void mc_regularisation_clear(mc_regularisation *found)
{
    for (int f = 0; f < FOLDS; f++)
        g_clear_pointer(&found->models[f], g_ptr_array_unref);
}
