/* A source whose data come from formulas. */
#include "common/base/limits.h"
#include "common/base/text.h"
#include "common/formula/variable.h"
#include "worker/sources/generator.h"
#include "worker/sources/source_type.h"

#include <math.h>
#include <string.h>

static const mc_setting row_counts[] = {
    {"train", mc_read_integer, offsetof(mc_generated, train), .required = true, .least = 2,
     .most = MC_MAX_ROWS},
    {"test", mc_read_integer, offsetof(mc_generated, test), .required = true, .least = 1,
     .most = MC_MAX_ROWS},
    {"burn_in", mc_read_integer, offsetof(mc_generated, burn_in), "0", .most = MC_MAX_ROWS},
    {0},
};

static bool complete(mc_node *node, GError **error)
{
    static const char *const keys[] = {"train", "test",  "burn_in",   "let",  "inputs",
                                       "mean",  "noise", "structure", "file", NULL};
    if (!mc_node_check_map(node, "a data source", keys, error))
        return false;
    mc_settings_complete(row_counts, node);
    if (!mc_node_get(node, "noise"))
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
                                       before >= first ? before : -1});
        }
    }
    return true;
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
    const mc_node *mean = mc_node_get(node, "mean"), *noise = mc_node_get(node, "noise");
    if (!mean)
        return mc_node_refuse(node, error, "the key `mean` is missing");
    add_variable(variables, fingerprint, "", (mc_variable){"mean", mean, mean, -1});
    add_variable(variables, fingerprint, "", (mc_variable){"noise", noise, noise, -1});

    if ((gint64)(generated->train + generated->test) * (generated->inputs + 2) >
        MC_MAX_SAMPLE_VALUES)
        return mc_node_refuse(node, error, "rows times columns is more than %d",
                              MC_MAX_SAMPLE_VALUES);
    generated->variables = (int)variables->len;
    generated->variable = mc_document_alloc(node->document, variables->len, sizeof(mc_variable));
    memcpy(generated->variable, variables->data, variables->len * sizeof(mc_variable));
    return true;
}

static bool read_source(mc_source *source, const mc_vary_point *point, GError **error)
{
    mc_generated *generated = source->settings;
    if (!read_generated(generated, source->node, source->fingerprint, error))
        return false;
    source->has_truth = true;
    source->definitions = generated->variables;
    g_autoptr(mc_generator) generator = mc_generator_new(generated, point, error);
    mc_node *structure = mc_node_get(source->node, "structure");
    return generator && (!structure || mc_structure_read(&source->structure, structure, error));
}

static bool bind(mc_study *study, mc_scenario *scenario, G_GNUC_UNUSED GError **error)
{
    const mc_generated *generated = scenario->source->settings;
    scenario->shape =
        (mc_shape){generated->inputs, generated->train, generated->test, MC_FRESH_SAMPLES};
    const char **names =
        mc_document_alloc(study->document, (size_t)generated->inputs + 1, sizeof *names);
    for (int i = 0; i < generated->inputs; i++)
        names[i] = generated->variable[generated->first_input + i].name;
    scenario->input_names = scenario->input_origins = names;
    scenario->target_name = "y";
    return true;
}

static bool is_usable(double value)
{
    return fabs(value) <= MC_MAX_MAGNITUDE; /* false for NaN */
}

/* A `let` value may be anything, as long as it spoils nothing that the methods see. */
static void check_row(mc_sample *sample, const mc_generated *source, const double *value, int row)
{
    int spoilt = source->first_input;
    while (spoilt < source->variables && is_usable(value[spoilt]))
        spoilt++;
    if (spoilt == source->variables)
        return;
    int first = 0;
    while (is_usable(value[first]))
        first++;
    sample->problem_place = source->variable[first].formula;
    sample->problem =
        g_strdup_printf("%s is %s in row %d; %s", source->variable[first].name,
                        isnan(value[first]) ? "NaN" : mc_text_from_number(value[first]).text, row,
                        isnan(value[first]) ? "look for a function or a draw outside its domain"
                                            : "values must stay within 1e100");
}

static mc_sample *generate(mc_generator *generator, const mc_generated *source, mc_key key)
{
    mc_sample *sample = mc_sample_new(source->train, source->test, source->inputs);
    mc_generator_restart(generator, mc_key_with_text(key, "data"));
    for (int row = 0; row < source->burn_in; row++)
        mc_generator_next_row(generator);
    for (int row = 0; row < source->train + source->test; row++) {
        const double *value = mc_generator_next_row(generator);
        memcpy(sample->x + (size_t)row * source->inputs, value + source->first_input,
               source->inputs * sizeof(double));
        sample->mean[row] = value[source->variables - 2];
        sample->y[row] = value[source->variables];
        sample->number[row] = row + 1;
        if (!sample->problem)
            check_row(sample, source, value, row + 1);
    }
    return sample;
}

static mc_sample *draw(const mc_scenario *scenario, G_GNUC_UNUSED int replication, mc_key key,
                       mc_context *context)
{
    enum { BYTES_A_FORMULA = 20000 };
    const mc_generated *source = scenario->source->settings;
    g_autofree char *name = g_strdup_printf("generator %p", (const void *)scenario);
    mc_generator *generator = mc_cache_take(context->cache, name);
    if (!generator)
        generator = mc_generator_new(source, &scenario->point, NULL);
    g_assert(generator); /* It compiled when the study was loaded. */
    mc_sample *sample = generate(generator, source, key);
    mc_cache_put(context->cache, name, generator, (GDestroyNotify)mc_generator_free,
                 (size_t)source->variables * BYTES_A_FORMULA);
    return sample;
}

const mc_source_type mc_source_generated = {
    .reader = {sizeof(mc_generated), .complete = complete, .read = read_source, .bind = bind},
    .draw = draw};
