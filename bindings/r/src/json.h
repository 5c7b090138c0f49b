/* R's values as JSON text, and back. Every number keeps all its bits. */
#pragma once

#include "entries.h"

/* R frees the bytes when the call from R returns. They end with a NUL. */
typedef struct {
    char *bytes;
    size_t length, capacity;
} text;

void append_bytes(text *out, const char *bytes, size_t count);
void append_text(text *out, const char *string);

/* What has names is an object, and a matrix is an array of its rows. A vector of one value is that
 * value, unless it is a column of a data frame or has the class AsIs. NA and NaN are null. */
void append_json(text *out, SEXP value);

/* An object is a named list, and a number is a double. An array of scalars of one type is a vector,
 * in which null is NA. An array of such vectors of one length is a matrix. */
SEXP parse_json(const char *json);
