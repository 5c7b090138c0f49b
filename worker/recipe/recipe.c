#include "worker/recipe/recipe.h"

#include <math.h>

/* These hold at the usual number of rows. With four times as many, both are halved. */
static const double usual_rows = 1200, usual_epochs = 450;

static const struct {
    double weight_decay, dropout;
} levels[MC_LEVELS] = {{0.015, 0}, {0.05, 0}, {0.2, 0}, {0.12, 0.1}, {0.6, 0.1}};

/* A wider network takes smaller steps, and decays by as much in each. */
static const double learning_rate = 0.016, usual_width = 48;

static const double warmup = 0.05;

mc_views *mc_recipe_views(const mc_recipe *recipe, mc_data train)
{
    return mc_views_new(train, mc_recipe_has(recipe, MC_RESIDUALS),
                        mc_recipe_has(recipe, MC_WHITENING));
}

mc_trainee mc_recipe_trainee(const mc_recipe *recipe, const mc_views *views, int level, int number,
                             double epoch_share)
{
    double scarcity = sqrt(usual_rows / recipe->train.rows);
    double girth = fmax(1, mc_widths_size(&recipe->widths) / usual_width / recipe->widths.depth);
    /* A short training must decay faster, to stand for a full one. */
    double haste = epoch_share < 1 ? 2 : 1;
    mc_training training = {
        .learning_rate = learning_rate / girth,
        .warmup = mc_recipe_has(recipe, MC_WARMUP) ? warmup : 0,
        .weight_decay = levels[level].weight_decay * scarcity * girth * haste,
        .dropout = mc_recipe_has(recipe, MC_DROPOUT) ? levels[level].dropout : 0,
        .epochs = (int)ceil(usual_epochs * scarcity * epoch_share),
        .batch = MC_CHUNK,
    };
    return (mc_trainee){&recipe->widths, mc_views_examples(views, number % 2), training,
                        .key = mc_key_with_number(recipe->key, (uint64_t)number)};
}
