#include "worker/data/data_frame.h"

#include "common/base/limits.h"
#include "worker/data/records.h"

#include <math.h>
#include <string.h>

static const char first_line[] = "netcarlo columns 1\n";

static bool read_levels(mc_document *document, const json_t *levels, int rows,
                        mc_data_column *column)
{
    size_t count = json_array_size(levels);
    column->levels = mc_document_alloc(document, count + 1, sizeof(char *));
    for (size_t i = 0; i < count; i++) {
        const char *level = json_string_value(json_array_get(levels, i));
        if (!level)
            return false;
        column->levels[i] = mc_document_keep(document, level);
    }
    for (const double *code = column->values; code < column->values + rows; code++)
        if (*code < 0 || *code >= (double)count || *code > floor(*code))
            return false;
    return true;
}

static bool read_column(mc_document *document, const json_t *description, int rows,
                        mc_data_column *column)
{
    const char *name = json_string_value(json_object_get(description, "name"));
    const json_t *levels = json_object_get(description, "levels");
    if (!name)
        return false;
    column->name = mc_document_keep(document, name);
    return !levels || read_levels(document, levels, rows, column);
}

const mc_data_frame *mc_data_frame_read(mc_document *document, const json_t *description,
                                        const char *bytes, size_t size, GError **error)
{
    const json_t *columns = json_object_get(description, "columns");
    double rows = json_number_value(json_object_get(description, "rows"));
    size_t count = json_array_size(columns);
    if (rows > MC_MAX_ROWS || count > MC_MAX_COLUMNS ||
        rows * (double)count > MC_MAX_SAMPLE_VALUES) {
        mc_error_set(error, MC_BAD_INPUT,
                     "a data frame has at most %d rows, %d columns and %d cells", MC_MAX_ROWS,
                     MC_MAX_COLUMNS, MC_MAX_SAMPLE_VALUES);
        return NULL;
    }
    mc_data_frame *frame = mc_document_alloc(document, 1, sizeof *frame);
    *frame = (mc_data_frame){(int)MAX(rows, 0), (int)count,
                             mc_document_alloc(document, count, sizeof(mc_data_column))};
    size_t needed = (size_t)frame->rows * count * sizeof(double);
    bool is_sound = json_is_array(columns) && needed <= size;
    double *values = mc_document_alloc(document, is_sound ? needed : 0, 1);
    if (is_sound && needed > 0)
        memcpy(values, bytes, needed);
    for (size_t c = 0; is_sound && c < count; c++) {
        frame->column[c].values = values + c * frame->rows;
        is_sound =
            read_column(document, json_array_get(columns, c), frame->rows, &frame->column[c]);
    }
    if (!is_sound)
        mc_error_set(error, MC_BAD_INPUT, "the columns of the data frame are damaged");
    return is_sound ? frame : NULL;
}

bool mc_data_frame_is_saved_in(GBytes *file)
{
    return g_bytes_get_size(file) > strlen(first_line) &&
           memcmp(g_bytes_get_data(file, NULL), first_line, strlen(first_line)) == 0;
}

const mc_data_frame *mc_data_frame_load(mc_document *document, GBytes *file, GError **error)
{
    size_t size = g_bytes_get_size(file) - strlen(first_line);
    const char *line = (const char *)g_bytes_get_data(file, NULL) + strlen(first_line);
    const char *end = memchr(line, '\n', size);
    size_t length = end ? (size_t)(end - line) + 1 : size;
    g_autoptr(json_t) description = mc_json_parse(line, length, NULL);
    return mc_data_frame_read(document, description, line + length, size - length, error);
}
