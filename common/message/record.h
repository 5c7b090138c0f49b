/* A record holds the rows of one task, framed alike on the wire and in the journal. */
#pragma once

#include "common/study/work_item.h"

typedef struct {
    mc_work_item item;
    int prior; /* how many stored rows of the item the task built on */
    const guint8 *rows;
    size_t length;
} mc_record;

/* The first bytes of every frame, by which a reader finds its way past damage. */
extern const char mc_record_mark[4];

void mc_record_append(GByteArray *bytes, const mc_record *record);

/* The length of the whole, undamaged frame at `bytes`, or 0. The record borrows its rows. */
size_t mc_record_parse(const guint8 *bytes, size_t available, mc_record *record);

/* Whether it holds whole rows of one of the study's items, with UTF-8 text. They go to `rows`. */
bool mc_record_is_sound(const mc_record *record, const mc_study *study, mc_rows *rows);
