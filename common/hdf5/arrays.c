#include "common/hdf5/arrays.h"

#include <string.h>

bool mc_array_write(mc_handle file, const char *name, mc_handle type, mc_extent extent,
                    const void *values)
{
    g_auto(mc_handle) creation = H5Pcreate(H5P_DATASET_CREATE);
    H5Pset_obj_track_times(creation, false);
    if (mc_extent_count(extent) > 0) {
        mc_extent chunk = extent;
        chunk.length[0] = extent.dimensions > 1 ? 1 : chunk.length[0];
        H5Pset_chunk(creation, chunk.dimensions, chunk.length);
        H5Pset_fletcher32(creation);
    }
    g_auto(mc_handle) space = H5Screate_simple(extent.dimensions, extent.length, NULL);
    mc_handle dataset = H5Dcreate2(file, name, type, space, H5P_DEFAULT, creation, H5P_DEFAULT);
    bool written = mc_extent_count(extent) == 0 ||
                   H5Dwrite(dataset, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, values) >= 0;
    return H5Dclose(dataset) >= 0 && written;
}

mc_extent mc_array_extent(mc_handle file, const char *name)
{
    static const double most_compression = 1032; /* deflate's, for a file that was repacked */
    g_auto(mc_handle) dataset = H5Dopen2(file, name, H5P_DEFAULT);
    g_auto(mc_handle) space = H5Dget_space(dataset);
    g_auto(mc_handle) type = H5Dget_type(dataset);
    mc_extent extent = {H5Sget_simple_extent_ndims(space)};
    if (extent.dimensions < 1 || extent.dimensions > MC_MOST_DIMENSIONS ||
        H5Sget_simple_extent_dims(space, extent.length, NULL) < 0)
        return (mc_extent){0};
    double bytes = (double)H5Tget_size(type);
    for (int d = 0; d < extent.dimensions; d++)
        bytes *= (double)extent.length[d];
    return bytes <= most_compression * (double)H5Dget_storage_size(dataset) ? extent
                                                                            : (mc_extent){0};
}

void *mc_array_read(mc_handle file, const char *name, mc_handle type, mc_extent extent)
{
    mc_extent stored = mc_array_extent(file, name);
    if (stored.dimensions == 0 || stored.dimensions != extent.dimensions ||
        memcmp(stored.length, extent.length, sizeof extent.length) != 0)
        return NULL;
    g_auto(mc_handle) dataset = H5Dopen2(file, name, H5P_DEFAULT);
    g_autofree void *values = g_malloc0_n(mc_extent_count(extent) + 1, H5Tget_size(type));
    return H5Dread(dataset, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, values) < 0
               ? NULL
               : g_steal_pointer(&values);
}

bool mc_array_write_texts(mc_handle file, const char *name, const char *const *texts)
{
    size_t count = 0, size = 1;
    for (; texts[count]; count++)
        size = MAX(size, strlen(texts[count]));
    g_autofree char *packed = g_malloc0_n(count + 1, size);
    for (size_t i = 0; i < count; i++)
        memcpy(packed + i * size, texts[i], strnlen(texts[i], size));
    g_auto(mc_handle) type = mc_hdf5_column_type(MC_TEXT, size);
    return mc_array_write(file, name, type, (mc_extent){1, {count}}, packed);
}

char **mc_array_read_texts(mc_handle file, const char *name)
{
    g_auto(mc_handle) dataset = H5Dopen2(file, name, H5P_DEFAULT);
    g_auto(mc_handle) type = H5Dget_type(dataset);
    if (H5Tget_class(type) != H5T_STRING || H5Tis_variable_str(type) != 0)
        return NULL;
    size_t count = mc_array_extent(file, name).length[0], size = H5Tget_size(type);
    g_autofree char *packed =
        count ? mc_array_read(file, name, type, (mc_extent){1, {count}}) : NULL;
    g_auto(GStrv) texts = packed ? g_new0(char *, count + 1) : NULL;
    for (size_t i = 0; texts && i < count; i++)
        if (!g_utf8_validate(texts[i] = g_strndup(packed + i * size, size), -1, NULL))
            return NULL;
    return g_steal_pointer(&texts);
}
