/* A data file as numbers: the target, and the inputs with their categories as dummies. */
#pragma once

#include "common/data/numeral.h"
#include "common/yaml/node.h"

typedef struct {
    const char *target;
    mc_node *inputs, *categorical; /* lists of names and ranges, or NULL */
    int drop_missing;
    int decimal; /* mc_decimal */
} mc_frame_request;

typedef struct {
    int rows, inputs;
    int rows_in_file; /* the dropped ones too */
    double *x;        /* [row][input] */
    double *y;
    int *number;         /* of each row in the file, from 1 */
    const char **name;   /* NULL-terminated; a dummy is "column=level" */
    const char **origin; /* the column that each input comes from */
} mc_frame;

/* The frame is allocated from the document. */
const mc_frame *mc_frame_new(mc_document *document, const mc_delimited *file,
                             const mc_frame_request *request, GError **error);
