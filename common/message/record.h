/* A record holds rows of some work items, framed alike on the wire and in the journal.
 *
 * The replications of a cheap method mostly have the same rows but for their real numbers. Such
 * replications are *alike*, and share a record: it has the rows of the first, and a column for each
 * number that varies. */
#pragma once

#include "common/study/work_item.h"

/* It borrows its bytes, which need not be aligned. */
typedef struct {
    mc_block block;
    int prior; /* how many stored rows of each item the task built on */
    const guint8 *rows;
    size_t length;
    int columns;
    const guint8 *places; /* for each column, a guint32: where its number lies in `rows` */
    const guint8 *values; /* doubles, as [column][item] */
} mc_record;

static inline mc_record mc_record_of(mc_work_item item, const GByteArray *rows)
{
    return (mc_record){mc_block_of(item), .rows = rows->data, .length = rows->len};
}

/* Appends the bytes of the rows of one of its items. */
void mc_record_expand(const mc_record *record, mc_work_item item, GByteArray *rows);

/* Adds the rows of one item of a sound record. They borrow its text. */
void mc_record_decode(const mc_record *record, mc_work_item item, mc_rows *rows);

/* A column belongs to the field at `offset` in a row's struct. `value` points to an item's number,
 * which those of the later items follow. */
typedef void mc_column_visitor(mc_table table, void *row, size_t offset, const guint8 *value,
                               void *data);

/* Adds the rows as mc_record_decode does, and visits each column once its row has its keys. */
void mc_record_visit_columns(const mc_record *record, mc_work_item item, mc_rows *rows,
                             mc_column_visitor *visit, void *data);

/* Whether it holds whole rows of the study's items, with UTF-8 text. The first item's go to `rows`.
 */
bool mc_record_is_sound(const mc_record *record, const mc_study *study, mc_rows *rows);

/* The first bytes of every frame, by which a reader finds its way past damage. */
extern const char mc_record_mark[4];

enum { MC_RECORD_HEADER_BYTES = 24 };

/* The length that a frame's first bytes claim for the whole frame, or 0 if they start none. */
size_t mc_record_size(const guint8 bytes[MC_RECORD_HEADER_BYTES]);

void mc_record_append(GByteArray *frames, const mc_record *record);

/* The length of the whole, undamaged frame at `bytes`, or 0. */
size_t mc_record_parse(const guint8 *bytes, size_t available, mc_record *record);

/* Some frames that follow each other. It borrows them. */
typedef struct {
    const guint8 *next;
    size_t left;
} mc_frames;

/* Returns false at their end, or at damage, which leaves some bytes. */
bool mc_frames_next(mc_frames *frames, mc_record *record);

/* Replaces `rows` with the ordered ones of an item. The frames hold one item each, in the order of
 * their replications, and are used up as far as this one. */
void mc_frames_read(mc_frames *frames, const mc_study *study, mc_work_item item, mc_rows *rows);
