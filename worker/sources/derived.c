#include "worker/sources/derived.h"

#include "common/base/text.h"
#include "common/settings/variable.h"
#include "worker/data/categories.h"
#include "worker/data/groups.h"
#include "worker/data/numeral.h"
#include "worker/data/series.h"
#include "worker/formula/evaluator.h"
#include "worker/formula/formula.h"
#include "worker/network/kernel/kernel.h"

#include <string.h>

typedef struct {
    mc_file_variables variables;
    const char *new_column;          /* the one that is being made, or NULL */
    const mc_derived_column *column; /* whose formula is being compiled */
    mc_bytecode *code;
    GHashTable *values; /* an array of doubles for each column that has been read */
    GArray *operands;   /* those columns, as int; or NULL */
} binder;

bool mc_derived_check_name(const mc_derived_column *column, const char *name, const char *target,
                           GError **error)
{
    return column->role != MC_FOR_PREDICTION || strcmp(name, target) != 0 ||
           mc_refuse(error, "%s is the target itself; %s_lag1 is its value in the row before", name,
                     name);
}

static double *read_numbers(mc_file_variables from, int column, GError **error)
{
    const mc_delimited *file = from.file;
    if (file->held[column].values && !file->held[column].levels)
        return g_memdup2(file->held[column].values, file->rows * sizeof(double));
    if (from.decimal == MC_DECIMAL_AUTO &&
        !mc_numeral_find_decimal(file, &column, 1, &from.decimal, error))
        return NULL;
    g_autofree double *values = g_new(double, file->rows + 1);
    for (int row = 0; row < file->rows; row++) {
        const char *cell = mc_delimited_cell(file, row, column);
        values[row] = NAN;
        if (!mc_delimited_is_missing(file, row, column) &&
            (file->held[column].levels || !mc_numeral_read(cell, from.decimal, &values[row]))) {
            mc_delimited_refuse(file, row, column, error,
                                "a formula needs a number, and this is \"%.60s\"; compare text as "
                                "in %s == \"%.60s\"",
                                cell, file->name[column], cell);
            return NULL;
        }
    }
    return g_steal_pointer(&values);
}

/* A category that no row has is more likely mistyped than meant. */
static double *read_dummy(mc_file_variables from, int column, const char *text, GError **error)
{
    const mc_delimited *file = from.file;
    mc_cells cells = mc_cells_of(file, column);
    cells.is_listed = true;
    cells.decimal = from.decimal;
    const char **categories = mc_categories_find(&cells, true, NULL);
    g_autoptr(mc_names) known = mc_names_of(categories);
    int category = mc_category_find(
        known, cells.categories ? text : mc_category_name(file->document, text, from.decimal));
    if (category < 0 && !file->is_later_sample) {
        g_autofree char *advice = mc_text_suggest(text, categories);
        mc_error_set(error, MC_BAD_INPUT, "no row has \"%.60s\" in the column %s; %s", text,
                     cells.name, advice);
        return NULL;
    }
    double *values = g_new0(double, file->rows + 1);
    mc_categories_read(&cells, categories, values, NULL);
    for (int row = 0; row < file->rows; row++)
        values[row] = mc_cell_is_missing(&cells, row) ? NAN : (double)(values[row] == category);
    return values;
}

static bool is_lag_of(const char *name, const char *column)
{
    size_t stem = mc_name_lag(name, &(gint64){0});
    return column && stem == strlen(column) && g_str_has_prefix(name, column);
}

/* Returns the = of a dummy such as arm=drug, or NULL. A column's name may have that sign too. */
static const char *find_equals(mc_delimited *file, const char *name)
{
    const char *first = strchr(name, '=');
    if (!first || mc_series_find(file, name, NULL) >= 0)
        return NULL;
    for (const char *equals = first; equals; equals = strchr(equals + 1, '=')) {
        g_autofree char *stem = g_strndup(name, (size_t)(equals - name));
        if (mc_series_find(file, stem, NULL) >= 0)
            return equals;
    }
    return first;
}

