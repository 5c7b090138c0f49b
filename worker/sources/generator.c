#include "worker/sources/generator.h"

#include "common/base/limits.h"
#include "common/base/text.h"
#include "common/formula/formula.h"
#include "common/formula/variable.h"

#include <math.h>
#include <string.h>

/* A delay line: `value` is what `source` was `distance` rows ago. */
typedef struct {
    int source, distance;
    double value;
    double ring[];
} lag;

struct mc_generator {
    const mc_generated *source;
    mc_names *names; /* the variables, y, row, and the vary names */
    double *value;   /* one for each name */
    mc_key *key;
    GPtrArray *formulas;
    GPtrArray *lags;
    gint64 lagged_values;
    mc_stream stream;
    int row;
};

static int y_index(const mc_generator *generator)
{
    return generator->source->variables;
}

static int row_index(const mc_generator *generator)
{
    return generator->source->variables + 1;
}

/* The variable being compiled. */
static int current(const mc_generator *generator)
{
    return (int)generator->formulas->len;
}

static int find_name(const mc_generator *generator, const char *name, GError **error)
{
    if (strcmp(name, "previous") == 0) {
        int previous = generator->source->variable[current(generator)].previous;
        if (previous < 0)
            mc_error_set(error, MC_BAD_INPUT,
                         "`previous` is the input before this one, and there is none; define the "
                         "first on its own line");
        return previous;
    }
    int index = mc_names_find(generator->names, name);
    if (index < 0) {
        g_autofree char *advice = mc_text_suggest(name, mc_names_list(generator->names));
        mc_error_set(error, MC_BAD_INPUT, "unknown name \"%s\"; %s", name, advice);
    } else if (index > row_index(generator) && isnan(generator->value[index])) {
        mc_error_set(error, MC_BAD_INPUT,
                     "%s has a value that is not a number, so it can only stand alone, as $%s",
                     name, name);
        return -1;
    }
    return index;
}

static double *bind_lag(mc_generator *generator, const char *name, gint64 distance, GError **error)
{
    enum { MOST_LAGGED_VALUES = 20000000 };
    int source = find_name(generator, name, error);
    if (source < 0)
        return NULL;
    if (distance < 1 || distance > MC_MAX_LAG ||
        (generator->lagged_values += distance) > MOST_LAGGED_VALUES) {
        mc_error_set(error, MC_BAD_INPUT,
                     "a lag runs from 1 to %d, and all together add up to at most %d", MC_MAX_LAG,
                     MOST_LAGGED_VALUES);
        return NULL;
    }
    lag *line = g_malloc0(sizeof *line + (size_t)distance * sizeof(double));
    line->source = source;
    line->distance = (int)distance;
    g_ptr_array_add(generator->lags, line);
    return &line->value;
}

static double *bind_name(const char *name, void *context, GError **error)
{
    mc_generator *generator = context;
    gint64 distance = 0;
    size_t stem = mc_name_lag(name, &distance);
    if (stem) {
        g_autofree char *lagged = g_strndup(name, stem);
        return bind_lag(generator, lagged, distance, error);
    }
    int index = find_name(generator, name, error);
    if (index >= current(generator) && index <= y_index(generator)) {
        mc_error_set(error, MC_BAD_INPUT,
                     "%s has no value yet, as formulas run in the order let, inputs, mean, noise; "
                     "%s_lag1 is its value in the row before",
                     name, name);
        return NULL;
    }
    return index < 0 ? NULL : &generator->value[index];
}

static bool name_everything(mc_generator *generator, const mc_vary_point *point, GError **error)
{
    for (int i = 0; i < generator->source->variables; i++) {
        const mc_variable *variable = &generator->source->variable[i];
        if (mc_vary_find(point, variable->name) >= 0)
            return mc_node_refuse(variable->key, error, "%s is a vary name too; rename one of them",
                                  variable->name);
        if (!mc_names_add(generator->names, variable->name))
            return mc_node_refuse(variable->key, error, "%s is defined twice; keep one",
                                  variable->name);
    }
    mc_names_add(generator->names, "y");
    mc_names_add(generator->names, "row");
    for (int v = 0; v < point->count; v++) {
        generator->value[mc_names_count(generator->names)] = mc_vary_point_number(point, v);
        mc_names_add(generator->names, point->vary[v].name);
    }
    return true;
}

mc_generator *mc_generator_new(const mc_generated *source, const mc_vary_point *point,
                               GError **error)
{
    g_autoptr(mc_generator) generator = g_new(mc_generator, 1);
    *generator = (mc_generator){
        .source = source,
        .names = mc_names_new(),
        .value = g_new0(double, source->variables + 2 + point->count),
        .key = g_new0(mc_key, source->variables),
        .formulas = g_ptr_array_new_with_free_func((GDestroyNotify)mc_formula_free),
        .lags = g_ptr_array_new_with_free_func(g_free),
    };
    mc_stream_open(&generator->stream, mc_key_from_seed(0), 0);
    if (!name_everything(generator, point, error))
        return NULL;
    for (int i = 0; i < source->variables; i++) {
        mc_formula *formula = mc_formula_new(source->variable[i].formula, bind_name, generator,
                                             &generator->stream, error);
        if (!formula)
            return NULL;
        g_ptr_array_add(generator->formulas, formula);
    }
    return g_steal_pointer(&generator);
}

void mc_generator_free(mc_generator *generator)
{
    if (!generator)
        return;
    g_ptr_array_unref(generator->formulas);
    g_ptr_array_unref(generator->lags);
    mc_names_free(generator->names);
    g_free(generator->value);
    g_free(generator->key);
    g_free(generator);
}

void mc_generator_restart(mc_generator *generator, mc_key key)
{
    generator->row = 0;
    for (int i = 0; i < generator->source->variables; i++)
        generator->key[i] = mc_key_with_text(key, generator->source->variable[i].name);
}

const double *mc_generator_next_row(mc_generator *generator)
{
    int row = ++generator->row, y = y_index(generator);
    lag **lags = (lag **)generator->lags->pdata;
    double *value = generator->value;
    for (guint i = 0; i < generator->lags->len; i++)
        lags[i]->value = row > lags[i]->distance ? lags[i]->ring[row % lags[i]->distance] : 0;
    value[row_index(generator)] = row;
    for (int i = 0; i < y; i++) {
        mc_stream_open(&generator->stream, generator->key[i], (uint64_t)row);
        value[i] = mc_formula_value(generator->formulas->pdata[i]);
    }
    value[y] = value[y - 2] + value[y - 1];
    for (guint i = 0; i < generator->lags->len; i++)
        lags[i]->ring[row % lags[i]->distance] = value[lags[i]->source];
    return value;
}
