/* An ordered list of keys with values, both text. It serves as a fingerprint, which lists all that
 * decides a result, and as the members of a JSON object. */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef struct {
    char *key, *value;
} mc_pair;

typedef struct {
    int count;
    mc_pair *pair;
} mc_pairs;

mc_pairs *mc_pairs_new(void);
void mc_pairs_free(mc_pairs *pairs);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(mc_pairs, mc_pairs_free)

/* These copy their text. `more` may be NULL. */
void mc_pairs_add(mc_pairs *pairs, const char *key, const char *format, ...) G_GNUC_PRINTF(3, 4);
void mc_pairs_extend(mc_pairs *pairs, const mc_pairs *more);

/* Returns NULL if the key is absent. */
const char *mc_pairs_get(const mc_pairs *pairs, const char *key);

/* The order counts too. */
bool mc_pairs_equal(const mc_pairs *a, const mc_pairs *b);

/* Returns a line "KEY: VALUE" for each pair. Random keys are made from this text, so its form must
 * never change. The caller frees it. */
char *mc_pairs_text(const mc_pairs *pairs);

/* Returns a JSON object, for the caller to free. Each value must be JSON already. */
char *mc_pairs_json(const mc_pairs *pairs);
