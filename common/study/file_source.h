/* A source whose data come from a file. */
#pragma once

#include "common/data/splits.h"
#include "common/study/setting.h"

typedef struct {
    enum { MC_SPLIT_RANDOM, MC_SPLIT_LAST, MC_SPLIT_LISTED } kind;
    double test;         /* a share of the rows, or from 1 up their number */
    const mc_node *node; /* the value under `test`, `last` or `rows` */
} mc_split;

typedef struct {
    const mc_node *path;
    mc_frame_request request;
    mc_split split;
    /* From mc_study_bind: */
    const mc_frame *frame;
    const mc_listed_splits *listed;
} mc_file_source;

/* The second are those of the first that fill `request`. */
extern const mc_setting mc_file_source_settings[], mc_column_settings[];

/* `facts` leave the paths out: files are told apart by their checksums. */
bool mc_file_source_read(mc_file_source *source, const mc_node *node, GString *facts,
                         GError **error);
