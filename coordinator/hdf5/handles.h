/* HDF5's handles and attributes. A negative handle is a failure, and fails whatever it is used in.
 */
#pragma once

#include "common/table/schema.h"

#include <glib.h>
#include <hdf5.h>
#include <stdbool.h>

typedef hid_t mc_handle;

static inline void mc_handle_close(mc_handle *handle)
{
    if (*handle >= 0)
        H5Idec_ref(*handle);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(mc_handle, mc_handle_close)

/* Neither takes a file lock, which some cluster filesystems lack. */
mc_handle mc_hdf5_create(const char *path);
mc_handle mc_hdf5_open(const char *path);

/* Text is UTF-8, padded with NULs to `size`. */
mc_handle mc_hdf5_column_type(mc_type type, size_t size);

bool mc_hdf5_set_integer(mc_handle object, const char *name, int value);
bool mc_hdf5_set_text(mc_handle object, const char *name, const char *value);
bool mc_hdf5_get_integer(mc_handle object, const char *name, int *value);
char *mc_hdf5_get_text(mc_handle object, const char *name);
