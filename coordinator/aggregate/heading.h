/* A table's columns as users see them: the scenario's and the replication's, then the schema's. */
#pragma once

#include "common/table/cell.h"

typedef union {
    int integer;
    double real;
    const char *text;
} mc_value;

typedef struct {
    const mc_study *study;
    const mc_schema *schema;
    int columns, leading; /* the leading ones are not the schema's */
    const char **name;
    mc_type *type;
} mc_heading;

/* A table without scenarios needs no study. */
mc_heading *mc_heading_new(const mc_study *study, mc_table table);
void mc_heading_free(mc_heading *heading);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(mc_heading, mc_heading_free)

/* From a row's struct to a value for each column, and back. Text is borrowed. */
void mc_heading_fill_values(const mc_heading *heading, mc_cell cell, const void *row,
                            mc_value *values);
void mc_heading_fill_row(const mc_heading *heading, const mc_value *values, void *row);
