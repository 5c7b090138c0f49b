#include "worker/model_file/model_file.h"

#include "common/base/disk.h"
#include "common/base/names.h"
#include "common/base/version.h"
#include "common/hdf5/arrays.h"
#include "common/yaml/yaml.h"

#include <errno.h>
#include <math.h>
#include <string.h>
#include <unistd.h>

static const mc_file_format format = {"model", "model_format_version", MC_MODEL_FORMAT_VERSION};

/* One dataset: a layer's weights as [network][input][unit], or its biases as [network][1][unit]. */
typedef struct {
    int layer;
    bool biases;
    char name[20];
    mc_extent extent;
} layer_array;

/* Lists the weights and the biases of each layer. There are none without networks. */
static GArray *list_arrays(size_t networks, int inputs, const mc_widths *widths)
{
    GArray *arrays = g_array_new(FALSE, FALSE, sizeof(layer_array));
    for (int l = 0; networks > 0 && l <= widths->depth; l++) {
        hsize_t from = l ? widths->width[l - 1] : inputs,
                units = l < widths->depth ? widths->width[l] : 1;
        layer_array weights = {l, false, .extent = {3, {networks, from, units}}};
        layer_array biases = {l, true, .extent = {3, {networks, 1, units}}};
        g_snprintf(weights.name, sizeof weights.name, "weights%d", l + 1);
        g_snprintf(biases.name, sizeof biases.name, "biases%d", l + 1);
        g_array_append_val(arrays, weights);
        g_array_append_val(arrays, biases);
    }
    return arrays;
}

/* Where the model keeps the value that has this position in the dataset. */
static float *parameter_at(const mc_model *model, const layer_array *array, size_t position)
{
    size_t inputs = array->extent.length[1], units = array->extent.length[2];
    const mc_network *network = model->networks->pdata[position / (inputs * units)];
    int input = (int)(position / units % inputs), unit = (int)(position % units);
    return array->biases ? mc_network_bias(network, array->layer, unit)
                         : mc_network_weight(network, array->layer, unit, input);
}

static bool write_networks(mc_handle file, const mc_model *model)
{
    const mc_network *first = model->networks->len ? model->networks->pdata[0] : NULL;
    mc_widths widths = {first ? first->depth : 0};
    for (int l = 0; l < widths.depth; l++)
        widths.width[l] = first->layer[l].units;
    g_autoptr(GArray) arrays = list_arrays(model->networks->len, model->inputs, &widths);
    for (guint a = 0; first && a < arrays->len; a++) {
        const layer_array *array = &g_array_index(arrays, layer_array, a);
        g_autofree float *values = g_new(float, mc_extent_count(array->extent));
        for (size_t i = 0; i < mc_extent_count(array->extent); i++)
            values[i] = *parameter_at(model, array, i);
        if (!mc_array_write(file, array->name, H5T_NATIVE_FLOAT, array->extent, values))
            return false;
    }
    return mc_array_write(file, "widths", H5T_NATIVE_INT, (mc_extent){1, {(hsize_t)widths.depth}},
                          widths.width) &&
           mc_array_write(file, "shares", H5T_NATIVE_DOUBLE, (mc_extent){1, {model->shares->len}},
                          model->shares->data);
}

/* A constant input gets an infinite spread, and a constant target none, so that plain arithmetic
 * treats them as the model does. */
static bool write_linear_part(mc_handle file, const mc_model *model)
{
    size_t inputs = (size_t)model->inputs;
    g_autofree double *center = g_new(double, inputs + 1);
    g_autofree double *spread = g_new(double, inputs + 1);
    for (size_t i = 0; i <= inputs; i++) {
        center[i] = model->scale[i].center;
        spread[i] = !model->scale[i].constant ? model->scale[i].spread : i < inputs ? INFINITY : 0;
    }
    return mc_array_write(file, "center", H5T_NATIVE_DOUBLE, (mc_extent){1, {inputs + 1}},
                          center) &&
           mc_array_write(file, "spread", H5T_NATIVE_DOUBLE, (mc_extent){1, {inputs + 1}},
                          spread) &&
           mc_array_write(file, "slopes", H5T_NATIVE_DOUBLE, (mc_extent){1, {inputs}},
                          model->slopes);
}

