/* HDF5's handles and attributes. A negative handle is a failure, and fails whatever uses it. */
#pragma once

#include "common/base/error.h"
#include "common/table/schema.h"

#include <hdf5.h>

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

/* Only one file in memory can be open at a time. The image is complete once the file is closed. */
mc_handle mc_hdf5_create_in(GByteArray *image);
mc_handle mc_hdf5_open_bytes(GBytes *bytes);
bool mc_hdf5_has_signature(GBytes *bytes);

/* Opening a file replaces HDF5's error handler. Inside another program, which may use HDF5 itself,
 * a loan puts that program's handler back, and keeps our own threads apart meanwhile. */
typedef struct {
    H5E_auto2_t handler;
    void *handler_data;
} mc_hdf5_loan;

mc_hdf5_loan mc_hdf5_borrow(void);
void mc_hdf5_give_back(mc_hdf5_loan *loan);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(mc_hdf5_loan, mc_hdf5_give_back)

/* In the executable, a thread that may meet another in HDF5 waits for its turn. */
typedef bool mc_hdf5_turn;

mc_hdf5_turn mc_hdf5_take_turn(void);
void mc_hdf5_end_turn(const mc_hdf5_turn *turn);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(mc_hdf5_turn, mc_hdf5_end_turn)

typedef struct {
    const char *name;
    const char *version_attribute;
    int version;                 /* the latest */
    const char *other_attribute; /* that it must have too, or NULL */
} mc_file_format;

/* Returns 0 if the file is not of that format. */
int mc_hdf5_format_version(mc_handle file, const mc_file_format *format);

/* After a failure to read, this fails with the true cause if that lay outside the file, such as a
 * lack of memory or a lock. It looks at all that this thread did since it last opened a file. */
bool mc_hdf5_check_system(const char *path, GError **error);

/* Whether that cause was the file being replaced, as NFS reports it. Reading again then helps. */
bool mc_hdf5_was_replaced(void);

/* Refuses a file that did not open, is of another format, or is too new. */
bool mc_hdf5_check_opened(mc_handle file, const char *name, bool looks_like_hdf5,
                          const mc_file_format *format, GError **error);

/* The same for a file on disk. It also says why one could not be read. */
bool mc_hdf5_check_format(mc_handle file, const char *path, const mc_file_format *format,
                          GError **error);

/* Text is UTF-8, padded with NULs to `size`. */
mc_handle mc_hdf5_column_type(mc_type type, size_t size);

bool mc_hdf5_set_integer(mc_handle object, const char *name, int value);
bool mc_hdf5_set_text(mc_handle object, const char *name, const char *value);
bool mc_hdf5_get_integer(mc_handle object, const char *name, int *value);
char *mc_hdf5_get_text(mc_handle object, const char *name);
