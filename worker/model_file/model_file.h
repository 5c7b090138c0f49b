/* A fitted model on disk, with all that it takes to apply it to another data file.
 * docs/auto.md has the layout. */
#pragma once

#include "common/data/frame.h"
#include "worker/learners/predictor.h"

typedef struct {
    mc_predictor *predictor;        /* whose parts are all models */
    const char *const *class_names; /* up to a NULL, or NULL */
    mc_encoding encoding;
    mc_node *reading; /* how its file was read; see mc_model_note_reading */
    const char *data_sha256;
    /* The rest are written for people to see, and are not read back. */
    const char *target, *settings;
    const char *const *input_names;
} mc_model_file;

/* Fails unless the path is free or holds a model, and its folder can be written to. */
bool mc_model_file_check_path(const char *path, GError **error);

/* Replaces the file in one step. */
bool mc_model_file_write(const mc_model_file *contents, const char *path, GError **error);

/* The contents belong to the document. The predictor of format 1 has no `fill`. */
bool mc_model_file_read(mc_model_file *contents, mc_document *document, const char *path,
                        GError **error);

/* Sets `reading` from the keys that the training file was read with, and from what the file showed.
 */
void mc_model_note_reading(mc_model_file *contents, const mc_node *keys, const mc_delimited *file,
                           const mc_frame *frame);

/* Reads new rows as the model's own were read, except where the given keys say otherwise. Its
 * `lines` apply only to the very same file. The frame belongs to the keys' document. */
const mc_frame *mc_model_read_rows(const mc_model_file *contents, const char *path, GBytes *bytes,
                                   const mc_node *given, GError **error);
