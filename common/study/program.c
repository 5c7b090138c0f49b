#include "common/study/program.h"

#include "common/base/limits.h"
#include "common/base/text.h"
#include "common/formula/formula.h"

#include <math.h>
#include <string.h>

/* A delay line: `value` is what `source` was `distance` rows ago. */
typedef struct {
    int source, distance;
    double value;
    double ring[];
} lag;

struct mc_program {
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

static int y_index(const mc_program *program)
{
    return program->source->variables;
}

static int row_index(const mc_program *program)
{
    return program->source->variables + 1;
}

/* The variable being compiled. */
static int current(const mc_program *program)
{
    return (int)program->formulas->len;
}

static int find_name(const mc_program *program, const char *name, GError **error)
{
    if (strcmp(name, "previous") == 0) {
        int previous = program->source->variable[current(program)].previous;
        if (previous < 0)
            mc_error_set(error, MC_BAD_INPUT,
                         "`previous` is the input before this one, and there is none; define the "
                         "first on its own line");
        return previous;
    }
    int index = mc_names_find(program->names, name);
    if (index < 0) {
        g_autofree char *advice = mc_text_suggest(name, mc_names_list(program->names));
        mc_error_set(error, MC_BAD_INPUT, "unknown name \"%s\"; %s", name, advice);
    } else if (index > row_index(program) && isnan(program->value[index])) {
        mc_error_set(error, MC_BAD_INPUT,
                     "%s has a value that is not a number, so it can only stand alone, as $%s",
                     name, name);
        return -1;
    }
    return index;
}

static double *bind_lag(mc_program *program, const char *name, gint64 distance, GError **error)
{
    enum { MOST_LAGGED_VALUES = 20000000 };
    int source = find_name(program, name, error);
    if (source < 0)
        return NULL;
    if (distance < 1 || distance > MC_MAX_LAG ||
        (program->lagged_values += distance) > MOST_LAGGED_VALUES) {
        mc_error_set(error, MC_BAD_INPUT,
                     "a lag runs from 1 to %d, and all together add up to at most %d", MC_MAX_LAG,
                     MOST_LAGGED_VALUES);
        return NULL;
    }
    lag *line = g_malloc0(sizeof *line + (size_t)distance * sizeof(double));
    line->source = source;
    line->distance = (int)distance;
    g_ptr_array_add(program->lags, line);
    return &line->value;
}

static double *bind_name(const char *name, void *context, GError **error)
{
    mc_program *program = context;
    gint64 distance = 0;
    size_t stem = mc_name_lag(name, &distance);
    if (stem) {
        g_autofree char *lagged = g_strndup(name, stem);
        return bind_lag(program, lagged, distance, error);
    }
    int index = find_name(program, name, error);
    if (index >= current(program) && index <= y_index(program)) {
        mc_error_set(error, MC_BAD_INPUT,
                     "%s has no value yet, as formulas run in the order let, inputs, mean, noise; "
                     "%s_lag1 is its value in the row before",
                     name, name);
        return NULL;
    }
    return index < 0 ? NULL : &program->value[index];
}

static bool name_everything(mc_program *program, const mc_vary_point *point, GError **error)
{
    for (int i = 0; i < program->source->variables; i++) {
        const mc_variable *variable = &program->source->variable[i];
        if (mc_vary_find(point, variable->name) >= 0)
            return mc_node_refuse(variable->key, error, "%s is a vary name too; rename one of them",
                                  variable->name);
        if (!mc_names_add(program->names, variable->name))
            return mc_node_refuse(variable->key, error, "%s is defined twice; keep one",
                                  variable->name);
    }
    mc_names_add(program->names, "y");
    mc_names_add(program->names, "row");
    for (int v = 0; v < point->count; v++) {
        program->value[mc_names_count(program->names)] = mc_vary_point_number(point, v);
        mc_names_add(program->names, point->vary[v].name);
    }
    return true;
}

mc_program *mc_program_new(const mc_generated *source, const mc_vary_point *point, GError **error)
{
    g_autoptr(mc_program) program = g_new(mc_program, 1);
    *program = (mc_program){
        .source = source,
        .names = mc_names_new(),
        .value = g_new0(double, source->variables + 2 + point->count),
        .key = g_new0(mc_key, source->variables),
        .formulas = g_ptr_array_new_with_free_func((GDestroyNotify)mc_formula_free),
        .lags = g_ptr_array_new_with_free_func(g_free),
    };
    mc_stream_open(&program->stream, mc_key_from_seed(0), 0);
    if (!name_everything(program, point, error))
        return NULL;
    for (int i = 0; i < source->variables; i++) {
        mc_formula *formula = mc_formula_new(source->variable[i].formula, bind_name, program,
                                             &program->stream, error);
        if (!formula)
            return NULL;
        g_ptr_array_add(program->formulas, formula);
    }
    return g_steal_pointer(&program);
}

void mc_program_free(mc_program *program)
{
    if (!program)
        return;
    g_ptr_array_unref(program->formulas);
    g_ptr_array_unref(program->lags);
    mc_names_free(program->names);
    g_free(program->value);
    g_free(program->key);
    g_free(program);
}

void mc_program_restart(mc_program *program, mc_key key)
{
    program->row = 0;
    for (int i = 0; i < program->source->variables; i++)
        program->key[i] = mc_key_with_text(key, program->source->variable[i].name);
}

const double *mc_program_next_row(mc_program *program)
{
    int row = ++program->row, y = y_index(program);
    lag **lags = (lag **)program->lags->pdata;
    double *value = program->value;
    for (guint i = 0; i < program->lags->len; i++)
        lags[i]->value = row > lags[i]->distance ? lags[i]->ring[row % lags[i]->distance] : 0;
    value[row_index(program)] = row;
    for (int i = 0; i < y; i++) {
        mc_stream_open(&program->stream, program->key[i], (uint64_t)row);
        value[i] = mc_formula_value(program->formulas->pdata[i]);
    }
    value[y] = value[y - 2] + value[y - 1];
    for (guint i = 0; i < program->lags->len; i++)
        lags[i]->ring[row % lags[i]->distance] = value[lags[i]->source];
    return value;
}
