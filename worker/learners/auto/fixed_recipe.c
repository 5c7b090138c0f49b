/* The recipe of numerics 1, which spends the same effort on all data. */
#include "worker/learners/auto/recipe.h"

void mc_recipe_fill_fixed(mc_recipe *recipe, mc_data train, const mc_auto_settings *s)
{
    static const double levels[][2] = {{0.015, 0}, {0.05, 0}, {0.2, 0}, {0.12, 0.1}, {0.6, 0.1}};
    static const double epochs = 450, search_share = 0.4, learning_rate = 0.016, usual_width = 48;
    recipe->ingredients &= MC_RAMPS - 1; /* It has none of the later ones. */
    recipe->views = mc_views_unscreened(train, recipe->ingredients);
    recipe->levels = G_N_ELEMENTS(levels);
    recipe->usual_level = 1;
    for (int l = 0; l < recipe->levels; l++)
        recipe->level[l] =
            (mc_level){levels[l][0], levels[l][1], {MC_PLAIN_VIEW, MC_ADJUSTED_VIEW}};
    recipe->folds = mc_recipe_count_folds(train.rows, s->size ? 240 : 1000);

    /* A wider network takes smaller steps, and decays by as much in each. */
    mc_widths widths = recipe->members.widths;
    double width_ratio = fmax(1, mc_widths_size(&widths) / usual_width / widths.depth);
    double factor = mc_recipe_size_factor(train.rows);
    int members = s->ensemble ? s->ensemble : s->size ? 6 : 10;
    /* The order of the decay factors is part of the numbers. */
    recipe->members = (mc_phase){widths,
                                 members,
                                 (int)ceil(epochs * factor),
                                 learning_rate / width_ratio,
                                 {factor, width_ratio, 1}};
    recipe->search = (mc_phase){widths,
                                2,
                                (int)ceil(epochs * factor * search_share),
                                learning_rate / width_ratio,
                                {factor, width_ratio, 2}};
}
