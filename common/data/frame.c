#include "common/data/frame.h"

#include "common/base/limits.h"
#include "common/base/text.h"
#include "common/study/names.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    mc_document *document;
    const mc_delimited *file;
    mc_frame *frame;
    mc_decimal decimal;
    mc_names *names;                    /* of the columns that have one, each once */
    int *position;                      /* in the file, by name */
    GArray *used;                       /* positions: the target's, then the inputs' */
    bool *is_used, *is_listed_category; /* by position */
    mc_names **levels;                  /* by position; NULL for numbers */
} builder;

/* pandas calls the unnamed column of an earlier export "Unnamed: 0". */
static bool holds_row_names(const mc_delimited *file, int column)
{
    return (column == 0 && !*file->name[0]) || strcmp(file->name[column], "Unnamed: 0") == 0;
}

static bool use_column(builder *b, int column, GError **error)
{
    const mc_delimited *file = b->file;
    for (int other = 0; other < file->columns; other++)
        if (other != column && strcmp(file->name[other], file->name[column]) == 0)
            return mc_delimited_refuse(file, -1, MAX(column, other), error,
                                       "column %d has the same name; rename one",
                                       MIN(column, other) + 1);
    if (b->used->len > MC_MAX_INPUTS)
        return mc_refuse(error, "%s has more than %d inputs", file->path, MC_MAX_INPUTS);
    if (!b->is_used[column])
        g_array_append_val(b->used, column);
    return b->is_used[column] = true;
}

/* Appends the positions of the columns that a list of names and ranges stands for. */
static bool look_up_columns(const builder *b, mc_node *list, GArray *columns, GError **error)
{
    for (int i = 0; list && i < mc_node_length(list); i++) {
        mc_node *item = mc_node_element(list, i);
        mc_node *names =
            mc_names_find(b->names, item->text) >= 0 ? item : mc_name_expand(item, error);
        for (int n = 0; names && n < mc_node_length(names); n++) {
            int index = mc_names_look_up(b->names, mc_node_element(names, n), "column", error);
            if (index < 0)
                return false;
            g_array_append_val(columns, b->position[index]);
        }
        if (!names)
            return false;
    }
    return true;
}

static bool use_all_columns(builder *b, GError **error)
{
    const mc_delimited *file = b->file;
    for (int column = 0; column < file->columns; column++) {
        if (holds_row_names(file, column))
            continue;
        if (*file->name[column] && !use_column(b, column, error))
            return false;
        for (int row = 0; !*file->name[column] && row < file->rows; row++)
            if (*mc_delimited_cell(file, row, column))
                return mc_delimited_refuse(file, row, column, error,
                                           "name this column, or list the `inputs`");
    }
    return true;
}

static bool choose_columns(builder *b, const mc_frame_request *request, GError **error)
{
    const mc_delimited *file = b->file;
    for (int column = 0; column < file->columns; column++)
        if (*file->name[column] && mc_names_add(b->names, file->name[column]))
            b->position[mc_names_count(b->names) - 1] = column;
    int target = b->position[mc_names_find(b->names, request->target)];
    g_autoptr(GArray) inputs = g_array_new(FALSE, FALSE, sizeof(int));
    g_autoptr(GArray) categories = g_array_new(FALSE, FALSE, sizeof(int));
    if (!use_column(b, target, error) || !look_up_columns(b, request->inputs, inputs, error) ||
        !look_up_columns(b, request->categorical, categories, error) ||
        (!request->inputs && !use_all_columns(b, error)))
        return false;
    for (guint i = 0; i < inputs->len; i++) {
        if (g_array_index(inputs, int, i) == target)
            return mc_node_refuse(request->inputs, error, "the target %s cannot be an input too",
                                  request->target);
        if (!use_column(b, g_array_index(inputs, int, i), error))
            return false;
    }
    for (guint i = 0; i < categories->len; i++)
        b->is_listed_category[g_array_index(categories, int, i)] = true;
    return !b->is_listed_category[target] ||
           mc_node_refuse(request->categorical, error, "the target cannot be categorical");
}

static int used_column(const builder *b, guint index)
{
    return g_array_index(b->used, int, index);
}

