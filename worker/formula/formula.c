#include "worker/formula/formula.h"

#include "common/base/limits.h"
#include "worker/formula/syntax.h"

#include <string.h>

typedef struct {
    const mc_node *text;
    mc_formula_scope scope;
    mc_bytecode *code;
    GError **error;
} compiler;

typedef struct sum_index {
    const char *name;
    double value;
    const struct sum_index *outer;
} sum_index;

/* What the calls of sum_over, per and fixed around a term make of it. */
typedef struct {
    const sum_index *index;
    bool fixed, grouped;
    mc_operand group;
    mc_key terms; /* refined by the index of each sum inside the innermost per */
} surroundings;

static bool compile(compiler *c, const mc_term *term, surroundings around, mc_operand *value);

static const mc_node *place_of(const compiler *c, const mc_term *term)
{
    return mc_syntax_place(c->text, term->at);
}

bool mc_is_nearly_whole(double number)
{
    return fabs(number) <= 0x1p53 && fabs(number - rint(number)) <= 1e-12 * fabs(number);
}

static bool compile_whole_constant(compiler *c, const mc_term *term, surroundings around,
                                   const char *what, double *number)
{
    mc_operand value;
    if (!compile(c, term, around, &value))
        return false;
    if (value.kind != MC_CONSTANT)
        return mc_node_refuse(place_of(c, term), c->error,
                              "%s cannot depend on the row or on a draw", what);
    *number = rint(value.constant) + 0.0; /* The sum turns -0 into 0. */
    return mc_is_nearly_whole(value.constant) ||
           mc_node_refuse(place_of(c, term), c->error, "%s must be a whole number, not %g", what,
                          value.constant);
}

static bool look_up(compiler *c, const mc_term *term, const char *name, mc_operand *value)
{
    g_autoptr(GError) unknown = NULL;
    if (c->scope.bind(name, c->scope.data, value, &unknown))
        return true;
    g_autofree char *hint = mc_function_find(name)
                                ? g_strdup_printf("; to call the function, write %s(...)", name)
                                : g_strdup("");
    return mc_node_refuse(place_of(c, term), c->error, "%s%s", unknown->message, hint);
}

static bool compile_name(compiler *c, const mc_term *term, surroundings around, mc_operand *value)
{
    const sum_index *index = around.index;
    while (index && strcmp(index->name, term->name) != 0)
        index = index->outer;
    if (!index && (term->is_quoted || strcmp(term->name, "pi") != 0))
        return look_up(c, term, term->name, value);
    *value = mc_constant(index ? index->value : G_PI);
    return true;
}

static bool compile_element(compiler *c, const mc_term *term, surroundings around,
                            mc_operand *value)
{
    double number = 0;
    if (!compile_whole_constant(c, term->first, around, "an index", &number))
        return false;
    g_autofree char *name =
        g_strdup_printf("%s%" G_GINT64_FORMAT "%s", term->name, (gint64)number, term->suffix);
    return look_up(c, term, name, value);
}

static bool compile_sum(compiler *c, const mc_term *sum, surroundings around, mc_operand *value)
{
    const mc_term *name = sum->first, *from = name->next, *to = from->next, *body = to->next;
    double first = 0, last = 0;
    if (name->kind != MC_TERM_NAME)
        return mc_node_refuse(
            place_of(c, name), c->error,
            "a sum starts with the name of its index, as in sum_over(j, 1, 9, x[j])");
    if (!compile_whole_constant(c, from, around, "the start of a sum", &first) ||
        !compile_whole_constant(c, to, around, "the end of a sum", &last))
        return false;
    *value = mc_constant(0);
    for (gint64 j = (gint64)first; j <= (gint64)last; j++) {
        if (c->code->sum_terms + ((gint64)last - j) > MC_MAX_SUM_TERMS)
            return mc_node_refuse(place_of(c, sum), c->error,
                                  "written out, this source's sums have more than %d numbers, "
                                  "names and operations",
                                  MC_MAX_SUM_TERMS);
        surroundings inside = around;
        inside.index = &(sum_index){name->name, (double)j, around.index};
        inside.terms = mc_key_with_number(around.terms, (uint64_t)j);
        mc_operand summand;
        if (!compile(c, body, inside, &summand))
            return false;
        *value = j == (gint64)first ? summand : MC_OPERATION(c->code, MC_ADD, *value, summand);
    }
    return true;
}

/* Returns a whole number for a group, or for a group within another; NaN if one is not whole. */
static double number_group(const double *x, int count)
{
    if (!mc_is_nearly_whole(x[0]) || (count == 2 && isnan(x[1])))
        return NAN;
    if (count == 1)
        return rint(x[0]) + 0.0;
    mc_key outer = mc_key_from_seed((uint64_t)(gint64)x[1]);
    return (double)(mc_key_with_number(outer, (uint64_t)(gint64)rint(x[0])).word[0] >> 11);
}

static bool compile_per(compiler *c, const mc_term *per, surroundings around, mc_operand *value)
{
    static const mc_function numbering = {.of_list = number_group};
    mc_operand groups[] = {{0}, around.group};
    if (!compile(c, per->first, around, &groups[0]))
        return false;
    if (groups[0].kind == MC_CONSTANT && !mc_is_nearly_whole(groups[0].constant))
        return mc_node_refuse(place_of(c, per->first), c->error,
                              "a group must be a whole number, not %g", groups[0].constant);
    mc_operand group = mc_bytecode_call(c->code, &numbering, groups, around.grouped ? 2 : 1);
    surroundings inside = {around.index, around.fixed, true, group};
    if (!compile(c, per->first->next, inside, value))
        return false;
    if (group.kind != MC_CONSTANT) /* This passes on the NaN of a group that is not whole. */
        *value = MC_OPERATION(c->code, MC_IF, group, *value, *value);
    return true;
}