static bool write_encoding(mc_handle file, const mc_encoding *encoding)
{
    g_autoptr(GPtrArray) columns = g_ptr_array_new_null_terminated(1, NULL, TRUE);
    g_autoptr(GPtrArray) levels = g_ptr_array_new_null_terminated(1, NULL, TRUE);
    for (int c = 0; c < encoding->columns; c++) {
        const mc_frame_column *column = &encoding->column[c];
        const char *of_numbers[] = {"", column->has_indicator ? MC_MISSING_LEVEL : NULL, NULL};
        for (const char **level = column->levels ? column->levels : of_numbers; *level; level++) {
            g_ptr_array_add(columns, (gpointer)column->name);
            g_ptr_array_add(levels, (gpointer)*level);
        }
    }
    return mc_array_write_texts(file, "columns", (const char *const *)columns->pdata) &&
           mc_array_write_texts(file, "levels", (const char *const *)levels->pdata);
}

bool mc_model_file_check_path(const char *path, GError **error)
{
    g_autofree char *folder = g_path_get_dirname(path);
    if (access(folder, W_OK | X_OK) != 0)
        return mc_disk_refuse(error, "write", path);
    if (!mc_disk_holds_something(path))
        return true;
    g_auto(mc_handle) file = mc_hdf5_open(path);
    if (mc_hdf5_format_version(file, &format) > 0)
        return true;
    return mc_hdf5_check_system(path, error) &&
           mc_refuse(
               error,
               "%s exists and is not a model, so it is left as it is; choose another file with -o",
               path);
}

bool mc_model_file_write(const mc_model_file *contents, const char *path, GError **error)
{
    g_autofree char *draft =
        g_strdup_printf("%s.%d" MC_DRAFT_SUFFIX, path, getpid()); /* There is no lock. */
    g_autofree char *reading = mc_yaml_write(contents->reading);
    mc_extent inputs = {1, {(hsize_t)contents->model->inputs}};
    errno = 0;
    mc_handle file = mc_hdf5_create(draft);
    bool written =
        file >= 0 && mc_hdf5_set_integer(file, format.version_attribute, format.version) &&
        mc_hdf5_set_text(file, "version", MC_VERSION) &&
        mc_hdf5_set_text(file, "target", contents->target) &&
        mc_hdf5_set_text(file, "settings", contents->settings) &&
        mc_hdf5_set_text(file, "data_sha256", contents->data_sha256) &&
        mc_hdf5_set_text(file, "reading", reading) &&
        mc_array_write(file, "fill", H5T_NATIVE_DOUBLE, inputs, contents->fill) &&
        mc_array_write_texts(file, "inputs", contents->input_names) &&
        write_encoding(file, &contents->encoding) && write_linear_part(file, contents->model) &&
        write_networks(file, contents->model);
    written = H5Fclose(file) >= 0 && written;
    if ((written || mc_disk_refuse(error, "write", path)) && mc_disk_publish(draft, path, error))
        return true;
    unlink(draft);
    return false;
}

/* Returns the number of inputs, or 0. */
static int read_encoding(mc_handle file, mc_document *document, mc_encoding *encoding)
{
    g_auto(GStrv) names = mc_array_read_texts(file, "columns");
    g_auto(GStrv) levels = mc_array_read_texts(file, "levels");
    guint count = names ? g_strv_length(names) : 0;
    if (!names || !levels || count != g_strv_length(levels))
        return 0;
    *encoding = (mc_encoding){0, mc_document_alloc(document, count, sizeof(mc_frame_column))};
    g_autoptr(mc_names) seen = mc_names_new();
    int inputs = 0;
    for (guint first = 0, end = 0; first < count; first = end) {
        while (end < count && strcmp(names[end], names[first]) == 0)
            end++;
        if (!*names[first] || !mc_names_add(seen, names[first]))
            return 0;
        mc_frame_column *column = &encoding->column[encoding->columns++];
        column->name = mc_document_keep(document, names[first]);
        column->levels =
            *levels[first] ? mc_document_alloc(document, end - first + 1, sizeof(char *)) : NULL;
        for (guint i = first; column->levels && i < end; i++)
            column->levels[i - first] = mc_document_keep(document, levels[i]);
        column->has_indicator = !column->levels && end - first > 1;
        inputs += mc_frame_column_inputs(column);
    }
    return inputs <= MC_MAX_INPUTS ? inputs : 0;
}

