/* A list of distinct names that also finds the position of each. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* The list borrows the text of its names. */
typedef struct mc_names mc_names;

mc_names *mc_names_new(void);
mc_names *mc_names_of(const char *const *list); /* up to a NULL */
void mc_names_free(mc_names *names);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(mc_names, mc_names_free)

/* Returns false if the name was there already. */
bool mc_names_add(mc_names *names, const char *name);
void mc_names_extend(mc_names *names, const char *const *list); /* up to a NULL */
int mc_names_count(const mc_names *names);

/* The list ends with NULL, and lasts until a name is added. */
const char *const *mc_names_list(const mc_names *names);

/* Returns -1 if the name is absent. */
int mc_names_find(const mc_names *names, const char *name);
