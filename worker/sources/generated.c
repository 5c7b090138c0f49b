/* A source whose data come from formulas. */
#include "common/base/limits.h"
#include "common/base/text.h"
#include "common/settings/variable.h"
#include "worker/formula/evaluator.h"
#include "worker/sources/counts.h"
#include "worker/sources/forecasting.h"
#include "worker/sources/generator.h"
#include "worker/sources/keep.h"
#include "worker/sources/noise.h"

#include <string.h>

static const mc_setting row_counts[] = {
    {"train", mc_read_integer, offsetof(mc_generated, train), .required = true, .least = 2,
     .most = MC_MAX_ROWS},
    {"test", mc_read_integer, offsetof(mc_generated, test), .required = true, .most = MC_MAX_ROWS},
    {"burn_in", mc_read_integer, offsetof(mc_generated, burn_in), "0", .most = MC_MAX_ROWS},
    {0},
};

static bool complete(mc_node *node, bool has_predictors, GError **error)
{
    static const char *const keys[] = {
        "train",     "test",    "burn_in",   "let",     "inputs", "mean",        "noise",
        "target",    "group",   "structure", "command", "file",   "objective",   "quantile",
        "estimands", "horizon", "split",     "label",   "keep",   "test_groups", NULL};
    if (!mc_node_check_map(node, "a data source", keys, error))
        return false;
    mc_counts_complete(node, has_predictors);
    mc_settings_complete(row_counts, node);
    if (!mc_node_get(node, "noise") && !mc_node_get(node, "target"))
        mc_node_set(node, "noise", mc_node_scalar(node, "0"));
    return true;
}

static void add_variable(GArray *variables, mc_pairs *fingerprint, const char *section,
                         mc_variable variable)
{
    g_array_append_val(variables, variable);
    g_autofree char *key = g_strconcat(section, *section ? "." : "", variable.name, NULL);
    g_autofree char *formula = mc_text_without_spaces(variable.formula->text);
    mc_pairs_add(fingerprint, key, "%s", formula);
}

static bool add_section(const mc_node *source, const char *section, GArray *variables,
                        mc_pairs *fingerprint, GError **error)
{
    const mc_node *map = mc_node_get(source, section);
    if (!map)
        return true;
    if (!mc_node_check_map(map, section, NULL, error))
        return false;
    int first = (int)variables->len;
    for (int i = 0; i < map->count; i++) {
        const mc_node *names = mc_name_expand(map->key[i], error);
        if (!names)
            return false;
        if ((int)variables->len + names->count - first > MC_MAX_INPUTS)
            return mc_node_refuse(names, error, "%s has more than %d names", section,
                                  MC_MAX_INPUTS);
        for (int n = 0; n < names->count; n++) {
            if (!mc_name_check_variable(names->item[n], error))
                return false;
            int before = (int)variables->len - 1;
            add_variable(variables, fingerprint, section,
                         (mc_variable){names->item[n]->text, names->item[n], map->item[i],
                                       before >= first ? before : -1,
                                       strstr(map->key[i]->text, "..")});
        }
    }
    return true;
}

static bool add_outcome(mc_generated *generated, const mc_node *node, GArray *variables,
                        mc_pairs *fingerprint, GError **error)
{
    const mc_node *mean = mc_node_get(node, "mean"), *noise = mc_node_get(node, "noise"),
                  *target = mc_node_get(node, "target");
    if (target && noise)
        return mc_node_refuse(
            noise, error, "`target` is the whole formula of y, so there is no `noise`; keep one");
    if (!mean && !target)
        return mc_node_refuse(node, error, "the key `mean` is missing");
    generated->mean = mean ? (int)variables->len : -1;
    if (mean)
        add_variable(variables, fingerprint, "", (mc_variable){"mean", mean, mean, -1});
    add_variable(variables, fingerprint, "",
                 target ? (mc_variable){"y", target, target, -1}
                        : (mc_variable){"noise", noise, noise, -1});
    generated->y = (int)variables->len - (target != NULL);
    return true;
}

