#include "common/data/frame.h"

#include "common/base/limits.h"
#include "common/base/machine.h"
#include "common/base/text.h"
#include "common/data/categories.h"
#include "common/data/columns.h"

#include <math.h>

typedef struct {
    mc_document *document;
    const mc_delimited *file;
    const mc_choice_of_columns *choice;
    mc_frame *frame;
    mc_decimal decimal;
} builder;

static int used_column(const builder *b, guint index)
{
    return g_array_index(b->choice->used, int, index);
}

static mc_cells cells_of(const builder *b, guint index)
{
    return (mc_cells){b->document,    b->file,          used_column(b, index),
                      b->frame->rows, b->frame->number, b->decimal};
}

static bool choose_rows(builder *b, bool drop_missing, GError **error)
{
    mc_frame *frame = b->frame = mc_document_alloc(b->document, 1, sizeof *frame);
    frame->rows_in_file = b->file->rows;
    frame->number = mc_document_alloc(b->document, (size_t)b->file->rows, sizeof(int));
    for (int row = 0; row < b->file->rows; row++) {
        guint i = 0;
        while (i < b->choice->used->len &&
               !mc_numeral_is_missing(mc_delimited_cell(b->file, row, used_column(b, i))))
            i++;
        if (i == b->choice->used->len)
            frame->number[frame->rows++] = row + 1;
        else if (!drop_missing)
            return mc_delimited_refuse(
                b->file, row, used_column(b, i), error,
                "the value is missing; fill it in, or leave such rows out with `missing: drop`");
    }
    return true;
}

static bool settle_decimal(builder *b, GError **error)
{
    g_autoptr(GArray) columns = g_array_new(FALSE, FALSE, sizeof(int));
    for (guint i = 0; i < b->choice->used->len; i++)
        if (!b->choice->is_listed_category[used_column(b, i)])
            g_array_append_vals(columns, &(int){used_column(b, i)}, 1);
    return b->decimal != MC_DECIMAL_AUTO ||
           mc_numeral_find_decimal(b->file, (const int *)(void *)columns->data, (int)columns->len,
                                   &b->decimal, error);
}

static bool has_a_number(const mc_cells *cells)
{
    for (int row = 0; row < cells->rows; row++)
        if (mc_numeral_read(mc_cells_text(cells, row), cells->decimal, &(double){0}) ||
            mc_numeral_is_decorated(mc_cells_text(cells, row)))
            return true;
    return false;
}

/* Decides between numbers and categories, for each column but the target. */
static bool find_encoding(const builder *b, mc_encoding *encoding, GError **error)
{
    encoding->columns = (int)b->choice->used->len - 1;
    encoding->column =
        mc_document_alloc(b->document, (size_t)encoding->columns, sizeof(mc_frame_column));
    for (int c = 0, inputs = 0; c < encoding->columns; c++) {
        mc_cells cells = cells_of(b, (guint)c + 1);
        mc_frame_column *column = &encoding->column[c];
        bool listed = column->listed = b->choice->is_listed_category[cells.column];
        column->name = mc_document_keep(b->document, b->file->name[cells.column]);
        if ((listed || !has_a_number(&cells)) &&
            !(column->levels = mc_categories_find(&cells, listed, error)))
            return false;
        if ((inputs += mc_frame_column_inputs(column)) > MC_MAX_INPUTS)
            return mc_delimited_refuse(
                b->file, -1, cells.column, error,
                "with a dummy for each category, this makes more than %d inputs", MC_MAX_INPUTS);
    }
    return true;
}

/* The values go to every `stride`-th place. */
static bool read_numbers(const mc_cells *cells, const char *advice, double *values, size_t stride,
                         GError **error)
{
    for (int row = 0; row < cells->rows; row++, values += stride) {
        if (!mc_numeral_read(mc_cells_text(cells, row), cells->decimal, values))
            return mc_cells_refuse(
                cells, row, error,
                "\"%.60s\" is not a number; write a plain one, or NA if it is missing%s",
                mc_cells_text(cells, row), advice);
        if (fabs(*values) > MC_MAX_MAGNITUDE)
            return mc_cells_refuse(cells, row, error, "values must stay within 1e100");
    }
    return true;
}

static bool read_dummies(const mc_cells *cells, const char **levels, double *dummies, size_t stride,
                         GError **error)
{
    g_autoptr(mc_names) known = mc_names_new();
    for (const char **level = levels; *level; level++)
        mc_names_add(known, *level);
    for (int row = 0; row < cells->rows; row++, dummies += stride) {
        int level = mc_names_find(known, mc_category_of(cells, row));
        for (int i = 0; level < 0 && levels[i]; i++)
            level = mc_categories_are_one_truth(levels[i], mc_cells_text(cells, row)) ? i : -1;
        if (level < 0) {
            g_autofree char *advice = mc_text_suggest(mc_cells_text(cells, row), levels);
            return mc_cells_refuse(cells, row, error,
                                   "the model has not seen the category \"%.60s\"; %s",
                                   mc_cells_text(cells, row), advice);
        }
        if (level > 0)
            dummies[level - 1] = 1;
    }
    return true;
}

