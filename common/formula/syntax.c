#include "common/formula/syntax.h"

#include "common/base/limits.h"
#include "common/formula/functions.h"

#include <math.h>
#include <string.h>

/* What stands between two brackets, or the whole formula. */
typedef struct {
    int opened_at;
    const mc_function *function;
    int commas;
    bool compared;
} bracket;

typedef struct {
    const mc_node *formula;
    const char *next;
    bool after_value;
    GArray *brackets, *mentions;
    GError **error;
} scanner;

const mc_node *mc_syntax_place(const mc_node *formula, int at)
{
    /* In a formula folded over several lines, this counts as if it were on one. */
    mc_node *place = mc_node_at(formula, MC_SCALAR);
    place->column += at + formula->quoted;
    return place;
}

static size_t name_length(const char *text)
{
    size_t length = 0;
    while (g_ascii_isalpha(text[length]) || text[length] == '_' ||
           (length > 0 && g_ascii_isdigit(text[length])))
        length++;
    return length;
}

bool mc_syntax_is_name(const char *text)
{
    return *text && name_length(text) == strlen(text);
}

static int offset(const scanner *s)
{
    return (int)(s->next - s->formula->text);
}

static const mc_node *here(const scanner *s)
{
    return mc_syntax_place(s->formula, offset(s));
}

static bool refuse(const scanner *s, const char *cause)
{
    return mc_node_refuse(here(s), s->error, "%s", cause);
}

static bracket *innermost(const scanner *s)
{
    return &g_array_index(s->brackets, bracket, s->brackets->len - 1);
}

static void open_bracket(scanner *s, const mc_function *function)
{
    bracket opened = {.opened_at = offset(s), .function = function};
    g_array_append_val(s->brackets, opened);
    s->next++;
}

static bool close_bracket(scanner *s)
{
    if (s->brackets->len == 1)
        return refuse(s, "this ) closes nothing");
    const bracket *closed = innermost(s);
    const mc_function *function = closed->function;
    if (function && (!s->after_value || (function->arguments != MC_ANY_ARGUMENTS &&
                                         function->arguments != closed->commas + 1)))
        return mc_node_refuse(mc_syntax_place(s->formula, closed->opened_at), s->error,
                              "wrong number of arguments; write %s%s",
                              function->usage ? function->usage : function->name,
                              function->usage ? "" : "(x)");
    if (!s->after_value)
        return refuse(s, "a value is missing before this )");
    g_array_set_size(s->brackets, s->brackets->len - 1);
    s->next++;
    return true;
}

static bool refuse_function(const scanner *s, const char *name)
{
    if (strcmp(name, "lag") == 0)
        return refuse(s, "write an earlier row's value like y_lag1");
    if (strcmp(name, "rnorm") == 0 || strcmp(name, "runif") == 0)
        return refuse(s, "a draw is written like normal(0, 1) or uniform(0, 1)");
    g_autoptr(GPtrArray) names = g_ptr_array_new_null_terminated(1, NULL, TRUE);
    for (const mc_function *function = mc_functions; function->name; function++)
        g_ptr_array_add(names, (gpointer)function->name);
    return mc_node_unknown(mc_node_scalar(here(s), name), "function",
                           (const char *const *)names->pdata, s->error);
}

static bool scan_name(scanner *s)
{
    int length = (int)name_length(s->next);
    if (length > MC_MAX_NAME_BYTES)
        return refuse(s, "this name is too long");
    const char *after = s->next + length + strspn(s->next + length, " \t\r\n");
    mc_mention mention = {.at = offset(s), .called = *after == '('};
    const char *name = memcpy(mention.name, s->next, (size_t)length);
    const mc_function *function = mention.called ? mc_function_find(name) : NULL;
    if (mention.called && !function)
        return refuse_function(s, name);
    if (!mention.called && mc_function_is_reserved(name))
        return mc_node_refuse(here(s), s->error, "%s is a function; write %s(...)", name, name);
    g_array_append_val(s->mentions, mention);
    s->next = after;
    if (function)
        open_bracket(s, function);
    s->after_value = !function;
    return true;
}

static bool scan_number(scanner *s)
{
    char *end = NULL;
    double value = g_ascii_strtod(s->next, &end);
    if (end == s->next || !isfinite(value) || g_ascii_strncasecmp(s->next, "0x", 2) == 0)
        return refuse(s, "this is not a decimal number; to multiply, write *");
    s->next = end;
    s->after_value = true;
    return true;
}

static bool scan_operator(scanner *s)
{
    static const char *const operators[] = {"<=", ">=", "==", "!=", "<", ">", "&&", "||",
                                            ",",  "+",  "-",  "*",  "/", "^", NULL};
    if (g_str_has_prefix(s->next, "**"))
        return refuse(s, "write ^ for a power");
    const char *const *found = operators;
    while (*found && !g_str_has_prefix(s->next, *found))
        found++;
    char symbol = *s->next;
    if (!*found && symbol == '=')
        return refuse(s, "a formula cannot assign; write == to compare");
    if (!*found && symbol == '$')
        return refuse(s, "inside a formula, write a vary name without the $");
    if (!*found)
        return mc_node_refuse(
            here(s), s->error,
            "unexpected \"%.*s\"; the operators are + - * / ^ < <= > >= == != && ||",
            (int)(g_utf8_next_char(s->next) - s->next), s->next);
    if (!s->after_value && symbol != '-' && symbol != '+')
        return mc_node_refuse(here(s), s->error, "a value is missing before this %s", *found);

    bracket *inside = innermost(s);
    if (symbol == ',' && !inside->function)
        return refuse(s,
                      "a comma only separates a function's arguments; write decimals with a point");
    bool compares = strchr("<>=!", symbol);
    if (compares && inside->compared)
        return refuse(s, "comparisons do not chain; write (a < x) && (x < b)");
    inside->compared = compares || (inside->compared && !strchr(",&|", symbol));
    inside->commas += symbol == ',';
    s->next += strlen(*found);
    s->after_value = false;
    return true;
}

static bool scan_token(scanner *s)
{
    char first = *s->next;
    bool is_name = name_length(s->next) > 0, is_number = g_ascii_isdigit(first) || first == '.';
    if (first == ')')
        return close_bracket(s);
    if (!is_name && !is_number && first != '(')
        return scan_operator(s);
    if (s->after_value)
        return refuse(s, "an operator is missing here; to multiply, write *");
    if (first == '(') {
        open_bracket(s, NULL);
        return true;
    }
    return is_name ? scan_name(s) : scan_number(s);
}

bool mc_syntax_check(const mc_node *formula, GArray *mentions, GError **error)
{
    if (!*formula->text)
        return mc_node_refuse(formula, error, "expected a formula, not %s",
                              mc_node_describe(formula));
    if (strlen(formula->text) > MC_MAX_FORMULA_BYTES)
        return mc_node_refuse(formula, error,
                              "a formula has at most %d characters; move parts of it under `let`",
                              MC_MAX_FORMULA_BYTES);
    g_autoptr(GArray) brackets = g_array_new(FALSE, TRUE, sizeof(bracket));
    g_array_set_size(brackets, 1);
    scanner s = {formula, formula->text, false, brackets, mentions, error};
    while (*(s.next += strspn(s.next, " \t\r\n")))
        if (!scan_token(&s))
            return false;
    if (brackets->len > 1)
        return mc_node_refuse(mc_syntax_place(formula, innermost(&s)->opened_at), error,
                              "this ( is never closed");
    return s.after_value || refuse(&s, "the formula ends where a value should follow");
}
