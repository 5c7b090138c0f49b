/* The recipe of numerics 2, which fits its views, decays and effort to the data. */
#include "worker/learners/auto/recipe.h"

static const double usual_epochs = 200, search_epochs = 60;

/* The noise is the typical error, as a share of that of the best constant. */
static const double clean = 0.15, noisy = 0.55;

/* A larger network takes smaller steps, and a shorter training decays faster. */
static mc_phase phase_for(mc_widths widths, int networks, double epochs, int rows)
{
    double factor = mc_recipe_size_factor(rows);
    double rate = 0.064 / sqrt(fmax(mc_widths_size(&widths) / 2.0, 12));
    return (mc_phase){widths,
                      networks,
                      (int)ceil(epochs),
                      rate,
                      {factor, 0.011 / rate, sqrt(usual_epochs * factor / ceil(epochs))}};
}

static double parameters_at(const mc_recipe *recipe, const mc_widths *widths, int level)
{
    return (double)mc_widths_parameters(
        widths, (int)recipe->views.wires[recipe->level[level].view[0]]->len);
}

/* With a size, the whole fit costs at most about as many epochs of the plain network as this. At
 * 1,200 rows, that is under a quarter of what it takes to cross-validate ten architectures. */
static void keep_to_budget(mc_recipe *recipe, mc_data train)
{
    static const double epochs = 2200, most_size_factor = 1.9, search_share = 0.125;
    const mc_widths *widths = &recipe->members.widths;
    double budget = epochs * fmin(mc_recipe_size_factor(train.rows), most_size_factor) *
                    (double)mc_widths_parameters(widths, train.inputs);
    double an_epoch = 0;
    for (int l = 0; l < recipe->levels; l++)
        an_epoch += parameters_at(recipe, widths, l) * recipe->folds * (MC_SEARCH_FOLDS - 1) /
                    MC_SEARCH_FOLDS;
    recipe->search = phase_for(
        *widths, 1, fmin(recipe->search.epochs, search_share * budget / an_epoch), train.rows);
    /* So short a search is a poor judge of long trainings, so its verdict counts for less. */
    recipe->sharpness /= 4;
    if (!recipe->has_given_members)
        recipe->member_budget = budget * (1 - search_share);
}

/* Whether trees find no more in the residuals of a linear fit than they often do in pure noise. */
static bool looks_linear(mc_recipe *recipe, mc_data train, mc_context *context)
{
    static const double chance_gain = 15; /* in units of one row's variance */
    if (train.objective.kind == MC_QUANTILE || mc_objective_outputs(train.objective) > 1)
        return false;
    g_autoptr(mc_predictor) linear =
        mc_learner_fit(&(mc_learner){mc_views_linear_learner(train)}, train, recipe->key, context);
    g_autofree double *residuals = g_new(double, train.rows);
    if (!mc_predictor_predict(linear, train, context, residuals, NULL))
        return false;
    for (int row = 0; row < train.rows; row++)
        residuals[row] = train.y[row] - residuals[row];
    g_auto(mc_screening) left = mc_screen((mc_data){train.rows, train.inputs, train.x, residuals});
    recipe->flops += (double)linear->fit_flops + left.flops;
    double gain = 0;
    for (int i = 0; i < train.inputs; i++)
        gain += left.importance[i] * left.rows;
    return gain < chance_gain;
}

static mc_widths no_wider_than(mc_widths widths, int most)
{
    for (int l = 0; l < widths.depth; l++)
        widths.width[l] = MIN(widths.width[l], most);
    return widths;
}

/* The decays follow the noise, but only so far, because trees see mere noise in a few smooth rows.
 * For the same reason, one view keeps the lightest decay even where little seems left to learn. */
