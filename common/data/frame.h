/* A data file as numbers: the target, and the inputs with their categories as dummies. */
#pragma once

#include "common/data/numeral.h"
#include "common/settings/setting.h"

typedef struct {
    const char *target;
    mc_node *inputs, *exclude, *categorical; /* lists of names and ranges, or NULL */
    int drop_missing;
    int decimal; /* mc_decimal */
} mc_frame_request;

/* The keys that fill a request. The second table has only those that say how to read the cells,
 * which apply to a model's new rows too. */
extern const mc_setting mc_frame_settings[], mc_reading_settings[];

typedef struct {
    const char *name;
    const char **levels; /* NULL-terminated, or NULL for numbers; the first gets no dummy */
    bool listed;         /* as categorical, by the user */
} mc_frame_column;

/* How columns become inputs. */
typedef struct {
    int columns;
    mc_frame_column *column;
} mc_encoding;

static inline int mc_frame_column_inputs(const mc_frame_column *column)
{
    return column->levels ? (int)g_strv_length((char **)column->levels) - 1 : 1;
}

typedef struct {
    int rows, inputs;
    int rows_in_file; /* the dropped ones too */
    double *x;        /* [row][input] */
    double *y;
    int *number;         /* of each row in the file, from 1 */
    const char **name;   /* NULL-terminated; a dummy is "column=level" */
    const char **origin; /* the column that each input comes from */
    mc_encoding encoding;
} mc_frame;

/* The frame is allocated from the document. */
const mc_frame *mc_frame_new(mc_document *document, const mc_delimited *file,
                             const mc_frame_request *request, GError **error);

/* Warns of what the user may not have meant. */
void mc_frame_warn(const mc_frame *frame, const char *path, const mc_log *log);

/* New rows for a model, without a target. The request says only how to read the cells. */
const mc_frame *mc_frame_like(mc_document *document, const mc_delimited *file,
                              const mc_encoding *encoding, const mc_frame_request *request,
                              GError **error);
