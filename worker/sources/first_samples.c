#include "worker/sources/first_samples.h"

#include "worker/sources/source_functions.h"

/* A category gets a dummy if one of so many samples has it. */
enum { SAMPLES_FOR_CATEGORIES = 20 };

/* A table with its frame, which its own document owns. */
typedef struct {
    mc_delimited *table;
    mc_tabular_rows rows;
} framed;

static void clear_framed(framed *own)
{
    g_clear_pointer(&own->table, mc_delimited_free);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(framed, clear_framed)

/* A column of true means is no input, unless it is listed. */
static bool make_frame(framed *own, const mc_scenario *scenario, GError **error)
{
    mc_tabular_rows *rows = &own->rows;
    *rows = (mc_tabular_rows){own->table->document};
    if (!mc_tabular_extend(rows, scenario, own->table, error))
        return false;
    if (!rows->request.inputs && mc_delimited_find(own->table, "mean", NULL) >= 0)
        mc_frame_request_exclude(&rows->request, mc_node_string(scenario->source->node, "mean"));
    return mc_tabular_make_frame(rows, scenario, own->table, NULL, error);
}

/* Returns the categories of both lists, in the order that the table's column has for them. */
static const char *const *join(mc_document *document, const char *const *known,
                               const char *const *more, const mc_delimited *table, const char *name)
{
    if (!known)
        return NULL;
    g_autoptr(mc_names) all = mc_names_of(known);
    for (; more && *more; more++)
        mc_names_add(all, *more);
    const char **joined =
        mc_document_keep_list(document, mc_names_list(all), (size_t)mc_names_count(all));
    mc_categories_order(joined, table->held[mc_delimited_find(table, name, NULL)].levels);
    return joined;
}

static void widen(mc_encoding *encoding, mc_document *document, const mc_frame *frame,
                  const mc_delimited *first)
{
    mc_frame_column *target = &encoding->target;
    target->categories =
        join(document, target->categories, frame->class_names, first, target->name);
    for (mc_frame_column *own = encoding->column; own < encoding->column + encoding->columns; own++)
        for (int c = 0; c < frame->encoding.columns; c++) {
            const mc_frame_column *other = &frame->encoding.column[c];
            if (!g_str_equal(own->name, other->name))
                continue;
            own->categories = join(document, own->categories, other->categories, first, own->name);
            own->has_indicator |= other->has_indicator && !own->categories;
        }
}

static mc_encoding copy_encoding(mc_document *document, const framed *first)
{
    const mc_frame *frame = first->rows.frame;
    mc_encoding encoding = {
        frame->encoding.columns,
        mc_document_alloc(document, (size_t)frame->encoding.columns, sizeof(mc_frame_column)),
        {mc_document_keep(document, first->rows.request.target), frame->class_names}};
    for (int c = 0; c < encoding.columns; c++) {
        encoding.column[c] = frame->encoding.column[c];
        encoding.column[c].name = mc_document_keep(document, encoding.column[c].name);
    }
    widen(&encoding, document, frame, first->table); /* This copies the categories. */
    return encoding;
}

static bool may_widen(const mc_encoding *encoding, const mc_frame_request *request)
{
    bool may = encoding->target.categories || request->reading.missing == MC_MISSING_IMPUTE;
    for (int c = 0; c < encoding->columns; c++)
        may = may || encoding->column[c].categories;
    return may;
}

/* Leaves the request at the replication that it has found. */
static bool find_first(framed *first, mc_sample_request *request, mc_table_drawer *draw,
                       mc_context *context, GError **error)
{
    g_autoptr(GError) cause = NULL;
    for (; request->replication <= MC_MOST_FAILED_SAMPLES; request->replication++) {
        clear_framed(first);
        first->table = draw(*request, context, cause ? NULL : &cause);
        if (first->table && make_frame(first, request->scenario, cause ? NULL : &cause))
            return true;
    }
    return mc_node_refuse(request->scenario->source->functions->draw.call, error,
                          "built-in methods can use none of the first %d samples: %s",
                          MC_MOST_FAILED_SAMPLES, cause->message);
}

/* The values are of no further use, and a study may have many scenarios. */
static void release_values(mc_document *document, const mc_frame *frame)
{
    mc_document_release(document, frame->x);
    mc_document_release(document, frame->y);
}

bool mc_first_samples_read(mc_first_samples *result, mc_study *study, mc_scenario *scenario,
                           mc_table_drawer *draw, mc_context *context, GError **error)
{
    mc_sample_request request = {study, scenario, 1};
    g_auto(framed) first = {0};
    if (!find_first(&first, &request, draw, context, error))
        return false;
    mc_document *document =
        mc_document_adopt(study->document, mc_document_new(""), (GDestroyNotify)mc_document_free);
    mc_encoding encoding = copy_encoding(document, &first);
    while (may_widen(&encoding, &first.rows.request) &&
           request.replication++ < SAMPLES_FOR_CATEGORIES) {
        g_auto(framed) later = {draw(request, context, NULL)};
        if (later.table && make_frame(&later, scenario, NULL))
            widen(&encoding, document, later.rows.frame, first.table);
    }
    mc_tabular_rows *rows = &first.rows;
    rows->document = document;
    if (!mc_tabular_make_frame(rows, scenario, first.table, &encoding, error) ||
        !mc_tabular_describe(rows, scenario, first.table, error))
        return false;
    rows->document = first.table->document;
    if (!mc_tabular_complete(rows, scenario, first.table, error))
        return false;
    release_values(document, result->frame = rows->frame);
    result->count = first.table->columns;
    if (!rows->request.inputs)
        result->columns = mc_document_keep_list(document, (const char *const *)first.table->name,
                                                (size_t)first.table->columns);
    return true;
}

bool mc_first_samples_check_columns(const mc_first_samples *first, const mc_delimited *table,
                                    GError **error)
{
    for (int c = 0; first->columns && c < table->columns && !mc_delimited_added(table, c); c++)
        if (g_strcmp0(first->columns[MIN(c, first->count)], table->name[c]) != 0 &&
            !g_strv_contains(first->columns, table->name[c]))
            return mc_fail(error,
                           "this sample has a column %s, and the first has none; give every "
                           "sample the same columns, or list the `inputs`",
                           table->name[c]);
    return true;
}
