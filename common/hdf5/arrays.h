/* Whole arrays as datasets, with checksums. */
#pragma once

#include "common/hdf5/handles.h"

enum { MC_MOST_DIMENSIONS = 3 };

typedef struct {
    int dimensions;
    hsize_t length[MC_MOST_DIMENSIONS];
} mc_extent;

static inline size_t mc_extent_count(mc_extent extent)
{
    size_t count = 1;
    for (int d = 0; d < extent.dimensions; d++)
        count *= extent.length[d];
    return count;
}

bool mc_array_write(mc_handle file, const char *name, mc_handle type, mc_extent extent,
                    const void *values);

/* The extent has no dimensions if the dataset is absent, or claims more values than it has stored.
 */
mc_extent mc_array_extent(mc_handle file, const char *name);

/* Returns the values for the caller to free, or NULL unless the dataset has exactly this extent. */
void *mc_array_read(mc_handle file, const char *name, mc_handle type, mc_extent extent);

/* These take and give NULL-terminated lists of UTF-8 text. */
bool mc_array_write_texts(mc_handle file, const char *name, const char *const *texts);
char **mc_array_read_texts(mc_handle file, const char *name);