static bool find_group(mc_generated *generated, const mc_node *name, mc_pairs *fingerprint,
                       GError **error)
{
    generated->group = -1;
    if (!name)
        return true;
    g_autoptr(mc_names) names = mc_names_new();
    for (int i = 0; i < generated->first_input + generated->inputs; i++)
        mc_names_add(names, generated->variable[i].name);
    mc_pairs_add(fingerprint, "group", "%s", name->text);
    generated->group = mc_node_look_up(names, name, "variable", error);
    return generated->group >= 0;
}

static bool read_generated(mc_generated *generated, const mc_node *node, mc_pairs *fingerprint,
                           GError **error)
{
    g_autoptr(GArray) variables = g_array_new(FALSE, FALSE, sizeof(mc_variable));
    if (!mc_settings_read(row_counts, node, NULL, generated, fingerprint, error) ||
        !add_section(node, "let", variables, fingerprint, error))
        return false;
    generated->first_input = (int)variables->len;
    if (!add_section(node, "inputs", variables, fingerprint, error))
        return false;
    generated->inputs = (int)variables->len - generated->first_input;
    if (generated->inputs == 0)
        return mc_node_refuse(node, error, "this source needs `inputs`, such as x1: normal(0, 1)");
    if (!add_outcome(generated, node, variables, fingerprint, error) ||
        !mc_counts_check(node, generated->train + generated->test, generated->inputs, error))
        return false;
    generated->variables = (int)variables->len;
    generated->variable = mc_document_alloc(node->document, variables->len, sizeof(mc_variable));
    memcpy(generated->variable, variables->data, variables->len * sizeof(mc_variable));
    return find_group(generated, mc_node_get(node, "group"), fingerprint, error);
}

static bool read_source(mc_source *source, const mc_vary_point *point, GError **error)
{
    enum { SUM_TERMS_A_DEFINITION = 200 };
    mc_generated *generated = source->settings;
    const mc_node *node = mc_counts_resolve(source->node, point, error);
    if (!node || !read_generated(generated, node, source->fingerprint, error))
        return false;
    g_autoptr(mc_bytecode) code = mc_generator_compile(generated, point, error);
    if (!code)
        return false;
    source->has_truth = generated->mean >= 0;
    source->is_series = code->has_lags;
    source->definitions = generated->variables + (int)(code->sum_terms / SUM_TERMS_A_DEFINITION);
    mc_node *structure = mc_node_get(node, "structure");
    return mc_forecasting_read(source, mc_node_get(node, "split"), point, true, error) &&
           (!structure || mc_structure_read(&source->structure, structure, error));
}

/* The rows of the evaluator's latest block that the sample keeps. */
typedef struct {
    const mc_generated *source;
    const mc_evaluator *evaluator;
    int skipped, rows; /* in the block */
    int first;         /* in the sample, from 0 */
    bool has_horizon;  /* Then even a row that `keep` leaves out gives its target to another. */
} block;

static const double *column_of(block kept, int variable)
{
    return mc_evaluator_column(kept.evaluator, variable) + kept.skipped;
}

static bool is_usable(double value)
{
    return fabs(value) <= MC_MAX_MAGNITUDE; /* false for NaN */
}

/* A `let` value may be anything, as long as it spoils nothing that the methods see. */
static bool is_seen(const mc_generated *source, int variable)
{
    return variable >= source->first_input || variable == source->group;
}

static int derived_variable(block kept, int column)
{
    return mc_evaluator_code(kept.evaluator)->variables - kept.source->derived.count + column;
}

static bool is_needed(block kept, int row)
{
    int keep = kept.source->keep;
    return keep < 0 || kept.has_horizon ||
           mc_keeps_row(column_of(kept, derived_variable(kept, keep))[row]);
}

static bool may_be_missing(block kept, int variable)
{
    const mc_bytecode *code = mc_evaluator_code(kept.evaluator);
    return mc_operand_may_be_missing(code, code->variable[variable].value);
}