static bool choose_rows(builder *b, bool drop_missing, GError **error)
{
    mc_frame *frame = b->frame;
    frame->number = mc_document_alloc(b->document, (size_t)b->file->rows, sizeof(int));
    for (int row = 0; row < b->file->rows; row++) {
        guint i = 0;
        while (i < b->used->len &&
               !mc_numeral_is_missing(mc_delimited_cell(b->file, row, used_column(b, i))))
            i++;
        if (i == b->used->len)
            frame->number[frame->rows++] = row + 1;
        else if (!drop_missing)
            return mc_delimited_refuse(
                b->file, row, used_column(b, i), error,
                "the value is missing; fill it in, or leave such rows out with `missing: drop`");
    }
    return frame->rows > 0 ||
           mc_refuse(
               error,
               "%s has a missing value in every row; list the `inputs` without the empty columns",
               b->file->path);
}

static bool settle_decimal(builder *b, GError **error)
{
    g_autoptr(GArray) columns = g_array_new(FALSE, FALSE, sizeof(int));
    for (guint i = 0; i < b->used->len; i++)
        if (!b->is_listed_category[used_column(b, i)])
            g_array_append_vals(columns, &(int){used_column(b, i)}, 1);
    return b->decimal != MC_DECIMAL_AUTO ||
           mc_numeral_find_decimal(b->file, (const int *)(void *)columns->data, (int)columns->len,
                                   &b->decimal, error);
}

static const char *cell(const builder *b, int row, int column)
{
    return mc_delimited_cell(b->file, b->frame->number[row] - 1, column);
}

/* 1 and 1.0 are one level, and so are the two ways to encode an accent. */
static const char *level_of(const builder *b, int row, int column)
{
    double value = 0;
    const char *text = cell(b, row, column);
    bool number =
        mc_numeral_read(text, b->decimal, &value) && fabs(value) < 1e15; /* longer ones are codes */
    if (number)
        return mc_document_keep(b->document, mc_text_from_number(value + 0).text);
    g_autofree char *composed =
        g_str_is_ascii(text) ? NULL : g_utf8_normalize(text, -1, G_NORMALIZE_NFC);
    return composed ? mc_document_keep(b->document, composed) : text;
}

/* Numbers by value, and then text by its bytes. */
static int by_level(const void *a, const void *b)
{
    const char *left = *(const char *const *)a, *right = *(const char *const *)b;
    double x = 0, y = 0;
    bool x_is_number = mc_text_to_number(left, &x), y_is_number = mc_text_to_number(right, &y);
    if (x_is_number != y_is_number)
        return y_is_number - x_is_number;
    return x_is_number && x != y ? (x > y) - (x < y) : strcmp(left, right);
}

/* Levels that differ only in case, width or a final full stop are more likely one, mistyped. */
static bool check_spelling(const builder *b, int row, int column, GHashTable *spellings,
                           GError **error)
{
    const char *level = level_of(b, row, column);
    g_autofree char *plain = g_utf8_normalize(level, -1, G_NORMALIZE_NFKC);
    char *folded =
        g_strstrip(g_utf8_casefold(plain, (gssize)strlen(plain) - g_str_has_suffix(plain, ".")));
    const char *other = g_hash_table_lookup(spellings, folded);
    g_hash_table_insert(spellings, folded, (gpointer)level);
    return !other ||
           mc_delimited_refuse(b->file, b->frame->number[row] - 1, column, error,
                               "\"%.60s\" and \"%.60s\" look like one category; spell them alike, "
                               "or list the column under `categorical` to keep both",
                               other, level);
}

static bool find_levels(builder *b, int column, GError **error)
{
    g_autoptr(mc_names) seen = mc_names_new();
    g_autoptr(GHashTable) spellings = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (int row = 0; row < b->frame->rows; row++)
        if (mc_names_add(seen, level_of(b, row, column)) && !b->is_listed_category[column] &&
            !check_spelling(b, row, column, spellings, error))
            return false;
    int count = mc_names_count(seen);
    if (count == b->frame->rows && count > 2 && !b->is_listed_category[column])
        return mc_delimited_refuse(b->file, -1, column, error,
                                   "this text differs in every row, as names and dates "
                                   "do, so it can predict nothing; list the `inputs` without it");
    g_autofree const char **sorted = g_memdup2(mc_names_list(seen), count * sizeof(char *));
    qsort(sorted, (size_t)count, sizeof *sorted, by_level);
    b->levels[column] = mc_names_new();
    for (int i = 0; i < count; i++)
        mc_names_add(b->levels[column], sorted[i]);
    b->frame->inputs += count - 1;
    return b->frame->inputs <= MC_MAX_INPUTS ||
           mc_delimited_refuse(b->file, -1, column, error,
                               "its %d categories make more than %d inputs", count, MC_MAX_INPUTS);
}

