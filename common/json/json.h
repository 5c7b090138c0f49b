/* Reads and makes JSON, with Jansson. */
#pragma once

#include "common/base/error.h"
#include "common/base/text.h"

#include <jansson.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(json_t, json_decref)

/* Parses an object or an array, and refuses repeated keys. A number that Jansson cannot hold
 * becomes a string with the same spelling: NaN, Infinity, 1e999, -0 and a long integer do. */
json_t *mc_json_parse(const char *text, size_t length, GError **error);

/* Reads a number, or a string that spells one. Null and R's "NA" give NaN. */
bool mc_json_number(const json_t *value, double *number);

/* Returns the value within any lists of one, which R writes for a number and for a matrix of one
 * cell. It takes NULL too. */
const json_t *mc_json_unboxed(const json_t *value);

/* The start of a value, for messages. */
mc_short_text mc_json_describe(const json_t *value);

/* A number that is not finite becomes null. */
json_t *mc_json_from_number(double number);