static void blame(block kept, int variable, int row, const char *name, const mc_node *formula,
                  mc_sample *sample)
{
    double value = column_of(kept, variable)[row];
    const char *advice = "values must stay within 1e100";
    if (isnan(value) && may_be_missing(kept, variable))
        advice = "a lag is missing in a group's first rows, so leave those out with `keep`, or "
                 "give them a value with `if`";
    else if (isnan(value) && strstr(formula->text, "per("))
        advice = "look for a function or a draw outside its domain, or a group that is not whole";
    else if (isnan(value))
        advice = "look for a function or a draw outside its domain";
    sample->problem_place = formula;
    sample->problem = g_strdup_printf("%s is %s in row %d; %s", name,
                                      isnan(value) ? "NaN" : mc_text_from_number(value).text,
                                      kept.first + row + 1, advice);
}

/* Blames the first variable that went wrong in the first row that is spoilt. */
static void find_problem(block kept, mc_sample *sample)
{
    const mc_generated *source = kept.source;
    for (int row = 0; row < kept.rows; row++) {
        for (int v = 0, first = -1; v < source->variables && is_needed(kept, row); v++) {
            if (is_usable(column_of(kept, v)[row]))
                continue;
            first = first < 0 ? v : first;
            if (is_seen(source, v)) {
                blame(kept, first, row, source->variable[first].name,
                      source->variable[first].formula, sample);
                return;
            }
        }
    }
}

/* Any other fault of a derived column fails only the method that asked for it. */
static void find_missing_lag(block kept, int column, mc_sample *sample)
{
    int variable = derived_variable(kept, column);
    const mc_node *formula = kept.source->derived.column[column].formula;
    for (int row = 0; may_be_missing(kept, variable) && row < kept.rows && !sample->problem; row++)
        if (isnan(column_of(kept, variable)[row]) && is_needed(kept, row))
            blame(kept, variable, row, formula->text, formula, sample);
}

static void store_block(block kept, mc_sample *sample, const mc_vector_kernel *vectors,
                        const double **inputs)
{
    const mc_generated *source = kept.source;
    size_t bytes = kept.rows * sizeof(double);
    for (int i = 0; i < source->inputs; i++)
        inputs[i] = column_of(kept, source->first_input + i);
    vectors->interleave(inputs, source->inputs, kept.rows,
                        sample->x + (size_t)kept.first * source->inputs);
    memcpy(sample->y + kept.first, column_of(kept, source->y), bytes);
    if (source->mean >= 0)
        memcpy(sample->mean + kept.first, column_of(kept, source->mean), bytes);
    for (int row = 0; sample->group && row < kept.rows; row++)
        sample->group[kept.first + row] = column_of(kept, source->group)[row] + 0.0; /* not -0 */
    for (int c = 0; c < sample->derived_columns; c++)
        memcpy(sample->derived + (size_t)c * (sample->train + sample->test) + kept.first,
               column_of(kept, derived_variable(kept, c)), bytes);
    bool usable = true;
    for (int v = 0; v < source->variables && usable; v++)
        usable = !is_seen(source, v) ||
                 vectors->are_within(column_of(kept, v), (size_t)kept.rows, MC_MAX_MAGNITUDE);
    if (!usable && !sample->problem)
        find_problem(kept, sample);
    for (int c = 0; c < sample->derived_columns && !sample->problem; c++)
        find_missing_lag(kept, c, sample);
}

static mc_sample *run(mc_evaluator *evaluator, mc_sample_request request,
                      const mc_generated *source, const mc_vector_kernel *vectors)
{
    mc_sample *sample =
        mc_sample_new(source->train, source->test, source->inputs, source->derived.count);
    int rows = source->train + source->test;
    if (source->group >= 0)
        sample->group = g_new(double, rows);
    mc_key key = mc_key_with_text(mc_replication_key(request), "data");
    request.replication = 0;
    mc_evaluator_restart(evaluator, source->burn_in + rows, key, mc_replication_key(request));
    g_autofree const double **inputs = g_new(const double *, source->inputs);
    for (int first = -source->burn_in, count = 0; (count = mc_evaluator_next(evaluator));
         first += count) {
        int skipped = MAX(-first, 0);
        if (skipped < count)
            store_block((block){source, evaluator, skipped, count - skipped, first + skipped,
                                request.scenario->source->forecasting.horizon > 0},
                        sample, vectors, inputs);
    }
    return sample;
}

