/* The check of a formula's syntax. muparser accepts things that users never mean (x = 5 assigns,
 * 1,5 is 5, and 1 < x < 2 is always true), so a formula passes here first. */
#pragma once

#include "common/base/limits.h"
#include "common/yaml/node.h"

typedef struct {
    char name[MC_MAX_NAME_BYTES + 1];
    int at;      /* its offset in the formula */
    bool called; /* a function, and not a variable */
} mc_mention;

/* Appends an mc_mention for each name in the formula. A sound formula leaves its document as it is,
 * so threads can check and compile the same one. */
bool mc_syntax_check(const mc_node *formula, GArray *mentions, GError **error);

/* The place of an offset in a formula, for messages. */
const mc_node *mc_syntax_place(const mc_node *formula, int at);

bool mc_syntax_is_name(const char *text);