/* `operand` has the arguments, and room for one more. */
static mc_operand draw(compiler *c, const mc_term *call, surroundings around, mc_operand *operand)
{
    const mc_function *function = call->function;
    mc_key key = mc_key_with_text(around.terms, c->scope.variable);
    mc_instruction instruction = {
        function->standard ? MC_DRAW_STANDARD : MC_DRAW_FROM_STREAM, .function = function,
        .arguments = call->arguments, .varies = !around.grouped,
        .site = {around.fixed, mc_key_with_number(key, (uint64_t)call->draw).word[0]}};
    mc_operand *last = &operand[call->arguments];
    if (function->standard) {
        *last = mc_bytecode_add(c->code, instruction, &around.group, around.grouped);
        return mc_bytecode_call(c->code, function, operand, call->arguments + 1);
    }
    *last = around.grouped ? around.group : c->code->row;
    return mc_bytecode_add(c->code, instruction, operand, call->arguments + 1);
}

static bool compares_with_text(const mc_term *call)
{
    mc_operator operation = call->function->operation;
    return (operation == MC_EQUAL || operation == MC_UNEQUAL) &&
           call->first->kind == MC_TERM_NAME && call->first->next->kind == MC_TERM_TEXT;
}

/* arm == "drug" is the dummy that is named arm=drug. */
static bool compile_category(compiler *c, const mc_term *comparison, mc_operand *value)
{
    const mc_term *column = comparison->first;
    g_autofree char *dummy = g_strconcat(column->name, "=", column->next->name, NULL);
    if (!look_up(c, column, dummy, value))
        return false;
    if (comparison->function->operation == MC_UNEQUAL)
        *value = MC_OPERATION(c->code, MC_SUBTRACT, mc_constant(1), *value);
    return true;
}

static bool compile_application(compiler *c, const mc_term *term, surroundings around,
                                mc_operand *value)
{
    if (term->draw && !c->scope.variable)
        return mc_node_refuse(place_of(c, term), c->error, "this formula cannot be random");
    g_autofree mc_operand *operand = g_new0(mc_operand, term->arguments + 1);
    int operands = 0;
    for (const mc_term *argument = term->first; argument; argument = argument->next)
        if (!compile(c, argument, around, &operand[operands++]))
            return false;
    *value = term->draw ? draw(c, term, around, operand)
                        : mc_bytecode_call(c->code, term->function, operand, operands);
    /* A comparison would hide a missing value. Only `if` does without one, in its other branch. */
    for (int i = 0; i < operands && term->function->operation != MC_IF; i++)
        if (mc_operand_may_be_missing(c->code, operand[i]))
            *value = MC_OPERATION(c->code, MC_IF, operand[i], *value, *value);
    return true;
}

static bool compile(compiler *c, const mc_term *term, surroundings around, mc_operand *value)
{
    c->code->sum_terms += around.index != NULL;
    if (term->kind == MC_TERM_NUMBER) {
        *value = mc_constant(term->number);
        return true;
    }
    if (term->kind == MC_TERM_NAME)
        return compile_name(c, term, around, value);
    if (term->kind == MC_TERM_ELEMENT)
        return compile_element(c, term, around, value);
    if (term->kind == MC_TERM_TEXT)
        return mc_node_refuse(place_of(c, term), c->error,
                              "text can only be compared with a column, as in arm == \"drug\"");
    if (compares_with_text(term))
        return compile_category(c, term, value);
    switch (term->function->form) {
    case MC_SUM_OVER:
        return compile_sum(c, term, around, value);
    case MC_PER:
        return compile_per(c, term, around, value);
    case MC_FIXED:
        around.fixed = true;
        return compile(c, term->first, around, value);
    default:
        return compile_application(c, term, around, value);
    }
}

bool mc_formula_compile(const mc_node *text, mc_formula_scope scope, mc_bytecode *code,
                        mc_operand *value, GError **error)
{
    g_autoptr(mc_document) scratch = mc_document_new("");
    const mc_term *tree = mc_syntax_parse(text, NULL, scratch, error);
    return tree && compile(&(compiler){text, scope, code, error}, tree, (surroundings){0}, value);
}

bool mc_formula_evaluate(const mc_node *text, mc_formula_binder *bind, void *data, double *value,
                         GError **error)
{
    g_autoptr(mc_bytecode) code = mc_bytecode_new(0);
    mc_operand result;
    if (!mc_formula_compile(text, (mc_formula_scope){bind, data}, code, &result, error))
        return false;
    g_assert(result.kind == MC_CONSTANT);
    *value = result.constant;
    return true;
}

static bool bind_vary_name(const char *name, void *data, mc_operand *value, GError **error)
{
    const mc_vary_point *point = data;
    int v = mc_vary_find(point, name);
    *value = mc_constant(v < 0 ? NAN : mc_vary_point_number(point, v));
    return !isnan(value->constant) ||
           mc_refuse(
               error,
               "only vary names can stand in this formula, and \"%s\" is no numeric vary name",
               name);
}

bool mc_vary_formula_evaluate(const mc_node *formula, const mc_vary_point *point, double *value,
                              GError **error)
{
    return mc_formula_evaluate(formula, bind_vary_name, (void *)point, value, error);
}
