/* Where in a file the rows of each scenario lie. One thread may add to it while others read. */
#pragma once

#include "coordinator/results/excerpt.h"

/* A stretch of the file, which has rows of no item outside its span. */
typedef struct {
    mc_span span;
    int table;         /* as the file's reader counts them */
    gint64 start, end; /* in bytes; those of a table count from its own start */
} mc_index_entry;

typedef struct mc_index mc_index;

mc_index *mc_index_new(const mc_study *study);
void mc_index_free(mc_index *index);

/* Joins the entry to its scenario's last one if they touch, and that is still small. */
void mc_index_add(mc_index *index, mc_index_entry entry);

/* Returns the entries that overlap a span, in the order of their adding, for the caller to free. */
GArray *mc_index_find(mc_index *index, mc_span span);

/* About how many bytes lie in a span. */
double mc_index_weigh(mc_index *index, mc_span span);

int mc_index_last_replication(mc_index *index);
