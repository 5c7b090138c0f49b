#pragma once

#include "common/base/error.h"

#include <stdio.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(FILE, fclose)

/* Reads a file or a pipe whole, and refuses one of more than `limit` bytes. */
GBytes *mc_file_read(const char *path, size_t limit, GError **error);

/* A file's bytes as UTF-8 text, less any byte-order mark; or NULL with an error. */
const char *mc_file_text(const char *path, GBytes *bytes, size_t *length, GError **error);
