/* A fitted model on disk, with all that it takes to apply it to another data file.
 * docs/auto.md has the layout. */
#pragma once

#include "common/data/frame.h"
#include "worker/model/model.h"

typedef struct {
    mc_model *model;
    mc_encoding encoding;
    /* The rest are written for people to see, and are not read back. */
    const char *target, *settings, *data_sha256;
    const char *const *input_names;
} mc_model_file;

/* Fails unless the path is free or holds a model, and its folder can be written to. */
bool mc_model_file_check_path(const char *path, GError **error);

/* Replaces the file in one step. */
bool mc_model_file_write(const mc_model_file *contents, const char *path, GError **error);

/* The encoding is allocated from the document. The caller frees the model, even after a failure. */
bool mc_model_file_read(mc_model_file *contents, mc_document *document, const char *path,
                        GError **error);
