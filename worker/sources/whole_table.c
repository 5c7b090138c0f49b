#include "worker/sources/whole_table.h"

#include "worker/data/numeral.h"
#include "worker/sources/derived.h"
#include "worker/sources/truth_formulas.h"

/* Copies the listed rows, which count from 1. */
static const double *pick(mc_document *document, const double *values, const int *number, int rows)
{
    double *picked = mc_document_alloc(document, (size_t)rows, sizeof *picked);
    for (int row = 0; row < rows; row++)
        picked[row] = values[number[row] - 1];
    return picked;
}

static bool are_numbers(const mc_cells *cells)
{
    for (int row = 0; row < cells->rows; row++)
        if (!mc_cell_is_missing(cells, row) &&
            !mc_numeral_read(mc_cells_text(cells, row), cells->decimal, &(double){0}))
            return false;
    return true;
}

static const char **without_missing(const char **categories)
{
    const char **to = categories;
    for (const char **from = categories; *from; from++)
        if (!g_str_equal(*from, MC_MISSING_CATEGORY))
            *to++ = *from;
    *to = NULL;
    return categories;
}

/* A file's column is text unless all its cells are numbers. */
static bool read_written(mc_cells cells, mc_data_column *column, GError **error)
{
    double *values = mc_document_alloc(cells.document, (size_t)cells.rows, sizeof *values);
    column->values = values;
    cells.decimal = cells.file->reading->decimal;
    if (cells.decimal == MC_DECIMAL_AUTO &&
        !mc_numeral_find_decimal(cells.file, &cells.column, 1, &cells.decimal, error))
        return false;
    if (are_numbers(&cells))
        return mc_cells_read_numbers(&cells, "", values, error);
    cells.is_listed = true;
    column->levels = without_missing(mc_categories_find(&cells, true, NULL));
    return mc_categories_read(&cells, column->levels, values, error);
}

/* Lags are there for formulas, and a column without a name has the names of the rows. */
static bool copy_columns(mc_whole_table *whole, mc_document *document, const mc_delimited *table,
                         GError **error)
{
    mc_data_frame *frame = &whole->columns;
    frame->column = mc_document_alloc(document, (size_t)table->columns, sizeof *frame->column);
    for (int c = 0; c < table->columns; c++) {
        const mc_added_column *added = mc_delimited_added(table, c);
        if (!*table->name[c] || (added && added->lag != 0))
            continue;
        mc_data_column *column = &frame->column[frame->count++];
        column->name = mc_document_keep(document, table->name[c]);
        mc_cells cells = mc_cells_of(table, c);
        cells.document = document;
        cells.rows = frame->rows;
        cells.number = whole->number;
        if (cells.values)
            column->values = pick(document, cells.values, whole->number, frame->rows);
        else if (!read_written(cells, column, error))
            return false;
        if (cells.categories)
            column->levels = mc_document_keep_list(document, cells.categories,
                                                   g_strv_length((char **)cells.categories));
    }
    return true;
}

static bool compute_truths(mc_whole_table *whole, mc_document *document,
                           const mc_scenario *scenario, mc_delimited *table, GError **error)
{
    const mc_source *source = scenario->source;
    int count = source->truth_rules * MC_TRUTH_PARTS;
    mc_data_frame *truths = &whole->truths;
    *truths = (mc_data_frame){whole->columns.rows, count,
                              mc_document_alloc(document, (size_t)count, sizeof *truths->column)};
    for (int c = 0; c < count; c++) {
        const mc_node *formula = source->truth_rule[c / MC_TRUTH_PARTS].formula[c % MC_TRUTH_PARTS];
        if (!formula)
            continue;
        g_autofree double *values =
            mc_derived_evaluate(scenario, table, NULL, formula, NULL, error);
        if (!values)
            return false;
        truths->column[c].values = pick(document, values, whole->number, truths->rows);
    }
    return true;
}

const mc_whole_table *mc_whole_table_new(mc_document *document, const mc_scenario *scenario,
                                         mc_delimited *table, GError **error)
{
    mc_whole_table *whole = mc_document_alloc(document, 1, sizeof *whole);
    whole->number = mc_document_alloc(document, (size_t)table->rows, sizeof(int));
    for (int row = 0; row < table->rows; row++)
        if (mc_delimited_keeps(table, row))
            whole->number[whole->columns.rows++] = row + 1;
    return copy_columns(whole, document, table, error) &&
                   compute_truths(whole, document, scenario, table, error)
               ? whole
               : NULL;
}

static mc_data_frame pick_rows(mc_document *document, mc_data_frame frame, const int *number,
                               int rows)
{
    mc_data_frame picked = {rows, frame.count,
                            mc_document_alloc(document, (size_t)frame.count, sizeof *frame.column)};
    for (int c = 0; c < frame.count; c++) {
        picked.column[c] = frame.column[c];
        if (frame.column[c].values)
            picked.column[c].values = pick(document, frame.column[c].values, number, rows);
    }
    return picked;
}

/* Under a horizon the numbers of the test rows are those of their targets. */
static mc_whole_table without_test_rows(const mc_whole_table *whole, mc_sample *sample)
{
    g_autofree int *position = g_new(int, whole->columns.rows + 1);
    int last = whole->columns.rows ? whole->number[whole->columns.rows - 1] : 0, rows = 0;
    g_autofree bool *is_test = g_new0(bool, last + 1);
    for (int row = sample->train; row < sample->train + sample->test; row++)
        if (sample->number[row] <= last)
            is_test[sample->number[row]] = true;
    for (int row = 0; row < whole->columns.rows; row++)
        if (!is_test[whole->number[row]])
            position[rows++] = row + 1;
    mc_document *document = mc_sample_document(sample);
    return (mc_whole_table){pick_rows(document, whole->columns, position, rows),
                            pick_rows(document, whole->truths, position, rows)};
}

void mc_whole_table_give(const mc_whole_table *whole, const mc_scenario *scenario,
                         mc_sample *sample)
{
    mc_document *document = mc_sample_document(sample);
    bool hides_rows = sample->test > 0 && !scenario->source->procedures_see_all;
    mc_whole_table *seen = mc_document_alloc(document, 1, sizeof *seen);
    *seen = hides_rows ? without_test_rows(whole, sample) : *whole;
    sample->data_frame = &seen->columns;
    if (seen->truths.count == 0)
        return;
    mc_sample_adopt_truths(sample, mc_truths_new());
    for (int r = 0; r < scenario->source->truth_rules; r++) {
        mc_truth_columns columns = {.rows = (size_t)seen->truths.rows};
        for (int part = 0; part < MC_TRUTH_PARTS; part++)
            columns.of[part] = seen->truths.column[r * MC_TRUTH_PARTS + part].values;
        mc_truths_add(sample->truths, &scenario->source->truth_rule[r], columns);
    }
}