static mc_sample *draw(mc_sample_request request, mc_context *context)
{
    const mc_scenario *scenario = request.scenario;
    const mc_generated *source = scenario->source->settings;
    const mc_vector_kernel *vectors = context->kernel->vectors;
    g_autofree char *name = g_strconcat("formulas of ", scenario->label, NULL);
    mc_evaluator *evaluator = mc_cache_take(context->cache, name);
    if (!evaluator) {
        mc_bytecode *code = mc_generator_compile(source, &scenario->point, NULL);
        g_assert(code); /* It compiled when the study was loaded. */
        evaluator = mc_evaluator_new(code, vectors->draw_standard);
    }
    mc_sample *sample = run(evaluator, request, source, vectors);
    mc_cache_put(context->cache, name, evaluator, (GDestroyNotify)mc_evaluator_free,
                 mc_evaluator_bytes(evaluator));
    mc_forecasting_pair_rows(request.scenario, sample);
    mc_keep_rows(request.scenario, source->keep, sample);
    return sample;
}

/* The test of the noise takes many samples, and so they are short. */
static mc_sample *draw_short(mc_sample_request request, void *evaluator)
{
    enum { MOST_BURN_IN = 10000, MOST_ROWS = 200 };
    mc_generated shorter = *(const mc_generated *)request.scenario->source->settings;
    shorter.burn_in = MIN(shorter.burn_in, MOST_BURN_IN);
    shorter.train = MIN(shorter.train + shorter.test, MOST_ROWS);
    shorter.test = 0;
    mc_sample *sample = run(evaluator, request, &shorter, mc_kernel_fastest()->vectors);
    if (shorter.keep >= 0)
        mc_sample_keep(sample, shorter.keep);
    return sample;
}

static void check_noise(mc_study *study, mc_scenario *scenario, mc_bytecode *code)
{
    mc_generated *generated = scenario->source->settings;
    g_autoptr(mc_evaluator) evaluator =
        mc_evaluator_new(code, mc_kernel_fastest()->vectors->draw_standard);
    generated->offset =
        mc_noise_offset((mc_sample_request){study, scenario}, draw_short, evaluator);
    if (generated->offset != 0)
        mc_scenario_withdraw_truth(study, scenario);
}

static bool bind(mc_study *study, mc_scenario *scenario, GError **error)
{
    mc_generated *generated = scenario->source->settings;
    scenario->shape =
        (mc_shape){generated->inputs, generated->train, generated->test, MC_FRESH_SAMPLES};
    const char **names =
        mc_document_alloc(study->document, (size_t)generated->inputs + 1, sizeof *names);
    for (int i = 0; i < generated->inputs; i++)
        names[i] = generated->variable[generated->first_input + i].name;
    scenario->input_names = scenario->input_origins = names;
    generated->keep = mc_keep_request(scenario);
    generated->derived = scenario->derived;
    if (!mc_forecasting_bind(scenario, error))
        return false;
    g_autoptr(mc_bytecode) code = mc_generator_compile(generated, &scenario->point, error);
    if (!code)
        return false;
    if (scenario->source->has_truth && scenario->shape.test > 0)
        check_noise(study, scenario, g_steal_pointer(&code));
    return true;
}

static bool review(mc_sample_request request, G_GNUC_UNUSED const mc_sample *sample,
                   mc_context *context, G_GNUC_UNUSED GError **error)
{
    const mc_generated *source = request.scenario->source->settings;
    if (source->offset != 0)
        mc_warn(&context->log,
                "%sno risk is measured, as the noise, y - mean, is not centred: it averages about "
                "%.2g. To get the risk, move that amount into `mean`",
                mc_node_place(source->variable[source->variables - 1].formula), source->offset);
    return true;
}

const mc_source_type mc_source_generated = {
    .reader = {"generated", .settings_size = sizeof(mc_generated), .complete = complete,
               .read = read_source, .bind = bind},
    .draw = draw,
    .review = review};
