/* One recipe that needs no settings. */
#include "worker/learners/auto/recipe.h"
#include "worker/learners/candidates.h"
#include "worker/learners/optimum.h"

#include <math.h>

enum { DEPTH = 3, NARROWEST = 32, WIDEST = 96 };

/* With a size, it costs under half of what cross-validating ten architectures does. */
static const struct {
    int members, rows_to_hold;
} with_size = {6, 240}, without_size = {10, 1000};

/* A member is broken if its training error is this many times both the best member's, and the
 * search's error on held-out rows. */
static const double most_error_ratio = 3;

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
    const settings *s = proposal->settings;
    int width = CLAMP((int)(2 * sqrt(proposal->request.rows)), NARROWEST, WIDEST);
    mc_search search = {.inputs = proposal->request.inputs,
                        .size = s->size ? s->size : DEPTH * width,
                        .depth = s->size ? MC_FREE_DEPTH : DEPTH,
                        .max_depth = MC_USUAL_MAX_DEPTH,
                        .bound = mc_bound_name_at(0),
                        .solver = mc_solver_name_at(0),
                        .goal = "max"};
    /* The bound says nothing of layers that are narrower than the inputs. */
    mc_widths widths = {DEPTH, {width, width, width}};
    if ((s->size || width >= search.inputs) &&
        !mc_find_optimum(proposal->context, &search, &widths, error))
        return false;
    mc_proposal_add(proposal, &widths);
    return true;
}

/* The search copies the rows once more, and keeps a prediction of each level for each row. */
static double own_bytes(const mc_learner *learner, double rows, int inputs)
{
    const settings *s = learner->settings;
    return rows * (inputs + MC_LEVELS) * sizeof(double) +
           mc_learner_network_bytes(learner, inputs, MAX(s->ensemble, 2 * MC_LEVELS));
}

/* The search's error alone would not do, because the held-out rows may be the easy ones. */
static double expected_error(const mc_regularisation *found, const mc_transforms *transforms,
                             const GArray *members)
{
    double least = INFINITY;
    for (guint k = 0; k < members->len; k++)
        if (mc_training_job_at(members, k)->status != MC_DIVERGED)
            least = fmin(least, mc_transforms_error(transforms, mc_training_job_at(members, k)));
    return fmax(least, found->loss);
}

/* Returns the flops. */
static double train_members(const mc_recipe *recipe, const mc_regularisation *found,
                            const mc_transforms *transforms, GArray *members, mc_context *context)
{
    for (int level = 0; level < MC_LEVELS; level++)
        for (int k = 0; k < found->members[level]; k++) {
            mc_training_job member = mc_recipe_job(recipe, transforms, level, (int)members->len, 1);
            g_array_append_val(members, member);
        }
    return mc_training_jobs_run(members, context, 1 - found->share_of_fit);
}

static void judge_members(const mc_regularisation *found, const mc_transforms *transforms,
                          GArray *members, mc_predictor *predictor)
{
    int unsound = 0;
    double expected = expected_error(found, transforms, members);
    for (guint k = 0; k < members->len; k++) {
        mc_training_job *member = mc_training_job_at(members, k);
        /* Where little is left to learn, a constant is a sound answer. */
        double most_error = (member->status == MC_OK ? most_error_ratio : 1) * expected;
        if (member->status != MC_DIVERGED)
            member->status =
                mc_transforms_error(transforms, member) > most_error ? MC_COLLAPSED : MC_OK;
        unsound += member->status != MC_OK;
        predictor->dead_units += member->status == MC_OK ? member->dead_units : 0;
    }
    mc_predictor_note_left_out(predictor, unsound, (int)members->len);
}

static mc_pairs *describe_choices(const mc_regularisation *found, const mc_model *model)
{
    const int *at = found->members;
    char share[G_ASCII_DTOSTR_BUF_SIZE];
    g_ascii_formatd(share, sizeof share, "%.3g",
                    model->networks->len ? found->blend.network_share : 0);
    mc_pairs *chosen = mc_pairs_new();
    mc_pairs_add(chosen, "members", "[%d, %d, %d, %d, %d]", at[0], at[1], at[2], at[3], at[4]);
    mc_pairs_add(chosen, "network_share", "%s", share);
    g_ascii_formatd(share, sizeof share, "%.3g", found->blend.confidence);
    if (model->objective.kind == MC_LOGISTIC)
        mc_pairs_add(chosen, "confidence", "%s", share);
    return chosen;
}

static void fit(const mc_learner *learner, mc_data train, mc_key key, mc_context *context,
                mc_predictor *predictor)
{
    const settings *s = learner->settings;
    int usual_members = s->size ? with_size.members : without_size.members;
    mc_recipe recipe = {.rows = train.rows,
                        .widths = mc_widths_unpack(learner->widths),
                        .members = s->ensemble ? s->ensemble : usual_members,
                        .rows_to_hold =
                            s->size ? with_size.rows_to_hold : without_size.rows_to_hold,
                        .omitted = s->omitted,
                        .key = key};
    mc_regularisation found = mc_search_regularisation(&recipe, train, context);
    g_autoptr(mc_transforms) transforms = mc_recipe_transforms(&recipe, train, context);
    g_autoptr(GArray) members = mc_training_jobs_new();
    double flops = found.flops + mc_transforms_flops(transforms);
    if (found.blend.network_share > 0) {
        flops += train_members(&recipe, &found, transforms, members, context);
        judge_members(&found, transforms, members, predictor);
    }
    mc_model *model = mc_transforms_combine(transforms, (mc_training_job *)(void *)members->data,
                                            (int)members->len, found.blend);
    mc_predictor_set_model(predictor, model);
    predictor->fit_flops = flops;
    predictor->may_be_constant = train.objective.kind != MC_SQUARED && model->networks->len == 0;
    predictor->chosen = describe_choices(&found, model);
}

const mc_learner_type mc_learner_auto = {
    .plugin = {"auto", table, sizeof(settings), .objectives = MC_ALL_OBJECTIVES},
    .propose = propose,
    .fit = fit,
    .own_bytes = own_bytes};
