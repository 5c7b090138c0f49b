/* Rows in memory, and as bytes.
 *
 * A row's bytes are its table's number and then its columns in order: integers in 4 bytes and
 * doubles in 8, both little-endian, and text up to a NUL. */
#pragma once

#include "common/schema/schema.h"
#include "common/study/study.h"

/* Appends the row's bytes. Every NaN becomes the canonical one. */
void mc_row_encode(GByteArray *bytes, mc_table table, const void *row);

/* To the bit. */
bool mc_rows_are_equal(mc_table table, const void *a, const void *b);

/* A few rows of any tables: usually those of one replication of one scenario. */
typedef struct {
    GArray *table[MC_TABLES];
    GStringChunk *text;
} mc_rows;

mc_rows *mc_rows_new(void);
void mc_rows_free(mc_rows *rows);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(mc_rows, mc_rows_free)

void mc_rows_clear(mc_rows *rows);

/* Copies the row and its text. */
void mc_rows_add(mc_rows *rows, mc_table table, const void *row);

/* Adds the rows in `bytes`, and borrows their text. False if they are not whole computed rows. */
bool mc_rows_decode(mc_rows *rows, const guint8 *bytes, size_t length);

/* Appends the bytes of all rows. */
void mc_rows_encode(const mc_rows *rows, GByteArray *bytes);

/* Sorts the computed tables into the study's order, and drops repeats. Returns the name of a table
 * in which two rows with one key differed, or NULL. */
const char *mc_rows_put_in_order(mc_rows *rows, const mc_study *study);

int mc_rows_total(const mc_rows *rows);

static inline int mc_rows_count(const mc_rows *rows, mc_table table)
{
    return (int)rows->table[table]->len;
}

static inline void *mc_rows_at(const mc_rows *rows, mc_table table, int index)
{
    return rows->table[table]->data + (size_t)index * mc_schemas[table].row_size;
}

/* Among ordered rows, the first of a method's or a comparison's, or NULL. `count` may be NULL. */
const void *mc_rows_of(const mc_rows *rows, mc_table table, const char *name, int *count);