static mc_model *read_linear_part(mc_handle file, size_t inputs)
{
    g_autofree double *center =
        mc_array_read(file, "center", H5T_NATIVE_DOUBLE, (mc_extent){1, {inputs + 1}});
    g_autofree double *spread =
        mc_array_read(file, "spread", H5T_NATIVE_DOUBLE, (mc_extent){1, {inputs + 1}});
    g_autofree double *slopes =
        mc_array_read(file, "slopes", H5T_NATIVE_DOUBLE, (mc_extent){1, {inputs}});
    if (!center || !spread || !slopes)
        return NULL;
    mc_model *model = mc_model_new((int)inputs, g_new(mc_scale, inputs + 1));
    memcpy(model->slopes, slopes, inputs * sizeof *slopes);
    for (size_t i = 0; i <= inputs; i++) {
        bool constant = isinf(spread[i]) || spread[i] == 0;
        model->scale[i] = (mc_scale){center[i], constant ? 1 : spread[i], constant};
    }
    return model;
}

static bool read_widths(mc_handle file, mc_widths *widths)
{
    size_t depth = mc_array_extent(file, "widths").length[0];
    g_autofree int *stored = mc_array_read(file, "widths", H5T_NATIVE_INT, (mc_extent){1, {depth}});
    if (!stored || depth > MC_MAX_DEPTH)
        return false;
    for (widths->depth = 0; widths->depth < (int)depth; widths->depth++) {
        if (stored[widths->depth] < 1 || stored[widths->depth] > MC_MAX_SIZE)
            return false;
        widths->width[widths->depth] = stored[widths->depth];
    }
    return true;
}

static bool read_networks(mc_handle file, mc_model *model)
{
    size_t count = mc_array_extent(file, "shares").length[0];
    g_autofree double *shares =
        mc_array_read(file, "shares", H5T_NATIVE_DOUBLE, (mc_extent){1, {count}});
    mc_widths widths;
    if (!shares || count > MC_MAX_ENSEMBLE || !read_widths(file, &widths) ||
        (count == 0) != (widths.depth == 0))
        return false;
    /* All layers are read first, so that no claim of the file's takes more memory than it backs. */
    g_autoptr(GArray) arrays = list_arrays(count, model->inputs, &widths);
    g_autoptr(GPtrArray) values = g_ptr_array_new_with_free_func(g_free);
    for (guint a = 0; a < arrays->len; a++) {
        const layer_array *array = &g_array_index(arrays, layer_array, a);
        g_ptr_array_add(values, mc_array_read(file, array->name, H5T_NATIVE_FLOAT, array->extent));
        if (!values->pdata[a])
            return false;
    }
    for (size_t k = 0; k < count; k++)
        mc_model_add(model, mc_network_new(model->inputs, &widths), shares[k]);
    for (guint a = 0; a < arrays->len; a++) {
        const layer_array *array = &g_array_index(arrays, layer_array, a);
        for (size_t i = 0; i < mc_extent_count(array->extent); i++)
            *parameter_at(model, array, i) = ((const float *)values->pdata[a])[i];
    }
    return true;
}

/* Format 1 has none of these. */
static bool read_how_to_read(mc_handle file, mc_document *document, mc_model_file *contents)
{
    contents->reading = mc_node_new(document, MC_MAP, 0, 0);
    if (mc_hdf5_format_version(file, &format) == 1)
        return true;
    g_autofree char *reading = mc_hdf5_get_text(file, "reading");
    contents->reading = reading ? mc_yaml_read(document, reading, strlen(reading), NULL) : NULL;
    contents->data_sha256 =
        mc_document_adopt(document, mc_hdf5_get_text(file, "data_sha256"), g_free);
    mc_extent inputs = {1, {(hsize_t)contents->model->inputs}};
    contents->fill =
        mc_document_adopt(document, mc_array_read(file, "fill", H5T_NATIVE_DOUBLE, inputs), g_free);
    return contents->reading && contents->fill;
}

bool mc_model_file_read(mc_model_file *contents, mc_document *document, const char *path,
                        GError **error)
{
    *contents = (mc_model_file){0};
    g_auto(mc_handle) file = mc_hdf5_open(path);
    if (!mc_hdf5_check_format(file, path, &format, error))
        return false;
    int inputs = read_encoding(file, document, &contents->encoding);
    contents->model = inputs ? read_linear_part(file, (size_t)inputs) : NULL;
    if (contents->model && read_networks(file, contents->model) &&
        read_how_to_read(file, document, contents))
        return true;
    return mc_hdf5_check_system(path, error) &&
           mc_refuse(error, "%s is damaged; restore it from a copy, or fit it again", path);
}