/* The later target of a horizon is a column too, and neither it nor its lags are known yet. */
static int find_known_column(mc_delimited *file, const char *name, GError **error)
{
    int column = mc_series_find(file, name, error);
    const mc_added_column *added = mc_delimited_added(file, column);
    while (added && added->lag > 0)
        added = mc_delimited_added(file, added->from);
    if (!added || added->lag == 0)
        return column;
    mc_error_set(error, MC_BAD_INPUT, "%s lies ahead, and so is not known", name);
    return -1;
}

/* A column's own name hides every other meaning. But the formulas of a function's source are read
 * before any column is known, and so there a vary name comes first. */
static bool bind_name(const char *name, void *data, mc_operand *value, GError **error)
{
    binder *b = data;
    bool is_column = g_strv_contains((const char *const *)b->variables.file->name, name);
    const mc_vary_point *point = &b->variables.scenario->point;
    int v = mc_vary_find(point, name);
    if (v >= 0 && mc_column_role_takes_formulas(b->column->role) &&
        mc_node_get(b->variables.scenario->source->node, "call"))
        is_column = false;
    if (g_strcmp0(name, b->column->intervention) == 0) {
        *value = mc_constant(b->column->set_to);
        return true;
    }
    if (!is_column && (v >= 0 || strcmp(name, "row") == 0)) {
        *value = v >= 0 ? mc_constant(mc_vary_point_number(point, v)) : b->code->row;
        return true;
    }
    if (!is_column && is_lag_of(name, b->new_column))
        return mc_refuse(error, "a file's new column cannot use its own lags");
    const char *equals = find_equals(b->variables.file, name);
    g_autofree char *stem = equals ? g_strndup(name, (size_t)(equals - name)) : g_strdup(name);
    if (!mc_derived_check_name(b->column, stem, b->variables.target, error))
        return false;
    double *values = g_hash_table_lookup(b->values, name);
    if (!values) {
        int column = find_known_column(b->variables.file, stem, error);
        if (column >= 0)
            values = equals ? read_dummy(b->variables, column, equals + 1, error)
                            : read_numbers(b->variables, column, error);
        if (!values)
            return false;
        if (b->operands)
            g_array_append_val(b->operands, column);
        g_hash_table_insert(b->values, g_strdup(name), values);
    }
    *value = mc_bytecode_add(
        b->code, (mc_instruction){MC_READ_COLUMN, .varies = true, .values = values}, NULL, 0);
    return true;
}

static bool is_input(const mc_scenario *scenario, const mc_node *name)
{
    for (int i = 0; i < scenario->shape.inputs; i++)
        if (mc_node_is(name, scenario->input_names[i]) ||
            mc_node_is(name, scenario->input_origins[i]))
            return true;
    return false;
}

/* Returns a frame of one column, over the rows that the source has. */
static const mc_frame *frame_of(mc_delimited *file, mc_frame_request request, const mc_frame *rows,
                                const mc_node *name, GError **error)
{
    g_free(file->is_left_out);
    file->is_left_out = g_new(bool, file->rows);
    memset(file->is_left_out, true, (size_t)file->rows);
    for (int row = 0; row < rows->rows; row++)
        file->is_left_out[rows->number[row] - 1] = false;
    request.inputs = mc_node_copy(name);
    request.exclude = NULL;
    return mc_frame_new(name->document, file, &request, error);
}

/* Returns the column of the file that a method names, or -1 for any other derived column. */
static int named_column(mc_delimited *file, const mc_derived_column *column)
{
    bool is_named = column->role == MC_FOR_NUMBERS || column->role == MC_FOR_LABELS ||
                    column->role == MC_FOR_LAGS;
    return is_named ? mc_series_find(file, column->formula->text, NULL) : -1;
}

