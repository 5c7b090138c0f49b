/* The columns of a data frame, as they pass between netcarlo and R or Python: each is an array of
 * doubles, and so loses nothing on the way. */
#pragma once

#include "common/json/json.h"
#include "common/yaml/node.h"

typedef struct {
    const char *name;
    const double *values; /* NaN is missing. */
    /* The categories, up to a NULL, whose positions the values are; or NULL for numbers. */
    const char **levels;
} mc_data_column;

/* It borrows all that it points to. */
typedef struct {
    int rows, count;
    mc_data_column *column;
} mc_data_frame;

/* Copies columns that lie one after another into the document. Their description is such as
 * {"rows": 9, "columns": [{"name": "x"}, {"name": "arm", "levels": ["a", "b"]}]}. */
const mc_data_frame *mc_data_frame_read(mc_document *document, const json_t *description,
                                        const char *bytes, size_t size, GError **error);

/* The packages save a data frame as a line that says so, a line with that description, and the
 * columns. */
bool mc_data_frame_is_saved_in(GBytes *file);
const mc_data_frame *mc_data_frame_load(mc_document *document, GBytes *file, GError **error);
