#include "common/hdf5/handles.h"

#include <errno.h>
#include <pthread.h>
#include <string.h>
#include <unistd.h>

/* HDF5 forgets an error at its next call, so the first cause outside the file is noted here. */
static _Thread_local struct {
    int system_error; /* an errno, or 0 */
    bool in_locking, lacks_filter;
} cause;

static herr_t note_step(G_GNUC_UNUSED unsigned depth, const H5E_error2_t *step,
                        G_GNUC_UNUSED void *data)
{
    cause.in_locking |= step->desc && strstr(step->desc, "to lock");
    cause.lacks_filter |= step->desc && strstr(step->desc, "is not registered");
    return 0;
}

static herr_t note_cause(hid_t stack, G_GNUC_UNUSED void *data)
{
    /* The C library also sets these in calls that succeed. */
    bool harmless = errno == ENOENT || errno == ENOTTY || errno == EINVAL || errno == ENOSYS ||
                    errno == ERANGE || errno == EINTR || errno == EOVERFLOW;
    if (!cause.system_error && !harmless)
        cause.system_error = errno;
    return H5Ewalk2(stack, H5E_WALK_UPWARD, note_step, NULL);
}

bool mc_hdf5_check_system(const char *path, GError **error)
{
    if (cause.in_locking)
        return mc_fail(error,
                       "cannot lock %s, which another program may have open; unset "
                       "HDF5_USE_FILE_LOCKING, as netcarlo needs no lock",
                       path);
    if (cause.lacks_filter)
        return mc_fail(
            error,
            "%s was compressed with a filter that this HDF5 lacks; copy it with h5repack -f NONE",
            path);
    return !cause.system_error ||
           mc_fail(error, "cannot read %s: %s", path, g_strerror(cause.system_error));
}

bool mc_hdf5_was_replaced(void)
{
    return cause.system_error == ESTALE;
}

static mc_handle usual_access(void)
{
    H5Eset_auto2(H5E_DEFAULT, note_cause, NULL);
    mc_handle access = H5Pcreate(H5P_FILE_ACCESS);
    H5Pset_file_locking(access, false, true);
    return access;
}

static mc_handle create_with(const char *path, mc_handle access)
{
    /* The oldest format whose metadata has checksums. */
    H5Pset_libver_bounds(access, H5F_LIBVER_V18, H5F_LIBVER_V18);
    return H5Fcreate(path, H5F_ACC_TRUNC, H5P_DEFAULT, access);
}

static mc_handle open_with(const char *path, mc_handle access)
{
    memset(&cause, 0, sizeof cause);
    errno = 0;
    return H5Fopen(path, H5F_ACC_RDONLY, access);
}

mc_handle mc_hdf5_create(const char *path)
{
    g_auto(mc_handle) access = usual_access();
    return create_with(path, access);
}

mc_handle mc_hdf5_open(const char *path)
{
    g_auto(mc_handle) access = usual_access();
    return open_with(path, access);
}

/* HDF5 looks on the disk for a file in memory too. No file can have this name. */
static const char memory_name[] = "/proc/netcarlo";

static mc_handle memory_access(void)
{
    enum { GROWTH_BYTES = 512 };
    mc_handle access = usual_access();
    H5Pset_fapl_core(access, GROWTH_BYTES, false);
    return access;
}

/* With these four, HDF5 writes into a GByteArray and leaves it to us. Its own way to copy a file
 * that is open for writing gives a wrong checksum in version 1.10. */

static void *resize(G_GNUC_UNUSED void *memory, size_t size,
                    G_GNUC_UNUSED H5FD_file_image_op_t when, void *image)
{
    return size <= G_MAXINT ? g_byte_array_set_size(image, (guint)size)->data : NULL;
}

static herr_t keep_memory(G_GNUC_UNUSED void *memory, G_GNUC_UNUSED H5FD_file_image_op_t when,
                          G_GNUC_UNUSED void *image)
{
    return 0;
}

static void *share_image(void *image)
{
    return g_byte_array_ref(image);
}

static herr_t release_image(void *image)
{
    g_byte_array_unref(image);
    return 0;
}

mc_handle mc_hdf5_create_in(GByteArray *image)
{
    g_auto(mc_handle) access = memory_access();
    H5Pset_file_image_callbacks(access, &(H5FD_file_image_callbacks_t){.image_realloc = resize,
                                                                       .image_free = keep_memory,
                                                                       .udata_copy = share_image,
                                                                       .udata_free = release_image,
                                                                       .udata = image});
    return create_with(memory_name, access);
}

mc_handle mc_hdf5_open_bytes(GBytes *bytes)
{
    g_auto(mc_handle) access = memory_access();
    H5Pset_file_image(access, (void *)g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes));
    return open_with(memory_name, access);
}

bool mc_hdf5_has_signature(GBytes *bytes)
{
    static const char signature[] = "\211HDF\r\n\032\n";
    return g_bytes_get_size(bytes) >= strlen(signature) &&
           memcmp(g_bytes_get_data(bytes, NULL), signature, strlen(signature)) == 0;
}

