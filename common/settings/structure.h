/* A source's declared structure: f = g_q o ... o g_0, where each component of g_i is beta_i-smooth
 * in t_i variables. The formulas are Schmidt-Hieber's. */
#pragma once

#include "common/yaml/node.h"

typedef struct {
    double smoothness; /* may be infinite */
    int variables;
    double effective; /* beta*_i: beta_i times min(beta_l, 1) of every later stage */
} mc_stage;

typedef struct {
    int stages; /* 0 if none is declared */
    const mc_stage *stage;
    const char *text; /* canonical */
} mc_structure;

bool mc_structure_read(mc_structure *structure, mc_node *node, GError **error);

/* The exponent of phi_n, the largest of n^(-2 beta*_i / (2 beta*_i + t_i)). */
double mc_structure_exponent(const mc_structure *structure);

/* The exponent for a function of all the inputs with only the least effective smoothness. */
double mc_structure_classical_exponent(const mc_structure *structure, int inputs);
