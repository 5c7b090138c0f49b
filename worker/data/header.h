/* Finds a file's delimiter and its header, from its first records. */
#pragma once

#include "worker/data/records.h"

typedef struct {
    const char *path; /* for messages */
    const mc_reading *reading;
    const char *column; /* a name that the header must have, or NULL for the first row */
    int least_columns;
} mc_header_request;

typedef struct {
    char delimiter;
    int line; /* 0 for a file that has no header */
} mc_header;

/* The header is the first row that has the column and fits the row after it. That passes over any
 * title. A row of data that happens to hold the column's name is no header. */
bool mc_header_find(mc_header_request request, GBytes *text, mc_header *header, GError **error);
