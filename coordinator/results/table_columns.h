/* A table's columns as users see them: the scenario's and the replication's, then the schema's. */
#pragma once

#include "common/study/work_item.h"

typedef struct {
    const mc_study *study;
    const mc_schema *schema;
    int count, leading; /* The leading ones are not the schema's. */
    char **name;
    mc_type *type;
} mc_table_columns;

/* A schema's column whose name the study uses for a vary name gets "_" after its own. A table
 * without scenarios needs no study. */
mc_table_columns *mc_table_columns_new(const mc_study *study, mc_table table);
void mc_table_columns_free(mc_table_columns *columns);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(mc_table_columns, mc_table_columns_free)

/* /rates has no column for the vary name that sets the training rows. */
bool mc_table_columns_show_vary(const mc_table_columns *columns, int v);

/* Sets a value for each column from the struct of one of the `rows`. Text is borrowed. */
void mc_table_columns_fill_values(const mc_table_columns *columns, mc_work_item item,
                                  const mc_rows *rows, const void *row, mc_value *values);

/* Returns where a row's value of a real column lies, or NULL if it has none or is not real. */
const double *mc_table_columns_find_real(const mc_column *column, mc_table table,
                                         const mc_rows *rows, const void *row);
