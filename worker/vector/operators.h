/* The operations that are cheap enough to deserve a loop of their own. Each is exact or correctly
 * rounded, so it gives the same bits for a constant, for one row and for a column. */
#pragma once

#include <math.h>

/* Each entry is a name and its value for the operands a, b and c. The last operand of a
 * distribution is a standard draw. */
#define MC_OPERATORS(X)                                                                            \
    X(MC_COPY, a)                                                                                  \
    X(MC_NEGATE, -a)                                                                               \
    X(MC_ADD, a + b)                                                                               \
    X(MC_SUBTRACT, a - b)                                                                          \
    X(MC_MULTIPLY, (a) * (b))                                                                      \
    X(MC_DIVIDE, a / b)                                                                            \
    X(MC_LESS, a < b ? 1.0 : 0.0)                                                                  \
    X(MC_AT_MOST, a <= b ? 1.0 : 0.0)                                                              \
    X(MC_GREATER, a > b ? 1.0 : 0.0)                                                               \
    X(MC_AT_LEAST, a >= b ? 1.0 : 0.0)                                                             \
    X(MC_EQUAL, a == b ? 1.0 : 0.0)                                                                \
    X(MC_UNEQUAL, a != b ? 1.0 : 0.0)                                                              \
    X(MC_AND, a != 0 && b != 0 ? 1.0 : 0.0)                                                        \
    X(MC_OR, a != 0 || b != 0 ? 1.0 : 0.0)                                                         \
    X(MC_IF, isnan(a) ? a : a != 0 ? b : c)                                                        \
    X(MC_ABSOLUTE, fabs(a))                                                                        \
    X(MC_ROOT, sqrt(a))                                                                            \
    X(MC_NORMAL, b >= 0 ? a + b * c : NAN)                                                         \
    X(MC_UNIFORM, a <= b ? a + (b - a) * c : NAN)                                                  \
    X(MC_BERNOULLI, a >= 0 && a <= 1 ? (b < a ? 1.0 : 0.0) : NAN)

enum { MC_MOST_OPERANDS = 3 };

#define MC_OPERATOR_NAME(name, value) name,
typedef enum { MC_NO_OPERATOR, MC_OPERATORS(MC_OPERATOR_NAME) } mc_operator;

#define MC_OPERATOR_CASE(name, value)                                                              \
    case name:                                                                                     \
        return value;

__attribute__((always_inline)) static inline double mc_operate(mc_operator operation, double a,
                                                               double b, double c)
{
    switch (operation) {
        MC_OPERATORS(MC_OPERATOR_CASE)
    default:
        return NAN;
    }
}
