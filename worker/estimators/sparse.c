#include "worker/estimators/sparse.h"

#include "common/base/text.h"
#include "common/formula/formula.h"
#include "worker/estimators/ensemble.h"

#include <math.h>
#include <string.h>

/* The theorem's orders. It leaves the constants open, and asks for a width of order n, which is out
 * of reach; docs/rates.md says how these were chosen. */
#define DEFAULT_DEPTH "log(train)/3"
#define DEFAULT_WIDTH "10*train^0.15"
#define DEFAULT_ACTIVE "(train * phi + 14) * log(train)"

/* Without a structure, `active` is chosen among this many, each twice the one before. */
enum { ACTIVE_CANDIDATES = 6, FEWEST_ACTIVE = 40 };

typedef struct {
    mc_training training;
    const mc_node *depth, *width, *active;
    double limit;
} settings;

static char *spell_formula(const void *field)
{
    return mc_text_without_spaces((*(const mc_node *const *)field)->text);
}

static const mc_setting table[] = {
    {"depth", mc_read_node, offsetof(settings, depth), .fallback = DEFAULT_DEPTH,
     .canonical = spell_formula},
    {"width", mc_read_node, offsetof(settings, width), .fallback = DEFAULT_WIDTH,
     .canonical = spell_formula},
    {"active", mc_read_node, offsetof(settings, active), .fallback = "auto",
     .canonical = spell_formula},
    {"limit", mc_read_number, offsetof(settings, limit), "1", .above_least = true,
     .most = INFINITY},
    {.more = mc_training_settings},
};

static int count_candidates(const void *chosen, const mc_structure *structure)
{
    return mc_node_is(((const settings *)chosen)->active, "auto") && !structure->stages
               ? ACTIVE_CANDIDATES
               : 1;
}

typedef struct {
    const mc_vary_point *point;
    double train, inputs, phi;
} sizes;

static sizes sizes_of(const mc_scenario *scenario, int inputs)
{
    double train = scenario->shape.train;
    return (sizes){&scenario->point, train, inputs,
                   pow(train, mc_structure_exponent(&scenario->source->structure))};
}

static double *bind_size(const char *name, void *context, GError **error)
{
    sizes *known = context;
    int v = mc_vary_find(known->point, name);
    double *value = !strcmp(name, "train")    ? &known->train
                    : !strcmp(name, "inputs") ? &known->inputs
                    : !strcmp(name, "phi")    ? &known->phi
                    : v >= 0 ? &known->point->vary[v].number[known->point->choice[v]]
                             : NULL;
    if (value && !isnan(*value))
        return value;
    if (value == &known->phi)
        mc_error_set(error, MC_BAD_INPUT, "phi needs a `structure` on the data source");
    else
        mc_error_set(error, MC_BAD_INPUT,
                     "unknown name \"%s\"; choose train, inputs, phi or a numeric vary name", name);
    return NULL;
}

/* The formula's value, rounded up. It works on a copy, as the study belongs to all threads. */
static bool evaluate(const char *key, const char *text, sizes *known, int most, int *value,
                     GError **error)
{
    g_autoptr(mc_document) scratch = mc_document_new("");
    mc_node *node = mc_node_scalar(mc_node_new(scratch, MC_SCALAR, 0, 0), text);
    g_autoptr(mc_formula) formula = mc_formula_new(node, bind_size, known, NULL, error);
    if (!formula) {
        g_prefix_error(error, "in `%s`: ", key);
        return false;
    }
    double rounded = ceil(mc_formula_value(formula) * (1 - 1e-12)); /* 0.07 * 100 is 7 */
    if (!(rounded >= 1 && rounded <= most))
        return mc_refuse(error, "`%s` comes to %g, and must be from 1 to %d", key, rounded, most);
    *value = (int)rounded;
    return true;
}

static bool prescribe(const char *depth, const char *width, const char *active, sizes known,
                      mc_prescription *shape, GError **error)
{
    return evaluate("depth", depth, &known, MC_MAX_DEPTH, &shape->depth, error) &&
           evaluate("width", width, &known, MC_MAX_SIZE / shape->depth, &shape->width, error) &&
           evaluate("active", active, &known, G_MAXINT, &shape->active, error);
}

mc_prescription mc_sparse_prescription(const mc_scenario *scenario)
{
    mc_prescription shape = {0};
    prescribe(DEFAULT_DEPTH, DEFAULT_WIDTH, DEFAULT_ACTIVE,
              sizes_of(scenario, scenario->shape.inputs), &shape, NULL);
    return shape;
}

static bool propose(mc_proposal *proposal, GError **error)
{
    const settings *s = proposal->variant->settings;
    bool choosing = proposal->variant->candidates > 1;
    const char *active = choosing                        ? "1"
                         : mc_node_is(s->active, "auto") ? DEFAULT_ACTIVE
                                                         : s->active->text;
    mc_prescription shape = {0};
    if (!prescribe(s->depth->text, s->width->text, active,
                   sizes_of(proposal->scenario, proposal->inputs), &shape, error))
        return false;
    mc_widths widths = {.depth = shape.depth};
    for (int l = 0; l < shape.depth; l++)
        widths.width[l] = shape.width;
    g_autofree char *text = mc_widths_to_text(&widths);
    if (!choosing && shape.active <= shape.depth)
        mc_proposal_warn(
            proposal, "%d active parameters cannot join the inputs to the output through %d layers",
            shape.active, shape.depth);
    for (int i = 0; i < proposal->variant->candidates; i++)
        mc_proposal_add_value(proposal, text, "active",
                              choosing ? FEWEST_ACTIVE << i : shape.active);
    return true;
}

static double own_bytes(const mc_candidate *candidate, G_GNUC_UNUSED double rows, int inputs)
{
    enum { ARRAYS_TO_PRUNE = 3 };
    return mc_candidate_network_bytes(candidate, inputs, 1 + ARRAYS_TO_PRUNE);
}

static void fit(const mc_fit_request *request, mc_fit *result)
{
    const settings *s = request->candidate->variant->settings;
    mc_fit_networks(request, 1, &(mc_sparsity){(int)request->candidate->value, s->limit}, result);
}

const mc_estimator mc_estimator_sparse = {
    .member = {"sparse", table, sizeof(settings), count_candidates, .reads_structure = true},
    .propose = propose,
    .fit = fit,
    .own_bytes = own_bytes,
    .trains_by_keys = true};
