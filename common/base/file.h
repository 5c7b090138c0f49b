#pragma once

#include "common/base/error.h"

/* Reads a file or a pipe whole, and refuses one of more than `limit` bytes. */
GBytes *mc_file_read(const char *path, size_t limit, GError **error);