static pthread_mutex_t turn_lock = PTHREAD_MUTEX_INITIALIZER;

mc_hdf5_turn mc_hdf5_take_turn(void)
{
    pthread_mutex_lock(&turn_lock);
    return H5Eset_auto2(H5E_DEFAULT, note_cause, NULL) >= 0; /* Each thread has its own handler. */
}

void mc_hdf5_end_turn(G_GNUC_UNUSED const mc_hdf5_turn *turn)
{
    pthread_mutex_unlock(&turn_lock);
}

mc_hdf5_loan mc_hdf5_borrow(void)
{
    mc_hdf5_loan loan = {0};
    pthread_mutex_lock(&turn_lock);
    H5Eget_auto2(H5E_DEFAULT, &loan.handler, &loan.handler_data);
    return loan;
}

void mc_hdf5_give_back(mc_hdf5_loan *loan)
{
    H5Eset_auto2(H5E_DEFAULT, loan->handler, loan->handler_data);
    pthread_mutex_unlock(&turn_lock);
}

int mc_hdf5_format_version(mc_handle file, const mc_file_format *format)
{
    int version = 0;
    bool marked = mc_hdf5_get_integer(file, format->version_attribute, &version) &&
                  (!format->other_attribute || H5Aexists(file, format->other_attribute) > 0);
    return marked ? MAX(version, 0) : 0;
}

bool mc_hdf5_check_opened(mc_handle file, const char *name, bool looks_like_hdf5,
                          const mc_file_format *format, GError **error)
{
    int version = mc_hdf5_format_version(file, format);
    if (version == 0 && !mc_hdf5_check_system(name, error))
        return false;
    if (file < 0 && looks_like_hdf5)
        return mc_refuse(
            error, "%s is a damaged HDF5 file, perhaps cut short; restore it from a copy", name);
    if (version == 0)
        return mc_refuse(error, "%s is not a netcarlo %s", name, format->name);
    return version <= format->version ||
           mc_refuse(error,
                     "%s has format version %d, and this netcarlo reads up to %d; use a newer one",
                     name, version, format->version);
}

bool mc_hdf5_check_format(mc_handle file, const char *path, const mc_file_format *format,
                          GError **error)
{
    if (access(path, R_OK) != 0)
        return mc_refuse(error, "cannot read %s: %s", path, g_strerror(errno));
    if (g_file_test(path, G_FILE_TEST_IS_DIR))
        return mc_refuse(error, "%s is a folder, and not a netcarlo %s", path, format->name);
    return mc_hdf5_check_opened(file, path, file < 0 && H5Fis_hdf5(path) > 0, format, error);
}

static mc_handle text_type(size_t size)
{
    mc_handle type = H5Tcopy(H5T_C_S1);
    H5Tset_size(type, size);
    H5Tset_cset(type, H5T_CSET_UTF8);
    if (size != H5T_VARIABLE)
        H5Tset_strpad(type, H5T_STR_NULLPAD);
    return type;
}

mc_handle mc_hdf5_column_type(mc_type type, size_t size)
{
    return type == MC_TEXT ? text_type(size)
                           : H5Tcopy(type == MC_INTEGER ? H5T_NATIVE_INT : H5T_NATIVE_DOUBLE);
}

static bool set_attribute(mc_handle object, const char *name, mc_handle type, const void *value)
{
    g_auto(mc_handle) scalar = H5Screate(H5S_SCALAR);
    g_auto(mc_handle) attribute = H5Acreate2(object, name, type, scalar, H5P_DEFAULT, H5P_DEFAULT);
    return H5Awrite(attribute, type, value) >= 0;
}

static bool get_attribute(mc_handle object, const char *name, mc_handle type, void *value)
{
    g_auto(mc_handle) attribute = H5Aopen(object, name, H5P_DEFAULT);
    g_auto(mc_handle) space = H5Aget_space(attribute);
    return H5Sget_simple_extent_npoints(space) == 1 && H5Aread(attribute, type, value) >= 0;
}

bool mc_hdf5_set_integer(mc_handle object, const char *name, int value)
{
    return set_attribute(object, name, H5T_NATIVE_INT, &value);
}

bool mc_hdf5_set_text(mc_handle object, const char *name, const char *value)
{
    g_auto(mc_handle) type = text_type(H5T_VARIABLE);
    return set_attribute(object, name, type, &value);
}

bool mc_hdf5_get_integer(mc_handle object, const char *name, int *value)
{
    return get_attribute(object, name, H5T_NATIVE_INT, value);
}

char *mc_hdf5_get_text(mc_handle object, const char *name)
{
    g_auto(mc_handle) type = text_type(H5T_VARIABLE);
    char *value = NULL;
    if (!get_attribute(object, name, type, &value))
        return NULL;
    char *copy = g_strdup(value);
    H5free_memory(value);
    return copy;
}