/* A lag from before the first row is no fault of the file. */
static bool is_missing(const mc_delimited *file, int row, int column)
{
    return mc_delimited_is_missing(file, row, column) && !mc_series_is_absent(file, row, column);
}

static void warn_of_missing(const mc_delimited *file, int column, const mc_frame *rows)
{
    int missing = 0;
    for (int row = 0; row < rows->rows; row++)
        missing += is_missing(file, rows->number[row] - 1, column);
    if (missing > 0)
        mc_frame_add_warning(rows,
                             "%s: %d of %d rows have a missing %s, and are left out by the methods "
                             "that use it",
                             file->path, missing, rows->rows, file->name[column]);
}

bool mc_derived_read_as_inputs(mc_scenario *scenario, mc_delimited *file,
                               const mc_frame_request *request, const mc_frame *rows,
                               GError **error)
{
    mc_derived_columns *derived = &scenario->derived;
    for (int c = 0, asked = derived->count; c < asked; c++) {
        const mc_node *name = derived->column[c].formula;
        mc_column_role role = derived->column[c].role;
        int column = named_column(file, &derived->column[c]);
        if (column < 0 || is_input(scenario, name) || mc_node_is(name, request->target))
            continue;
        warn_of_missing(file, column, rows);
        if (role == MC_FOR_LABELS)
            continue;
        const mc_frame *frame = frame_of(file, *request, rows, name, error);
        if (!frame)
            return false;
        if (!frame->encoding.column->categories)
            continue;
        int *dummy = mc_document_alloc(name->document, (size_t)frame->inputs, sizeof *dummy);
        for (int i = 0; i < frame->inputs; i++)
            dummy[i] = mc_derived_add(
                derived, (mc_derived_column){mc_node_string(name, frame->name[i]), role});
        derived->column[c].dummies = frame->inputs;
        derived->column[c].dummy = dummy;
        derived->column[c].categories = frame->encoding.column->categories;
    }
    return true;
}

/* Inflation is often called pi, and a formula would take that for the number. */
static bool check_pi(const mc_node *formula, const mc_delimited *file, GError **error)
{
    if (!g_strv_contains((const char *const *)file->name, "pi"))
        return true;
    size_t length = 0;
    for (const char *at = formula->text; *at; at += length) {
        g_autofree char *name = mc_name_read(at, &length);
        if (*at != '`' && g_strcmp0(name, "pi") == 0)
            return mc_node_refuse(
                formula, error, "%s has a column pi; write `pi` for it, or acos(-1) for the number",
                file->path);
    }
    return true;
}

static bool compile_formula(binder *b, mc_operand *value, GError **error)
{
    const mc_node *formula = b->column->formula;
    if (!check_pi(formula, b->variables.file, error))
        return false;
    if (mc_formula_compile(formula, (mc_formula_scope){bind_name, b}, b->code, value, error))
        return true;
    mc_name_advise_backticks(formula->text, (const char *const *)b->variables.file->name, error);
    return false;
}

/* Labels are filled in later. */
static bool compile(binder *b, mc_operand *value, GError **error)
{
    const mc_node *formula = b->column->formula;
    if (mc_column_role_takes_formulas(b->column->role))
        return compile_formula(b, value, error);
    *value = mc_constant(NAN);
    if (b->column->role == MC_FOR_LABELS || b->column->dummy ||
        is_input(b->variables.scenario, formula) || bind_name(formula->text, b, value, error))
        return true;
    g_prefix_error(error, "%s", mc_node_place(formula));
    return false;
}

