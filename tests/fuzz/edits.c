#include "common/hdf5/arrays.h"
#include "tests/fuzz/fuzz.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    OVERWRITE,
    REMOVE = 5,
    REPLACE,
    SET_ATTRIBUTE,
    KINDS,
    MOST_EDITS = 12,
    MOST_BYTES = 1 << 20
};

/* An edit is these bytes. */
typedef struct {
    uint8_t kind, target, at[2], count, value[8];
} edit;

static void overwrite(mc_handle file, const char *name, const edit *e)
{
    g_auto(mc_handle) dataset = H5Dopen2(file, name, H5P_DEFAULT);
    g_auto(mc_handle) type = H5Dget_type(dataset);
    mc_extent extent = mc_array_extent(file, name);
    size_t size = mc_extent_count(extent) * H5Tget_size(type);
    g_autofree uint8_t *bytes =
        size && size < MOST_BYTES ? mc_array_read(file, name, type, extent) : NULL;
    if (!bytes)
        return;
    for (size_t i = 0; i <= e->count % sizeof e->value; i++)
        bytes[(e->at[0] + 256U * e->at[1] + i) % size] = e->value[i];
    H5Dwrite(dataset, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, bytes);
}

/* With an unwritten dataset of any shape, and of the same type or another. */
static void replace(mc_handle file, const char *name, const edit *e)
{
    g_auto(mc_handle) old = H5Dopen2(file, name, H5P_DEFAULT);
    g_auto(mc_handle) type =
        e->at[0] % 2 ? H5Dget_type(old) : mc_hdf5_column_type(e->at[1] % 3, e->at[0] + 1U);
    hsize_t length[MC_MOST_DIMENSIONS + 1];
    for (int d = 0; d <= MC_MOST_DIMENSIONS; d++)
        length[d] = (hsize_t)e->value[d] << (d ? 0 : e->value[4] % 32);
    g_auto(mc_handle) space = H5Screate_simple(e->count % 5, length, NULL);
    H5Ldelete(file, name, H5P_DEFAULT);
    H5Dclose(H5Dcreate2(file, name, type, space, H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT));
}

static void set_attribute(mc_handle file, const edit *e)
{
    static const char *const names[] = {"format_version", "numerics_version",
                                        "model_format_version", "study"};
    const char *name = names[e->target % G_N_ELEMENTS(names)];
    g_autofree char *text = g_strndup((const char *)e->value, sizeof e->value);
    H5Adelete(file, name);
    if (e->count % 3 == 1)
        mc_hdf5_set_integer(file, name, e->at[0] - 128);
    else if (e->count % 3 == 2)
        mc_hdf5_set_text(file, name, text);
}

static void apply(mc_handle file, const edit *e)
{
    H5G_info_t root;
    char name[100] = "";
    H5Gget_info(file, &root);
    H5Lget_name_by_idx(file, ".", H5_INDEX_NAME, H5_ITER_INC, e->target % MAX(root.nlinks, 1), name,
                       sizeof name, H5P_DEFAULT);
    const char *path = strcmp(name, "provenance") == 0 && e->count % 2 ? "provenance/runs" : name;
    if (e->kind % KINDS < REMOVE)
        overwrite(file, path, e);
    else if (e->kind % KINDS == REMOVE)
        H5Ldelete(file, path, H5P_DEFAULT);
    else if (e->kind % KINDS == REPLACE)
        replace(file, path, e);
    else
        set_attribute(file, e);
}

static char *copy_path;

static void remove_copy(void)
{
    unlink(copy_path);
}

const char *edited_copy(const char *original, const uint8_t *script, size_t length)
{
    if (!copy_path) {
        close(g_file_open_tmp("fuzz-XXXXXX.h5", &copy_path, NULL));
        atexit(remove_copy);
    }
    g_autofree char *bytes = NULL;
    gsize size = 0;
    g_assert(g_file_get_contents(original, &bytes, &size, NULL));
    g_assert(g_file_set_contents_full(copy_path, bytes, (gssize)size, G_FILE_SET_CONTENTS_NONE,
                                      0600, NULL));
    g_assert(truncate(copy_path, (off_t)size) == 0);
    H5Fclose(mc_hdf5_open(copy_path)); /* which silences HDF5 */
    g_auto(mc_handle) file = H5Fopen(copy_path, H5F_ACC_RDWR, H5P_DEFAULT);
    g_assert(file >= 0);
    for (size_t i = 0; i < MIN(length / sizeof(edit), MOST_EDITS); i++)
        apply(file, (const edit *)script + i);
    return copy_path;
}
