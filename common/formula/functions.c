#include "common/formula/functions.h"

#include <glib.h>
#include <gsl/gsl_cdf.h>
#include <gsl/gsl_randist.h>
#include <math.h>
#include <string.h>

static double sign(double x)
{
    return isnan(x) ? x : (x > 0) - (x < 0);
}

static double relu(double x)
{
    return x < 0 ? 0 : x;
}

static double logistic(double x)
{
    return 1 / (1 + exp(-x));
}

static double choose(const double *x, G_GNUC_UNUSED int count)
{
    if (isnan(x[0]))
        return NAN;
    return x[0] != 0 ? x[1] : x[2];
}

static double power(const double *x, G_GNUC_UNUSED int count)
{
    return pow(x[0], x[1]);
}

static double angle(const double *x, G_GNUC_UNUSED int count)
{
    return atan2(x[0], x[1]);
}

/* With the sign of the divisor, as in R and Python. */
static double modulo(const double *x, G_GNUC_UNUSED int count)
{
    double remainder = fmod(x[0], x[1]);
    return remainder != 0 && (remainder < 0) != (x[1] < 0) ? remainder + x[1] : remainder;
}

/* Unlike fmin and fmax, these two let a NaN through to be reported. */
static double least(const double *x, int count)
{
    double result = x[0];
    for (int i = 1; i < count; i++)
        result = isnan(x[i]) || x[i] < result ? x[i] : result;
    return result;
}

static double greatest(const double *x, int count)
{
    double result = x[0];
    for (int i = 1; i < count; i++)
        result = isnan(x[i]) || x[i] > result ? x[i] : result;
    return result;
}

static double total(const double *x, int count)
{
    double result = 0;
    for (int i = 0; i < count; i++)
        result += x[i];
    return result;
}

static const gsl_rng *generator(void *stream)
{
    return &((mc_stream *)stream)->gsl;
}

static double draw_normal(void *stream, const double *x, G_GNUC_UNUSED int count)
{
    return x[1] >= 0 ? x[0] + x[1] * mc_stream_normal(stream) : NAN;
}

static double draw_uniform(void *stream, const double *x, G_GNUC_UNUSED int count)
{
    return x[0] <= x[1] ? x[0] + (x[1] - x[0]) * gsl_rng_uniform_pos(generator(stream)) : NAN;
}

static double draw_student_t(void *stream, const double *x, G_GNUC_UNUSED int count)
{
    return x[0] > 0 && isfinite(x[0]) ? gsl_ran_tdist(generator(stream), x[0]) : NAN;
}

static double draw_exponential(void *stream, const double *x, G_GNUC_UNUSED int count)
{
    return x[0] >= 0 ? gsl_ran_exponential(generator(stream), x[0]) : NAN;
}

static double draw_bernoulli(void *stream, const double *x, G_GNUC_UNUSED int count)
{
    return x[0] >= 0 && x[0] <= 1 ? (double)gsl_ran_bernoulli(generator(stream), x[0]) : NAN;
}

static double draw_choice(void *stream, const double *x, int count)
{
    return x[mc_stream_below(stream, count)];
}

const mc_function mc_functions[] = {
    {"normal", "normal(mean, sd)", 2, .draw = draw_normal},
    {"uniform", "uniform(a, b)", 2, .draw = draw_uniform},
    {"student_t", "student_t(df)", 1, .draw = draw_student_t},
    {"exponential", "exponential(mean)", 1, .draw = draw_exponential},
    {"bernoulli", "bernoulli(p)", 1, .draw = draw_bernoulli},
    {"choice", "choice(a, b, ...)", MC_ANY_ARGUMENTS, .draw = draw_choice},
    {"if", "if(condition, a, b)", 3, .of_list = choose},
    {"min", "min(a, b, ...)", MC_ANY_ARGUMENTS, .of_list = least},
    {"max", "max(a, b, ...)", MC_ANY_ARGUMENTS, .of_list = greatest},
    {"sum", "sum(a, b, ...)", MC_ANY_ARGUMENTS, .of_list = total},
    {"pow", "pow(x, exponent)", 2, .of_list = power},
    {"mod", "mod(x, divisor)", 2, .of_list = modulo},
    {"atan2", "atan2(y, x)", 2, .of_list = angle},
    {"abs", NULL, 1, fabs},
    {"sign", NULL, 1, sign},
    {"floor", NULL, 1, floor},
    {"ceil", NULL, 1, ceil},
    {"round", NULL, 1, rint},
    {"sqrt", NULL, 1, sqrt},
    {"exp", NULL, 1, exp},
    {"expm1", NULL, 1, expm1},
    {"log", NULL, 1, log},
    {"ln", NULL, 1, log},
    {"log1p", NULL, 1, log1p},
    {"log2", NULL, 1, log2},
    {"log10", NULL, 1, log10},
    {"sin", NULL, 1, sin},
    {"cos", NULL, 1, cos},
    {"tan", NULL, 1, tan},
    {"asin", NULL, 1, asin},
    {"acos", NULL, 1, acos},
    {"atan", NULL, 1, atan},
    {"sinh", NULL, 1, sinh},
    {"cosh", NULL, 1, cosh},
    {"tanh", NULL, 1, tanh},
    {"erf", NULL, 1, erf},
    {"pnorm", NULL, 1, gsl_cdf_ugaussian_P},
    {"logistic", NULL, 1, logistic},
    {"relu", NULL, 1, relu},
    {0},
};

const mc_function *mc_function_find(const char *name)
{
    for (const mc_function *function = mc_functions; function->name; function++)
        if (strcmp(function->name, name) == 0)
            return function;
    return NULL;
}

bool mc_function_is_reserved(const char *name)
{
    const mc_function *function = mc_function_find(name);
    return function && !function->added_later;
}