static bool make_room(const builder *b, GError **error)
{
    mc_frame *frame = b->frame;
    for (int c = 0; c < frame->encoding.columns; c++)
        frame->inputs += mc_frame_column_inputs(&frame->encoding.column[c]);
    if (frame->inputs < 1 || (gint64)frame->rows * frame->inputs > MC_MAX_SAMPLE_VALUES)
        return mc_refuse(
            error,
            "%s gives %d inputs on %d rows; there must be 1 to %d, and at most %d values in all",
            b->file->path, frame->inputs, frame->rows, MC_MAX_INPUTS, MC_MAX_SAMPLE_VALUES);
    size_t inputs = (size_t)frame->inputs;
    if (!mc_machine_require((double)(frame->rows * inputs * sizeof(double)), b->file->path,
                            "use fewer rows, inputs or categories", error))
        return false;
    frame->x = mc_document_alloc(b->document, frame->rows * inputs, sizeof(double));
    frame->name = mc_document_alloc(b->document, inputs + 1, sizeof(char *));
    frame->origin = mc_document_alloc(b->document, inputs + 1, sizeof(char *));
    return true;
}

static bool read_inputs(const builder *b, GError **error)
{
    mc_frame *frame = b->frame;
    if (!make_room(b, error))
        return false;
    const char *advice = frame->y ? ", or list the column under `categorical`" : "";
    for (int c = 0, input = 0; c < frame->encoding.columns; c++) {
        const mc_frame_column *column = &frame->encoding.column[c];
        mc_cells cells = cells_of(b, (guint)c + (frame->y != NULL));
        if (!(column->levels
                  ? read_dummies(&cells, column->levels, frame->x + input, (size_t)frame->inputs,
                                 error)
                  : read_numbers(&cells, advice, frame->x + input, (size_t)frame->inputs, error)))
            return false;
        for (int level = 1, levels = mc_frame_column_inputs(column); level <= levels;
             level++, input++) {
            frame->origin[input] = column->name;
            frame->name[input] =
                column->levels
                    ? mc_document_printf(b->document, "%s=%s", column->name, column->levels[level])
                    : column->name;
        }
    }
    return true;
}

static bool read_target(const builder *b, GError **error)
{
    mc_cells cells = cells_of(b, 0);
    if (cells.rows == 0)
        return mc_refuse(
            error,
            "%s has a missing value in every row; list the `inputs` without the empty columns",
            b->file->path);
    b->frame->y = mc_document_alloc(b->document, (size_t)cells.rows, sizeof(double));
    return read_numbers(&cells, "", b->frame->y, 1, error);
}

void mc_frame_warn(const mc_frame *frame, const char *path, const mc_log *log)
{
    enum { USUAL_LEVELS = 20 };
    if (frame->rows < frame->rows_in_file)
        mc_warn(log, "%s: %d of %d rows have a missing value, and are left out", path,
                frame->rows_in_file - frame->rows, frame->rows_in_file);
    for (int c = 0; c < frame->encoding.columns; c++) {
        const mc_frame_column *column = &frame->encoding.column[c];
        if (mc_frame_column_inputs(column) >= USUAL_LEVELS && !column->listed)
            mc_warn(log,
                    "%s: %s is taken for %d categories, such as \"%.60s\"; if they are "
                    "dates or quantities, make them plain numbers",
                    path, column->name, mc_frame_column_inputs(column) + 1, column->levels[0]);
    }
}

const mc_frame *mc_frame_new(mc_document *document, const mc_delimited *file,
                             const mc_frame_request *request, GError **error)
{
    g_auto(mc_choice_of_columns) choice = {0};
    builder b = {document, file, &choice, NULL, request->decimal};
    bool built = mc_columns_choose(&choice, file, request, error) &&
                 choose_rows(&b, request->drop_missing, error) && settle_decimal(&b, error) &&
                 read_target(&b, error) && find_encoding(&b, &b.frame->encoding, error) &&
                 read_inputs(&b, error);
    return built ? b.frame : NULL;
}

const mc_frame *mc_frame_like(mc_document *document, const mc_delimited *file,
                              const mc_encoding *encoding, const mc_frame_request *request,
                              GError **error)
{
    g_auto(mc_choice_of_columns) choice = {0};
    builder b = {document, file, &choice, NULL, request->decimal};
    if (!mc_columns_match(&choice, file, encoding, error) ||
        !choose_rows(&b, request->drop_missing, error) || !settle_decimal(&b, error))
        return NULL;
    b.frame->encoding = *encoding;
    return read_inputs(&b, error) ? b.frame : NULL;
}
