#include "common/data/delimited.h"

#include "common/base/file.h"
#include "common/base/limits.h"
#include "common/base/text.h"

#include <csv.h>
#include <string.h>

enum { RECORDS_TO_PROBE = 200, MOST_COLUMNS = 100000 };

/* Gives the records that are not empty to a handler, one at a time, until it returns false. */
typedef struct scanner {
    char delimiter;
    bool (*handle)(struct scanner *scan);
    void *context;
    GPtrArray *fields;   /* NULL-terminated */
    GArray *empty_lines; /* if given, it gains those of records that have no value */
    bool blank_lines_count;
    int line, record_line, filled;
    bool inside_record, stopped;
} scanner;

static void end_field(void *data, size_t length, void *context)
{
    scanner *scan = context;
    char *field = g_strstrip(g_strndup(data ? data : "", length));
    scan->filled += *field != '\0';
    if (scan->fields->len <= MOST_COLUMNS)
        g_ptr_array_add(scan->fields, field);
    else
        g_free(field);
}

static void end_record(G_GNUC_UNUSED int terminator, void *context)
{
    scanner *scan = context;
    if (scan->filled > 0 && !scan->stopped)
        scan->stopped = !scan->handle(scan);
    else if (scan->empty_lines && scan->inside_record &&
             (scan->fields->len > 1 || scan->blank_lines_count))
        g_array_append_val(scan->empty_lines, scan->record_line);
    g_ptr_array_set_size(scan->fields, 0);
    scan->filled = 0;
    scan->inside_record = false;
}

/* Turns each gap between aligned values into one tab. */
static void close_gaps(GString *line)
{
    gsize kept = 0;
    bool quoted = false, gap = false;
    for (gsize i = 0; i < line->len; i++) {
        char c = line->str[i];
        bool blank = !quoted && (c == ' ' || c == '\t');
        if (!blank && gap && kept > 0 && c != '\n' && c != '\r')
            line->str[kept++] = '\t';
        if (!blank)
            line->str[kept++] = c;
        gap = blank;
        quoted ^= c == '"';
    }
    g_string_truncate(line, kept);
}

/* False if a quote is never closed. */
static bool scan_records(scanner *scan, const char *text, size_t length)
{
    scan->fields = g_ptr_array_new_null_terminated(16, g_free, TRUE);
    g_autoptr(GString) line = g_string_new(NULL);
    struct csv_parser parser;
    csv_init(&parser, CSV_REPALL_NL);
    csv_set_blk_size(&parser, 1 << 20);
    csv_set_delim(&parser, scan->delimiter == ' ' ? '\t' : (unsigned char)scan->delimiter);
    for (const char *next = text, *end = text + length; next < end && !scan->stopped;) {
        const char *start = next;
        while (next < end && *next != '\n' && *next != '\r')
            next++;
        next += end - next >= 2 && next[0] == '\r' && next[1] == '\n' ? 2 : next < end;
        scan->line++;
        scan->record_line = scan->inside_record ? scan->record_line : scan->line;
        scan->inside_record = true;
        g_string_append_len(g_string_truncate(line, 0), start, next - start);
        if (scan->delimiter == ' ')
            close_gaps(line);
        csv_parse(&parser, line->str, line->len, end_field, end_record, scan);
    }
    csv_set_opts(&parser, CSV_STRICT | CSV_STRICT_FINI);
    bool closed = csv_fini(&parser, end_field, end_record, scan) == 0;
    csv_free(&parser);
    g_ptr_array_unref(scan->fields);
    return closed;
}

/* What the start of the file looks like with one delimiter. */
typedef struct {
    const char *anchor;
    int least_columns, records;
    int header_line; /* of the last record with the anchor; 0 for none */
    guint header_fields;
    bool confirmed;
    GStrv widest; /* the first record with the most values, to say what the columns are */
    int widest_filled;
} probe;

static bool has_number(const GPtrArray *fields)
{
    for (guint i = 0; i < fields->len; i++) {
        const char *field = fields->pdata[i];
        if (strpbrk(field, "0123456789") && !field[strspn(field, "0123456789+-.,eE")])
            return true;
    }
    return false;
}

