/* One recipe that needs no settings. */
#include "worker/estimators/estimator.h"
#include "worker/recipe/recipe.h"
#include "worker/tools/optimum.h"

#include <math.h>

enum { DEPTH = 3, NARROWEST = 32, WIDEST = 96 };

/* With a size, it costs under half of what cross-validating ten architectures does. */
static const struct {
    int members, rows_to_hold;
} thrifty = {6, 240}, thorough = {10, 1000};

/* A member is broken if its training error is this many times both the best member's, and the
 * probes' on held-out rows. */
static const double stunted = 3;

typedef struct {
    int size, ensemble; /* 0 for the recipe's own */
    int omitted;
} settings;

static bool read_omitted(const mc_setting *setting, const mc_node *value, void *field,
                         GError **error)
{
    for (int i = 0, bit = 0; i < mc_node_length(value); i++) {
        if (!mc_read_choice(setting, mc_node_element((mc_node *)value, i), &bit, error))
            return false;
        *(int *)field |= 1 << bit;
    }
    return true;
}

/* In the order of mc_ingredient. */
static const char *const ingredients[] = {"choice",    "dropout", "blend", "residuals",
                                          "whitening", "warmup",  NULL};

static char *spell_omitted(const void *field)
{
    GString *list = g_string_new(NULL);
    for (int bit = 0; ingredients[bit]; bit++)
        if (*(const int *)field >> bit & 1)
            g_string_append_printf(list, "%s%s", list->len ? ", " : "", ingredients[bit]);
    return g_string_free(list, FALSE);
}

static const mc_setting table[] = {
    {"size", mc_read_integer, offsetof(settings, size), "auto", .least = 1, .most = MC_MAX_SIZE,
     .zero_word = "auto"},
    {"ensemble", mc_read_integer, offsetof(settings, ensemble), "auto", .least = 1,
     .most = MC_MAX_ENSEMBLE, .zero_word = "auto"},
    {"omit", read_omitted, offsetof(settings, omitted), .choices = ingredients,
     .canonical = spell_omitted},
    {0},
};

static bool propose(mc_proposal *proposal, GError **error)
{
    const settings *s = proposal->variant->settings;
    int width = CLAMP((int)(2 * sqrt(proposal->scenario->shape.train)), NARROWEST, WIDEST);
    mc_search search = {.inputs = proposal->inputs,
                        .size = s->size ? s->size : DEPTH * width,
                        .depth = s->size ? MC_FREE_DEPTH : DEPTH,
                        .max_depth = MC_USUAL_MAX_DEPTH,
                        .bound = mc_bound_name_at(0),
                        .solver = mc_solver_name_at(0),
                        .goal = "max"};
    /* The bound says nothing of layers that are narrower than the inputs. */
    mc_widths widths = {DEPTH, {width, width, width}};
    if ((s->size || width >= search.inputs) &&
        !mc_find_optimum(proposal->tools, &search, &widths, error))
        return false;
    g_autofree char *text = mc_widths_to_text(&widths);
    mc_proposal_add(proposal, text);
    return true;
}

/* The probes divide the rows once more, and each makes a prediction for the held-out ones. */
static double own_bytes(const mc_candidate *candidate, double rows, int inputs)
{
    const settings *s = candidate->variant->settings;
    return rows * (inputs + MC_LEVELS) * sizeof(double) +
           mc_candidate_network_bytes(candidate, inputs, MAX(s->ensemble, 2 * MC_LEVELS));
}

/* The probes' error alone would not do: the held-out rows may be the easy ones. */
static double expected_error(const mc_advice *advice, const mc_views *views, const GArray *members)
{
    double least = INFINITY;
    for (guint k = 0; k < members->len; k++)
        if (mc_trainee_at(members, k)->status != MC_DIVERGED)
            least = fmin(least, mc_views_error(views, mc_trainee_at(members, k)));
    return fmax(least, advice->mse);
}

static void train_members(const mc_recipe *recipe, const mc_advice *advice, const mc_views *views,
                          GArray *members, mc_fit *result)
{
    for (int level = 0; level < MC_LEVELS; level++)
        for (int k = 0; k < advice->members[level]; k++) {
            mc_trainee member = mc_recipe_trainee(recipe, views, level, (int)members->len, 1);
            g_array_append_val(members, member);
        }
    result->flops += mc_trainees_train(members, recipe->tools, 1 - advice->share_of_fit);
    int unsound = 0;
    double expected = expected_error(advice, views, members);
    for (guint k = 0; k < members->len; k++) {
        mc_trainee *member = mc_trainee_at(members, k);
        /* Where little is left to learn, a constant is a sound answer. */
        double most_error = (member->status == MC_OK ? stunted : 1) * expected;
        if (member->status != MC_DIVERGED)
            member->status = mc_views_error(views, member) > most_error ? MC_COLLAPSED : MC_OK;
        unsound += member->status != MC_OK;
        result->dead_units += member->status == MC_OK ? member->dead_units : 0;
    }
    mc_fit_note_left_out(result, unsound, (int)members->len);
}

static void fit(const mc_fit_request *request, mc_fit *result)
{
    const settings *s = request->candidate->variant->settings;
    int members = s->size ? thrifty.members : thorough.members;
    mc_recipe recipe = {.train = request->train,
                        .members = s->ensemble ? s->ensemble : members,
                        .rows_to_hold = s->size ? thrifty.rows_to_hold : thorough.rows_to_hold,
                        .omitted = s->omitted,
                        .key = request->key,
                        .tools = request->tools};
    mc_widths_from_text(request->candidate->widths, &recipe.widths);
    mc_advice advice = mc_recipe_probe(&recipe);
    g_autoptr(mc_views) views = mc_recipe_views(&recipe, request->train);
    g_autoptr(GArray) trainees = mc_trainees_new();
    result->flops = advice.flops + mc_views_flops(views);
    if (advice.network_share > 0)
        train_members(&recipe, &advice, views, trainees, result);
    result->model = mc_views_combine(views, (mc_trainee *)(void *)trainees->data,
                                     (int)trainees->len, advice.network_share);
    result->parameters = mc_model_parameters(result->model);
    const int *at = advice.members;
    g_snprintf(result->chosen, sizeof result->chosen,
               "\"members\": [%d, %d, %d, %d, %d], \"network_share\": %.3g", at[0], at[1], at[2],
               at[3], at[4], result->model->networks->len ? advice.network_share : 0);
}

const mc_estimator mc_estimator_auto = {.member = {"auto", table, sizeof(settings)},
                                        .propose = propose,
                                        .fit = fit,
                                        .own_bytes = own_bytes};
