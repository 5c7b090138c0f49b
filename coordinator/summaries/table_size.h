/* What a results file must know of a table before it can write its rows. */
#pragma once

#include "common/table/rows.h"

typedef struct {
    gint64 rows, text_bytes;
    size_t longest[MC_MOST_COLUMNS]; /* text, in each of the schema's columns */
} mc_table_size;

/* Adds some rows, so many times over, to the sizes of their tables. */
void mc_table_sizes_add(mc_table_size size[MC_TABLES], const mc_rows *rows, int times);