static bool probe_record(scanner *scan)
{
    probe *p = scan->context;
    const char *const *fields = (const char *const *)scan->fields->pdata;
    if (scan->filled > p->widest_filled) {
        g_strfreev(p->widest);
        p->widest = g_strdupv((char **)fields);
        p->widest_filled = scan->filled;
    }
    /* A title may mention the anchor too, so the header is confirmed by a row of numbers. */
    bool anchored = scan->filled >= p->least_columns && g_strv_contains(fields, p->anchor);
    if (p->header_line && has_number(scan->fields) &&
        !(anchored && scan->fields->len > p->header_fields + 1)) {
        p->confirmed =
            scan->fields->len + 1 >= p->header_fields && scan->fields->len <= p->header_fields + 1;
        if (p->confirmed)
            return false;
    }
    if (anchored) {
        p->header_line = scan->record_line;
        p->header_fields = scan->fields->len;
    }
    return ++p->records < RECORDS_TO_PROBE;
}

static bool refuse_header(const char *path, const char *anchor, mc_purpose purpose, char **names,
                          GError **error)
{
    if (!names)
        return mc_refuse(error, "%s is empty", path);
    if (!names[1] && purpose == MC_TO_TRAIN)
        return mc_refuse(
            error,
            "%s has only one column; separate columns with commas, semicolons, tabs or spaces",
            path);
    g_autoptr(GPtrArray) named = g_ptr_array_new_null_terminated(1, NULL, TRUE);
    int numbers = 0;
    for (char **name = names; *name; name++) {
        numbers += mc_text_to_number(*name, &(double){0});
        if (**name)
            g_ptr_array_add(named, *name);
    }
    if (2 * numbers > (int)named->len)
        return mc_refuse(error,
                         "%s has no header with a column \"%s\"; start it with a row of names",
                         path, anchor);
    g_autofree char *advice = mc_text_suggest(anchor, (const char *const *)named->pdata);
    return mc_refuse(error, "%s has no column \"%s\"; %s", path, anchor, advice);
}

static bool find_header(mc_delimited *file, const char *text, size_t length, const char *anchor,
                        mc_purpose purpose, GError **error)
{
    g_auto(GStrv) names = NULL;
    int most_names = 0;
    for (const char *delimiter = "\t;,| "; *delimiter; delimiter++) {
        probe p = {anchor, purpose == MC_TO_TRAIN ? 2 : 1};
        scan_records(&(scanner){.delimiter = *delimiter, .handle = probe_record, .context = &p},
                     text, length);
        if (p.confirmed || (p.header_line && !file->header_line)) {
            file->delimiter = *delimiter;
            file->header_line = p.header_line;
        }
        if (most_names < 2 && p.widest_filled > most_names) {
            g_strfreev(names);
            names = g_steal_pointer(&p.widest);
            most_names = p.widest_filled;
        }
        g_strfreev(p.widest);
        if (p.confirmed)
            break;
    }
    return file->header_line || refuse_header(file->path, anchor, purpose, names, error);
}

typedef struct {
    mc_delimited *file;
    int named; /* up to the last column with a name */
    bool has_row_names;
    GError *error;
} loader;

static void take_header(loader *load, const scanner *scan)
{
    mc_delimited *file = load->file;
    file->name = g_strdupv((char **)scan->fields->pdata);
    file->columns = load->named = (int)scan->fields->len;
    while (!*file->name[load->named - 1])
        load->named--;
}

/* R's write.table and print leave the row names' column out of the header. */
static void make_room_for_row_names(loader *load)
{
    mc_delimited *file = load->file;
    file->name = g_renew(char *, file->name, file->columns + 2);
    memmove(file->name + 1, file->name, (file->columns + 1) * sizeof(char *));
    file->name[0] = g_strdup("");
    file->columns++;
    load->named++;
    load->has_row_names = true;
}

static bool add_row(loader *load, char **fields, int count, int line)
{
    mc_delimited *file = load->file;
    if (file->rows == MC_MAX_ROWS)
        return mc_refuse(&load->error, "%s has more than %d rows", file->path, MC_MAX_ROWS);
    if ((gint64)(file->rows + 1) * file->columns > MC_MAX_SAMPLE_VALUES)
        return mc_refuse(&load->error, "%s has more than %d cells", file->path,
                         MC_MAX_SAMPLE_VALUES);
    for (int c = 0; c < file->columns; c++) {
        const char *field = c < count ? fields[c] : "";
        g_array_append_vals(file->cell_at, &(guint32){(guint32)file->text->len}, 1);
        g_string_append_len(file->text, field, (gssize)strlen(field) + 1);
    }
    g_array_append_vals(file->line, &(guint32){(guint32)line}, 1);
    file->rows++;
    return true;
}