static void list_levels(mc_recipe *recipe, double noise, bool has_little_to_learn)
{
    const double decay[MC_MOST_LEVELS / MC_VIEWS] = {fmin(noise / 4, 0.07), fmin(noise, 0.5),
                                                     3 * noise};
    for (mc_view view = 0; view < MC_VIEWS; view++)
        for (size_t d = 0; d < G_N_ELEMENTS(decay) && recipe->views.wires[view]; d++)
            if (d > 0 || view == MC_ADJUSTED_VIEW || !has_little_to_learn)
                recipe->level[recipe->levels++] = (mc_level){decay[d], 0, {view, view}};
    recipe->usual_level = has_little_to_learn ? 0 : 1;
}

void mc_recipe_fill_adaptive(mc_recipe *recipe, mc_data train, const mc_auto_settings *s,
                             mc_context *context)
{
    enum { SEARCH_WIDTH = 24 };
    static const double least_noise = 0.03;
    g_auto(mc_screening) screening = mc_screen(train);
    recipe->noise = fmax(screening.unexplained, least_noise);
    recipe->flops = screening.flops;
    recipe->is_adaptive = true;
    bool adapts = mc_recipe_has(recipe, MC_EFFORT);
    bool is_linear = adapts && looks_linear(recipe, train, context);
    recipe->least_share = is_linear ? 0.5 : 0;
    /* Ramps would take most of a size's budget, and a search as short as its own flatters them. */
    if (s->size || is_linear)
        recipe->ingredients &= ~(MC_RAMPS | MC_STEPS);
    recipe->views = mc_views_screened(train, &screening, recipe->ingredients);
    list_levels(recipe, recipe->noise * (s->size ? 0.5 : 1),
                is_linear || (adapts && recipe->noise > noisy));
    recipe->folds = mc_recipe_count_folds(train.rows, s->size ? 120 : 1500);

    mc_widths widths = recipe->members.widths;
    /* An epoch of a few rows is only a step or two, and costs next to nothing. */
    double factor = mc_recipe_size_factor(train.rows) * CLAMP(sqrt(400.0 / train.rows), 1, 3);
    recipe->search =
        phase_for(no_wider_than(widths, SEARCH_WIDTH), 1, search_epochs * factor, train.rows);
    int members = s->size ? 5 : 12;
    recipe->members =
        phase_for(widths, s->ensemble ? s->ensemble : members, usual_epochs * factor, train.rows);
    if (s->size)
        keep_to_budget(recipe, train);
}

/* On noisy data the search's networks are as good as any, and on clean data long trainings pay. */
mc_effort mc_recipe_adapt_effort(const mc_recipe *recipe, const mc_regularisation *found)
{
    static const double usual_noise = 0.25, most_epoch_factor = 3;
    enum { NOISY_WIDTH = 32 };
    mc_effort effort = {recipe->members};
    if (mc_recipe_has(recipe, MC_REUSE)) {
        double share =
            CLAMP((found->noise - clean) / (noisy - clean), 0, 1) * recipe->folds / MC_SEARCH_FOLDS;
        int replaced = (int)(share * recipe->members.networks);
        effort.reuse = (double)replaced / recipe->members.networks;
        effort.phase.networks -= replaced;
    }
    if (mc_recipe_has(recipe, MC_EFFORT) && found->noise > noisy &&
        recipe->search.widths.width[0] < effort.phase.widths.width[0])
        effort.phase.widths = no_wider_than(effort.phase.widths, NOISY_WIDTH);
    mc_allot(recipe, found, effort.phase.networks, effort.members);
    double epochs = effort.phase.epochs, an_epoch = 0;
    if (mc_recipe_has(recipe, MC_EFFORT))
        epochs *= CLAMP(usual_noise / found->noise, 1, most_epoch_factor);
    for (int l = 0; l < recipe->levels; l++)
        an_epoch += effort.members[l] * parameters_at(recipe, &effort.phase.widths, l);
    epochs = fmin(epochs, recipe->member_budget / an_epoch);
    effort.phase = phase_for(effort.phase.widths, effort.phase.networks, epochs, recipe->rows);
    return effort;
}
