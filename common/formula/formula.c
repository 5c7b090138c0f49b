#include "common/formula/formula.h"

#include "common/base/text.h"
#include "common/formula/functions.h"
#include "common/formula/syntax.h"

#include <muParserDLL.h>
#include <string.h>

struct mc_formula {
    muParserHandle_t parser;
};

static bool define_function(muParserHandle_t parser, const char *name, mc_stream *stream,
                            GError **error)
{
    const mc_function *function = mc_function_find(name);
    if (function->draw && !stream)
        return mc_refuse(error, "this formula cannot be random");
    if (function->draw) /* not to be folded into a constant */
        mupDefineMultFunUserData(parser, name, function->draw, stream, false);
    else if (function->of_list)
        mupDefineMultFun(parser, name, function->of_list, true);
    else
        mupDefineFun1(parser, name, function->of_one, true);
    return true;
}

static bool define_value(muParserHandle_t parser, const char *name, mc_formula_binder *bind,
                         void *context, GError **error)
{
    if (strcmp(name, "pi") == 0) {
        mupDefineConst(parser, name, G_PI);
        return true;
    }
    double *value = bind(name, context, error);
    if (value)
        mupDefineVar(parser, name, value);
    return value;
}

static double both(double a, double b)
{
    return a != 0 && b != 0;
}

static double either(double a, double b)
{
    return a != 0 || b != 0;
}

/* muparser allows no space between a function and its bracket, and its own && and || truncate
 * constants, so that 0.5 is false. Ours are & and |. */
static void set_expression(muParserHandle_t parser, const char *text)
{
    g_autofree char *joined = mc_text_without_spaces(text);
    g_autoptr(GString) expression = g_string_new(joined);
    g_string_replace(expression, "&&", "&", 0);
    g_string_replace(expression, "||", "|", 0);
    mupDefineOprt(parser, "|", either, 1, muOPRT_ASCT_LEFT, true);
    mupDefineOprt(parser, "&", both, 2, muOPRT_ASCT_LEFT, true);
    mupSetExpr(parser, expression->str);
}

mc_formula *mc_formula_new(const mc_node *text, mc_formula_binder *bind, void *context,
                           mc_stream *stream, GError **error)
{
    g_autoptr(GArray) mentions = g_array_new(FALSE, FALSE, sizeof(mc_mention));
    if (!mc_syntax_check(text, mentions, error))
        return NULL;

    g_autoptr(mc_formula) formula = g_new(mc_formula, 1);
    muParserHandle_t parser = formula->parser = mupCreate(muBASETYPE_FLOAT);
    mupClearConst(parser);
    mupClearFun(parser);
    for (guint i = 0; i < mentions->len; i++) {
        const mc_mention *mention = &g_array_index(mentions, mc_mention, i);
        if (!(mention->called ? define_function(parser, mention->name, stream, error)
                              : define_value(parser, mention->name, bind, context, error))) {
            g_prefix_error(error, "%s", mc_node_place(mc_syntax_place(text, mention->at)));
            return NULL;
        }
    }
    set_expression(parser, text->text);
    mupEval(parser); /* which compiles it */
    if (mupError(parser)) {
        /* muparser's own message lies in a buffer that all threads share. */
        mc_node_error(text, error,
                      "cannot read this formula; put brackets between signs, as in -(-x)");
        return NULL;
    }
    return g_steal_pointer(&formula);
}

void mc_formula_free(mc_formula *formula)
{
    if (!formula)
        return;
    mupRelease(formula->parser);
    g_free(formula);
}

double mc_formula_value(mc_formula *formula)
{
    return mupEval(formula->parser);
}