/* Only once a row with values follows them: spreadsheets pad a file's end with such rows. */
static bool add_empty_rows(loader *load, GArray *lines)
{
    for (guint i = 0; i < lines->len; i++)
        if (g_array_index(lines, int, i) > load->file->header_line &&
            !add_row(load, NULL, 0, g_array_index(lines, int, i)))
            return false;
    g_array_set_size(lines, 0);
    return true;
}

static bool load_record(scanner *scan)
{
    loader *load = scan->context;
    mc_delimited *file = load->file;
    if (scan->record_line <= file->header_line) {
        if (scan->record_line == file->header_line)
            take_header(load, scan);
        scan->blank_lines_count = file->columns == 1;
        return true;
    }
    char **fields = (char **)scan->fields->pdata;
    int count = (int)scan->fields->len, used = count;
    while (!*fields[used - 1])
        used--;
    if (file->rows == 0 && used == file->columns + 1 && load->named == file->columns &&
        *file->name[0])
        make_room_for_row_names(load);
    if (count < load->named || used > file->columns)
        return mc_refuse(
            &load->error, "%s:%d: this row has %d value%s, and %s has %d%s", file->path,
            scan->record_line, count, mc_plural(count),
            load->has_row_names ? "the first, which has one more than the header," : "the header",
            load->named,
            count > file->columns && file->delimiter == ',' ? "; quote a value with a comma in it"
                                                            : "");
    return (!scan->empty_lines || add_empty_rows(load, scan->empty_lines)) &&
           add_row(load, fields, count, scan->record_line);
}

/* If they repeat, it is more likely that the header lacks a name or a value has a comma. */
static bool check_row_names(const mc_delimited *file, GError **error)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    for (int row = 0; row < file->rows; row++) {
        const char *name = mc_delimited_cell(file, row, 0);
        bool fraction =
            name[strspn(name, "-0123456789")] == '.' && mc_text_to_number(name, &(double){0});
        if (fraction || !g_hash_table_add(seen, (gpointer)name))
            return mc_refuse(error,
                             "%s:%d: the header has one name fewer than the rows have values, and "
                             "the first column does not look like row names; name every column",
                             file->path, file->header_line);
    }
    return true;
}

mc_delimited *mc_delimited_parse(const char *path, GBytes *bytes, const char *anchor,
                                 mc_purpose purpose, GError **error)
{
    g_autoptr(mc_delimited) file = g_new(mc_delimited, 1);
    *file = (mc_delimited){.path = g_strdup(path),
                           .text = g_string_new(NULL),
                           .cell_at = g_array_new(FALSE, FALSE, sizeof(guint32)),
                           .line = g_array_new(FALSE, FALSE, sizeof(guint32))};
    size_t length = 0;
    const char *text = mc_file_text(path, bytes, &length, error);
    if (!text || !find_header(file, text, length, anchor, purpose, error))
        return NULL;
    loader load = {.file = file};
    g_autoptr(GArray) empty_lines =
        purpose == MC_TO_PREDICT ? g_array_new(FALSE, FALSE, sizeof(int)) : NULL;
    scanner scan = {.delimiter = file->delimiter,
                    .handle = load_record,
                    .context = &load,
                    .empty_lines = empty_lines};
    bool closed = scan_records(&scan, text, length);
    if (load.error)
        g_propagate_error(error, load.error);
    else if (!closed)
        mc_error_set(error, MC_BAD_INPUT, "%s:%d: a quote opens in this row and never closes", path,
                     scan.record_line);
    else if (file->rows == 0)
        mc_error_set(error, MC_BAD_INPUT, "%s has no rows below its header", path);
    else if (!load.has_row_names || check_row_names(file, error))
        return g_steal_pointer(&file);
    return NULL;
}

void mc_delimited_free(mc_delimited *file)
{
    if (!file)
        return;
    g_free(file->path);
    g_strfreev(file->name);
    g_string_free(file->text, TRUE);
    g_array_unref(file->cell_at);
    g_array_unref(file->line);
    g_free(file);
}

bool mc_delimited_refuse(const mc_delimited *file, int row, int column, GError **error,
                         const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *cause = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *clipped = mc_text_clip(cause, 400);
    int line = row < 0 ? file->header_line : (int)g_array_index(file->line, guint32, row);
    return mc_refuse(error, "%s:%d: column %d (%s): %s", file->path, line, column + 1,
                     *file->name[column] ? file->name[column] : "no name", clipped);
}
