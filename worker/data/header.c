#include "worker/data/header.h"

#include "common/base/text.h"

#include <math.h>
#include <string.h>

enum { RECORDS_TO_LOOK_AT = 200 };

static const char delimiters[] = "\t;,| ";

/* What the start of the file looks like with one delimiter. */
typedef struct {
    const mc_header_request *request;
    int records, previous_filled;
    int header_line, header_fields; /* of the last record that could be the header; 0 for none */
    bool confirmed;
    int too_wide_line;
    GStrv widest; /* the first record with the most values, to say what the columns are */
    int widest_filled;
    int first_count;
    bool ragged;
} survey;

static bool looks_like_number(const char *field)
{
    return strpbrk(field, "0123456789") && !field[strspn(field, "0123456789+-.,eE")];
}

static bool has_number(const mc_text_record *record)
{
    for (char **field = record->field; *field; field++)
        if (looks_like_number(*field))
            return true;
    return false;
}

/* Columns that are named by numbers count up evenly, as years and pandas' own names do. */
static bool numbers_count_up(const mc_text_record *record)
{
    double last = NAN, step = NAN, value = 0;
    for (char **field = record->field; *field; field++) {
        if (!looks_like_number(*field))
            continue;
        if (!mc_text_to_number(*field, &value) || value != floor(value) || value <= last ||
            (!isnan(step) && value - last != step))
            return false;
        step = value - last;
        last = value;
    }
    return true;
}

/* With `lines`, the user has said where the table starts. */
static bool could_be_header(const survey *seen, const mc_text_record *record)
{
    const mc_header_request *request = seen->request;
    if (!request->column)
        return seen->records == 0 && record->filled >= request->least_columns;
    if (record->filled < request->least_columns ||
        !g_strv_contains((const char *const *)record->field, request->column))
        return false;
    if (!has_number(record) || (request->reading->lines.count > 0 && seen->records == 0))
        return true;
    bool continues_a_table =
        seen->previous_filled >= 2 && seen->previous_filled >= record->filled - 1 &&
        (looks_like_number(request->column) || seen->previous_filled == record->filled);
    return !continues_a_table && (!looks_like_number(request->column) || numbers_count_up(record));
}

static bool look_at_record(const mc_text_record *record, void *data)
{
    survey *seen = data;
    if (record->too_wide) {
        seen->too_wide_line = record->line;
        return false;
    }
    if (record->filled == 0)
        return true;
    /* R and pandas leave the column of row names unnamed, so their rows have one value more. */
    bool has_row_name =
        record->filled == seen->widest_filled + 1 && seen->widest_filled >= 2 && has_number(record);
    if (record->filled > seen->widest_filled && !has_row_name) {
        g_strfreev(seen->widest);
        seen->widest = g_strdupv(record->field);
        seen->widest_filled = record->filled;
    }
    seen->first_count = seen->records ? seen->first_count : record->count;
    seen->ragged = seen->ragged || record->count != seen->first_count;

    /* A title may mention the column too, so the header is confirmed by a row of numbers. */
    bool candidate = !seen->request->reading->no_header && could_be_header(seen, record);
    bool much_wider = record->count > seen->header_fields + 1;
    if (seen->header_line && has_number(record) && !(candidate && much_wider)) {
        seen->confirmed = !much_wider && record->count + 1 >= seen->header_fields;
        if (seen->confirmed)
            return false;
    }
    if (candidate) {
        seen->header_line = record->line;
        seen->header_fields = record->count;
    }
    seen->previous_filled = record->filled;
    return ++seen->records < RECORDS_TO_LOOK_AT;
}

static void clear_survey(survey *seen)
{
    g_clear_pointer(&seen->widest, g_strfreev);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(survey, clear_survey)

static survey survey_with(const mc_header_request *request, char delimiter, GBytes *text)
{
    survey seen = {request};
    mc_records_read(&(mc_record_reader){delimiter, request->reading->lines, look_at_record, &seen},
                    text);
    return seen;
}

static bool refuse_header(const mc_header_request *request, const survey *widest, GError **error)
{
    const char *path = request->path;
    if (widest->too_wide_line)
        return mc_refuse(error, "%s:%d: this row has more than %d columns", path,
                         widest->too_wide_line, MC_MAX_COLUMNS);
    if (!widest->widest)
        return mc_refuse(error, "%s is empty%s", path,
                         request->reading->lines.count ? " in these `lines`" : "");
    if (!widest->widest[1] && request->least_columns > 1)
        return mc_refuse(
            error,
            "%s has only one column; separate columns with commas, semicolons, tabs or spaces",
            path);
    if (!request->column)
        return mc_refuse(error, "%s does not start with its header; say where it is with `lines`",
                         path);
    g_autoptr(GPtrArray) named = g_ptr_array_new_null_terminated(1, NULL, TRUE);
    int numbers = 0;
    for (char **name = widest->widest; *name; name++) {
        numbers += looks_like_number(*name);
        if (**name)
            g_ptr_array_add(named, *name);
    }
    if (2 * numbers >= (int)named->len)
        return mc_refuse(error,
                         "%s has no header with a column \"%s\"; with `header: false` the columns "
                         "are V1, V2 and so on, "
                         "and `lines` can say where a header is",
                         path, request->column);
    g_autofree char *advice = mc_text_suggest(request->column, (const char *const *)named->pdata);
    return mc_refuse(error, "%s has no column \"%s\"; %s", path, request->column, advice);
}

bool mc_header_find(mc_header_request request, GBytes *text, mc_header *header, GError **error)
{
    *header = (mc_header){0};
    g_auto(survey) widest = {0};
    for (const char *delimiter = delimiters; *delimiter; delimiter++) {
        g_auto(survey) seen = survey_with(&request, *delimiter, text);
        /* Without a header, the sign of the right delimiter is rows of equal length. */
        bool no_header = request.reading->no_header;
        bool possible = no_header ? seen.first_count >= 2 : seen.header_line > 0;
        bool certain = no_header ? possible && !seen.ragged : seen.confirmed;
        if (certain || (possible && !header->delimiter))
            *header = (mc_header){*delimiter, seen.header_line};
        if (certain)
            return true;
        if (!widest.too_wide_line && widest.widest_filled < 2 &&
            (seen.too_wide_line || seen.widest_filled > widest.widest_filled)) {
            clear_survey(&widest);
            widest = seen;
            seen.widest = NULL;
        }
    }
    if (!header->delimiter && request.reading->no_header && request.least_columns == 1 &&
        widest.widest)
        header->delimiter = '\t';
    return header->delimiter || refuse_header(&request, &widest, error);
}
