#include "worker/learners/auto/recipe.h"

#include <math.h>

/* The epochs and the decays are for this many rows. Four times as many rows halve both. */
static const double usual_rows = 1200, usual_epochs = 450;

static const struct {
    double weight_decay, dropout;
} levels[MC_LEVELS] = {{0.015, 0}, {0.05, 0}, {0.2, 0}, {0.12, 0.1}, {0.6, 0.1}};

/* A wider network takes smaller steps, and decays by as much in each. */
static const double learning_rate = 0.016, usual_width = 48;

static const double warmup = 0.05;

mc_transforms *mc_recipe_transforms(const mc_recipe *recipe, mc_data train, mc_context *context)
{
    return mc_transforms_new(train, mc_recipe_has(recipe, MC_RESIDUALS),
                             mc_recipe_has(recipe, MC_WHITENING), context);
}

mc_training_job mc_recipe_job(const mc_recipe *recipe, const mc_transforms *transforms, int level,
                              int number, double epoch_share)
{
    double size_factor = sqrt(usual_rows / recipe->rows);
    double width_ratio =
        fmax(1, mc_widths_size(&recipe->widths) / usual_width / recipe->widths.depth);
    /* A short training must decay faster, to stand for a full one. */
    double decay_boost = epoch_share < 1 ? 2 : 1;
    mc_training training = {
        .learning_rate = learning_rate / width_ratio,
        .warmup = mc_recipe_has(recipe, MC_WARMUP) ? warmup : 0,
        .weight_decay = levels[level].weight_decay * size_factor * width_ratio * decay_boost,
        .dropout = mc_recipe_has(recipe, MC_DROPOUT) ? levels[level].dropout : 0,
        .epochs = (int)ceil(usual_epochs * size_factor * epoch_share),
        .batch = MC_CHUNK,
    };
    return (mc_training_job){&recipe->widths, mc_transforms_examples(transforms, number % 2),
                             training, .key = mc_key_with_number(recipe->key, (uint64_t)number)};
}
