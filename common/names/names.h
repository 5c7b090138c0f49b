/* The names that a study gives to things, and ranges of them such as x2..x4. */
#pragma once

#include "common/yaml/node.h"

/* Names in order, with a quick way back to their positions. It borrows the text. */
typedef struct mc_names mc_names;

mc_names *mc_names_new(void);
void mc_names_free(mc_names *names);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(mc_names, mc_names_free)

/* False if it was there already. */
bool mc_names_add(mc_names *names, const char *name);
int mc_names_count(const mc_names *names);
/* NULL-terminated. */
const char *const *mc_names_list(const mc_names *names);
/* -1 if absent. */
int mc_names_find(const mc_names *names, const char *name);

/* The position of the name that a node holds, or -1 with an error that calls it a `what`. */
int mc_names_look_up(const mc_names *names, const mc_node *node, const char *what, GError **error);

/* A source, method or comparison can have any short name that fits on a line. */
bool mc_name_check_label(const mc_node *name, GError **error);

/* A name for formulas: not a function's, a lag's or one with a fixed meaning. */
bool mc_name_check_variable(const mc_node *name, GError **error);

/* The length of NAME in NAME_lagK, with K in `distance`; or 0 if it is no lag. */
size_t mc_name_lag(const char *name, gint64 *distance);

/* A list of the names that a range stands for; any other text stands for itself. */
mc_node *mc_name_expand(const mc_node *range, GError **error);