/* Decides between numbers and categories. */
static bool classify(builder *b, int column, bool is_target, GError **error)
{
    if (b->is_listed_category[column])
        return find_levels(b, column, error);
    int first_word = -1;
    bool any_number = false;
    for (int row = 0; row < b->frame->rows; row++) {
        double value = 0;
        bool number = mc_numeral_read(cell(b, row, column), b->decimal, &value);
        if (number && fabs(value) > MC_MAX_MAGNITUDE)
            return mc_delimited_refuse(b->file, b->frame->number[row] - 1, column, error,
                                       "values must stay within 1e100");
        first_word = first_word < 0 && !number ? row : first_word;
        any_number = any_number || number || mc_numeral_is_decorated(cell(b, row, column));
    }
    if (first_word < 0) {
        b->frame->inputs += !is_target;
        return true;
    }
    if (!any_number && !is_target)
        return find_levels(b, column, error);
    return mc_delimited_refuse(
        b->file, b->frame->number[first_word] - 1, column, error,
        "\"%.60s\" is not a number; write a plain one, or NA if it is missing%s",
        cell(b, first_word, column), is_target ? "" : ", or list the column under `categorical`");
}

static void fill(const builder *b)
{
    mc_frame *frame = b->frame;
    size_t inputs = (size_t)frame->inputs, input = 0;
    frame->x = mc_document_alloc(b->document, frame->rows * inputs, sizeof(double));
    frame->y = mc_document_alloc(b->document, (size_t)frame->rows, sizeof(double));
    frame->name = mc_document_alloc(b->document, inputs + 1, sizeof(char *));
    frame->origin = mc_document_alloc(b->document, inputs + 1, sizeof(char *));
    for (int row = 0; row < frame->rows; row++)
        mc_numeral_read(cell(b, row, used_column(b, 0)), b->decimal, &frame->y[row]);
    for (guint i = 1; i < b->used->len; i++) {
        int column = used_column(b, i);
        const mc_names *levels = b->levels[column];
        for (int row = 0; row < frame->rows; row++) {
            double *x = frame->x + row * inputs + input;
            int level = levels ? mc_names_find(levels, level_of(b, row, column)) : 0;
            if (!levels)
                mc_numeral_read(cell(b, row, column), b->decimal, x);
            else if (level > 0)
                x[level - 1] = 1;
        }
        const char *origin = mc_document_keep(b->document, b->file->name[column]);
        for (int level = 1; level < (levels ? mc_names_count(levels) : 2); level++, input++) {
            frame->origin[input] = origin;
            frame->name[input] = levels ? mc_document_printf(b->document, "%s=%s", origin,
                                                             mc_names_list(levels)[level])
                                        : origin;
        }
    }
}

static bool build(builder *b, const mc_frame_request *request, GError **error)
{
    if (!choose_columns(b, request, error) || !choose_rows(b, request->drop_missing, error) ||
        !settle_decimal(b, error))
        return false;
    for (guint i = 0; i < b->used->len; i++)
        if (!classify(b, used_column(b, i), i == 0, error))
            return false;
    if (b->frame->inputs < 1 || b->frame->inputs > MC_MAX_INPUTS ||
        (gint64)b->frame->rows * b->frame->inputs > MC_MAX_SAMPLE_VALUES)
        return mc_refuse(
            error,
            "%s gives %d inputs on %d rows; there must be 1 to %d, and at most %d values in all",
            b->file->path, b->frame->inputs, b->frame->rows, MC_MAX_INPUTS, MC_MAX_SAMPLE_VALUES);
    fill(b);
    return true;
}

const mc_frame *mc_frame_new(mc_document *document, const mc_delimited *file,
                             const mc_frame_request *request, GError **error)
{
    g_autoptr(mc_names) names = mc_names_new();
    g_autoptr(GArray) used = g_array_new(FALSE, FALSE, sizeof(int));
    g_autofree int *position = g_new(int, file->columns);
    g_autofree bool *is_used = g_new0(bool, file->columns);
    g_autofree bool *is_listed_category = g_new0(bool, file->columns);
    g_autofree mc_names **levels = g_new0(mc_names *, file->columns);
    mc_frame *frame = mc_document_alloc(document, 1, sizeof *frame);
    frame->rows_in_file = file->rows;
    bool built = build(&(builder){document, file, frame, request->decimal, names, position, used,
                                  is_used, is_listed_category, levels},
                       request, error);
    for (int column = 0; column < file->columns; column++)
        mc_names_free(levels[column]);
    return built ? frame : NULL;
}