/* Fills [column][row] for the listed rows, or for all if `number` is NULL. */
static bool evaluate(binder b, mc_derived_columns derived, const int *number, int rows,
                     double *result, GError **error)
{
    g_autoptr(mc_bytecode) code = b.code = mc_bytecode_new(derived.count);
    G_GNUC_UNUSED g_autoptr(GHashTable) values = b.values =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    for (int c = 0; c < derived.count; c++) {
        mc_operand value;
        b.column = &derived.column[c];
        if (!compile(&b, &value, error))
            return false;
        mc_bytecode_define(code, c, value);
    }
    g_autoptr(mc_evaluator) evaluator =
        mc_evaluator_new(g_steal_pointer(&code), mc_kernel_fastest()->vectors, 1);
    mc_evaluator_restart(evaluator, b.variables.file->rows, &(mc_key){0}, (mc_key){0});
    for (int first = 0, row = 0, count = 0; (count = mc_evaluator_next(evaluator)); first += count)
        for (; row < rows; row++) {
            int in_block = (number ? number[row] - 1 : row) - first;
            if (in_block >= count)
                break;
            for (int c = 0; c < derived.count; c++)
                result[(size_t)c * rows + row] = mc_evaluator_column(evaluator, c)[in_block];
        }
    return true;
}

/* A category without a dummy would pass for the base. */
static bool check_categories(mc_file_variables from, const mc_derived_column *column,
                             const int *number, int rows, double *positions, GError **error)
{
    int found = mc_series_find(from.file, column->formula->text, error);
    if (found < 0)
        return false;
    mc_cells cells = mc_cells_of(from.file, found);
    cells.rows = rows;
    cells.number = number;
    cells.decimal = from.decimal;
    return mc_categories_read(&cells, column->categories, positions, error);
}

/* Under any other rule a missing value is NaN, and the method leaves its row out. */
static bool check_missing(mc_file_variables from, const mc_derived_column *column,
                          const int *number, int rows, GError **error)
{
    int found =
        from.file->reading->missing == MC_MISSING_REFUSE ? named_column(from.file, column) : -1;
    for (int row = 0; found >= 0 && row < rows; row++)
        if (is_missing(from.file, number[row] - 1, found))
            return mc_delimited_refuse_missing(from.file, number[row] - 1, found, error);
    return true;
}

static bool read_labels(mc_delimited *file, const char *name, const int *number, int rows,
                        double *labels, GError **error)
{
    int column = mc_series_find(file, name, error), count = 0;
    if (column < 0)
        return false;
    g_autofree int *known = g_new(int, rows + 1);
    for (int row = 0; row < rows; row++)
        if (!mc_delimited_is_missing(file, number[row] - 1, column))
            known[count++] = number[row];
    if (!mc_groups_read(file, name, known, count, labels, error))
        return false;
    for (int row = rows - 1; row >= 0; row--)
        labels[row] = count > 0 && known[count - 1] == number[row] ? labels[--count] : NAN;
    return true;
}

bool mc_derive_from_file(mc_file_variables variables, const int *number, int rows, double *result,
                         GError **error)
{
    mc_derived_columns derived = variables.scenario->derived;
    if (derived.count > 0 && !evaluate((binder){variables}, derived, number, rows, result, error))
        return false;
    for (int c = 0; c < derived.count; c++, result += rows) {
        const mc_node *name = derived.column[c].formula;
        if (!check_missing(variables, &derived.column[c], number, rows, error))
            return false;
        if (derived.column[c].categories &&
            !check_categories(variables, &derived.column[c], number, rows, result, error))
            return false;
        if (derived.column[c].role == MC_FOR_LABELS &&
            !read_labels(variables.file, name->text, number, rows, result, error)) {
            g_prefix_error(error, "%s", mc_node_place(name));
            return false;
        }
    }
    return true;
}

double *mc_derived_evaluate(const mc_scenario *scenario, mc_delimited *file, const char *name,
                            const mc_node *formula, GArray *operands, GError **error)
{
    g_autofree double *values = g_new(double, file->rows + 1);
    binder b = {{file, file->reading->decimal, "", scenario}, name, .operands = operands};
    mc_derived_columns one = {1, &(mc_derived_column){formula, MC_FOR_TRUTH}};
    return evaluate(b, one, NULL, file->rows, values, error) ? g_steal_pointer(&values) : NULL;
}
