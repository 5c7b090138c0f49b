/* The compiler from a formula's text to bytecode. Arithmetic is done as it is written. */
#pragma once

#include "common/study/vary.h"
#include "common/yaml/node.h"
#include "worker/formula/bytecode.h"

/* Finds what a name stands for, or fails with an error that leaves out the place. */
typedef bool mc_formula_binder(const char *name, void *data, mc_operand *value, GError **error);

typedef struct {
    mc_formula_binder *bind;
    void *data;
    const char *variable; /* the name that its draws depend on, or NULL if it may not draw */
} mc_formula_scope;

/* Adds a formula's instructions to the bytecode. */
bool mc_formula_compile(const mc_node *text, mc_formula_scope scope, mc_bytecode *code,
                        mc_operand *value, GError **error);

/* Computes a formula that draws nothing, and whose names all stand for constants. */
bool mc_formula_evaluate(const mc_node *text, mc_formula_binder *bind, void *data, double *value,
                         GError **error);

/* Computes a formula that has no names but the vary names. */
bool mc_vary_formula_evaluate(const mc_node *formula, const mc_vary_point *point, double *value,
                              GError **error);

/* Whether a computed number is whole but for rounding, as 0.07 * 100 is. */
bool mc_is_nearly_whole(double number);
