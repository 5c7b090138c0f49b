/* A data source, with the vary values filled in. */
#pragma once

#include "common/study/file_source.h"
#include "common/study/structure.h"
#include "common/study/vary.h"

typedef struct {
    const char *name;
    const mc_node *key, *formula;
    int previous; /* the variable that `previous` means, or -1 */
} mc_variable;

typedef struct {
    int train, test, burn_in;
    /* In the order in which they run: `let`, the inputs, the mean, the noise. */
    mc_variable *variable;
    int variables, first_input, inputs;
} mc_generated;

typedef struct {
    const char *name;
    const mc_node *node;
    const char *facts; /* a line for each thing that decides the data */
    mc_structure structure;
    /* One of these is NULL: */
    const mc_generated *generated;
    mc_file_source *file;
} mc_source;

/* Checks the keys, and writes the defaults in. */
bool mc_source_complete(const mc_node *name, mc_node *node, GError **error);

const mc_source *mc_source_read(const char *name, const mc_node *node, const mc_vary_point *point,
                                GError **error);
