#include "cli/print/table_writer.h"

#include "cli/print/numbers.h"
#include "common/base/text.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

typedef struct {
    bool numeric;
    int width;
    mc_number_column numbers;
    const char *group; /* Neighbours under one heading share the pointer. */
} column;

enum { NO_STARS = -1 };

/* A number waits for the rest of its column, and then becomes text too. */
typedef struct {
    const char *text; /* escaped, or NULL */
    mc_printed_number number;
    int stars;
} cell;

/* What becomes of a row once it is filled. */
typedef enum { HOLDING, CHOOSING_DECIMALS, MEASURING, PRINTING } writer_pass;

struct mc_table_writer {
    mc_output *out;
    char *heading;
    GArray *columns, *cells;     /* The titles are the first row. */
    GStringChunk *titles, *text; /* The text of cells lasts only as long as their rows. */
    GString *scratch;
    writer_pass pass;
    guint filled; /* cells of this row */
    const char *group, *joint;
    bool has_groups, skips_group, has_printed_titles;
};

static const struct {
    const char *name, *before, *between, *after;
    const char *heading, *paragraph; /* formats, or NULL where there is no prose */
    const char *end;
} layouts[] = {
    [MC_FORMAT_TEXT] = {"text", "", "  ", "", "%s\n\n", "\n%s\n"},
    [MC_FORMAT_CSV] = {"csv", "", ",", ""},
    [MC_FORMAT_MARKDOWN] = {"markdown", "| ", " | ", " |", "### %s\n\n", "\n%s\n"},
    [MC_FORMAT_LATEX] = {"latex", "", " & ", " \\\\", "%% %s\n", "%% %s\n",
                         "\\bottomrule\n\\end{tabular}\n"},
    [MC_FORMAT_HTML] = {"html", "<tr>", "", "", "<h3>%s</h3>\n", "<p>%s</p>\n", "</table></div>\n"},
};

bool mc_output_parse(const char *name, mc_output *out, GError **error)
{
    for (*out = (mc_output){stdout, MC_FORMAT_TEXT}; out->format <= MC_FORMAT_LATEX; out->format++)
        if (!name || strcmp(name, layouts[out->format].name) == 0)
            return true;
    return mc_refuse(error, "unknown --format \"%s\"; choose text, csv, markdown or latex", name);
}

mc_table_writer *mc_writer_new(mc_output *out, const char *heading, ...)
{
    va_list arguments;
    va_start(arguments, heading);
    mc_table_writer *writer = g_new(mc_table_writer, 1);
    *writer = (mc_table_writer){.out = out,
                                .heading = heading ? g_strdup_vprintf(heading, arguments) : NULL,
                                .columns = g_array_new(FALSE, FALSE, sizeof(column)),
                                .cells = g_array_new(FALSE, FALSE, sizeof(cell)),
                                .titles = g_string_chunk_new(1024),
                                .text = g_string_chunk_new(1024),
                                .scratch = g_string_new(NULL),
                                .pass = out->format == MC_FORMAT_CSV ? PRINTING : HOLDING};
    va_end(arguments);
    return writer;
}

static column *column_at(const mc_table_writer *writer, guint position)
{
    return &g_array_index(writer->columns, column, position % writer->columns->len);
}

static int display_width(const char *text)
{
    int width = 0;
    for (const char *c = text; *c; c = g_utf8_next_char(c))
        width += g_ascii_isprint(*c) ? 1
                 : g_unichar_iszerowidth(g_utf8_get_char(c))
                     ? 0
                     : 1 + g_unichar_iswide(g_utf8_get_char(c));
    return width;
}

static void print_line(const mc_table_writer *writer, GString *line)
{
    g_string_append(line, layouts[writer->out->format].after);
    fprintf(writer->out->file, "%s\n",
            writer->out->format == MC_FORMAT_TEXT ? g_strchomp(line->str) : line->str);
}

static void append_spaces(GString *line, int count)
{
    for (int i = 0; i < count; i++)
        g_string_append_c(line, ' ');
}

static void print_row(const mc_table_writer *writer, guint first_cell)
{
    mc_format format = writer->out->format;
    GString *line = g_string_assign(writer->scratch, layouts[format].before);
    for (guint c = 0; c < writer->columns->len; c++) {
        const column *shape = column_at(writer, c);
        const char *text = g_array_index(writer->cells, cell, first_cell + c).text;
        bool is_aligned = format != MC_FORMAT_CSV && format != MC_FORMAT_HTML;
        int gap = is_aligned ? shape->width - display_width(text) : 0;
        g_string_append(line, c ? layouts[format].between : "");
        if (format == MC_FORMAT_HTML)
            g_string_append_printf(line, "<%s%s>", first_cell ? "td" : "th",
                                   shape->numeric ? " class=n" : "");
        append_spaces(line, shape->numeric ? gap : 0);
        g_string_append(line, text);
        append_spaces(line, shape->numeric ? 0 : gap);
    }
    print_line(writer, line);
}

/* The result lasts until the next text is escaped, or a row is printed. */
static const char *escape(mc_table_writer *writer, const char *text, bool is_number)
{
    mc_escape(writer->out->format, g_string_truncate(writer->scratch, 0), text, is_number);
    return writer->scratch->str;
}

static bool has_one_row_of_titles(const mc_table_writer *writer)
{
    return writer->out->format == MC_FORMAT_CSV || writer->out->format == MC_FORMAT_MARKDOWN;
}

void mc_writer_group(mc_table_writer *writer, const char *heading, const char *joint)
{
    writer->group = heading ? g_string_chunk_insert(writer->titles, heading) : NULL;
    writer->joint = joint;
    writer->skips_group = false;
    writer->has_groups |= heading && !has_one_row_of_titles(writer);
}

void mc_writer_skip_group(mc_table_writer *writer)
{
    writer->skips_group = true;
}

static void print_heading(mc_table_writer *writer)
{
    mc_output *out = writer->out;
    fputs(out->blocks++ ? "\n" : "", out->file);
    if (writer->heading && layouts[out->format].heading)
        fprintf(out->file, layouts[out->format].heading, escape(writer, writer->heading, false));
}

void mc_writer_column(mc_table_writer *writer, const char *title, bool is_numeric)
{
    if (writer->columns->len == 0)
        print_heading(writer);
    g_autofree char *whole = writer->group && has_one_row_of_titles(writer)
                                 ? g_strconcat(writer->group, writer->joint, title, NULL)
                                 : g_strdup(title);
    cell own = {g_string_chunk_insert(writer->titles, escape(writer, whole, false))};
    int least_width = writer->out->format == MC_FORMAT_MARKDOWN ? 3 : 0;
    column added = {is_numeric, MAX(display_width(own.text), least_width), .group = writer->group};
    g_array_insert_val(writer->cells, writer->columns->len, own);
    g_array_append_val(writer->columns, added);
}

static void put_cell(mc_table_writer *writer, const char *title, bool is_numeric, cell own)
{
    if (writer->filled == writer->columns->len)
        mc_writer_column(writer, title, is_numeric);
    column *shape = column_at(writer, writer->filled++);
    if (own.text || writer->skips_group)
        own.text = g_string_chunk_insert(
            writer->text, escape(writer, writer->skips_group ? "" : own.text, shape->numeric));
    else
        mc_number_column_add(&shape->numbers, own.number);
    g_array_append_val(writer->cells, own);
}

void mc_put_text(mc_table_writer *writer, const char *title, const char *text)
{
    put_cell(writer, title, false, (cell){text});
}

void mc_put_figure(mc_table_writer *writer, const char *title, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    put_cell(writer, title, true, (cell){text});
}

void mc_put_count(mc_table_writer *writer, const char *title, gint64 count)
{
    mc_short_text digits;
    g_snprintf(digits.text, sizeof digits.text, "%" G_GINT64_FORMAT, count);
    put_cell(writer, title, true, (cell){digits.text});
}

void mc_put_exact(mc_table_writer *writer, const char *title, double value)
{
    put_cell(writer, title, true, (cell){mc_text_from_number(value).text});
}

static void put_number(mc_table_writer *writer, const char *title, mc_printed_number number,
                       int stars)
{
    bool csv = writer->out->format == MC_FORMAT_CSV;
    if (isnan(number.value))
        put_cell(writer, title, true, (cell){csv ? "" : "-"});
    else if (csv || (isinf(number.value) && number.form != MC_RANGE))
        mc_put_exact(writer, title, number.value);
    else
        put_cell(writer, title, true, (cell){NULL, number, stars});
}

void mc_put_number(mc_table_writer *writer, const char *title, double value, int digits)
{
    bool is_whole = value == floor(value) && fabs(value) < 1e9;
    int decimals = is_whole ? 0 : mc_decimals_for(value, digits);
    put_number(writer, title, (mc_printed_number){MC_LONE_NUMBER, value, 0, decimals}, NO_STARS);
}

void mc_put_estimate(mc_table_writer *writer, const char *title, double value, double error)
{
    int decimals = mc_decimals_for(error / 0.995, 2); /* An error of 0.0996 rounds to 0.10. */
    if (!isfinite(value) || !isfinite(error) || error <= 1e-12 * fabs(value))
        mc_put_number(writer, title, value, 4);
    else
        put_number(writer, title, (mc_printed_number){MC_WITH_ERROR, value, error, decimals},
                   NO_STARS);
}

void mc_put_rate(mc_table_writer *writer, const char *title, double rate, double error)
{
    int decimals = CLAMP(mc_decimals_for(error, 1), 3, 4);
    put_number(writer, title, (mc_printed_number){MC_WITH_ERROR, rate, error, decimals}, NO_STARS);
}

void mc_put_range(mc_table_writer *writer, const char *title, double low, double high, int digits)
{
    int decimals = mc_decimals_for(isfinite(high) ? fmax(fabs(low), fabs(high)) : low, digits);
    put_number(writer, title, (mc_printed_number){MC_RANGE, low, high, decimals}, NO_STARS);
}

void mc_put_starred(mc_table_writer *writer, const char *title, double value, int decimals,
                    double p_value)
{
    int stars = (p_value < 0.1) + (p_value < 0.05) + (p_value < 0.01);
    put_number(writer, title, (mc_printed_number){MC_LONE_NUMBER, value, 0, decimals}, stars);
}

/* Blanks stand for absent stars, so that the digits stay in line. */
static void append_stars(GString *text, mc_format format, int stars)
{
    if (format == MC_FORMAT_LATEX)
        g_string_append_printf(text, "\\rlap{$^{%.*s}$}\\phantom{$^{***}$}", stars, "***");
    else if (format == MC_FORMAT_TEXT)
        g_string_append_printf(text, "%-3.*s", stars, "***");
    else
        mc_escape(format, text, &"***"[3 - stars], true);
}

static const char *spell_number(mc_table_writer *writer, const cell *own, const column *shape)
{
    const mc_output *out = writer->out;
    g_autoptr(GString) plain = g_string_new(NULL);
    g_autoptr(GString) text = g_string_new(NULL);
    mc_number_append(plain, own->number,
                     out->has_decimals ? out->decimals : mc_number_column_decimals(&shape->numbers),
                     out->has_decimals);
    if (out->format == MC_FORMAT_LATEX)
        mc_escape_latex_number(text, plain->str);
    else
        g_string_append(text, plain->str);
    if (own->stars != NO_STARS)
        append_stars(text, out->format, own->stars);
    return g_string_chunk_insert(writer->text, text->str);
}

static void settle_cells(mc_table_writer *writer)
{
    for (guint i = writer->columns->len; i < writer->cells->len; i++) {
        cell *own = &g_array_index(writer->cells, cell, i);
        column *shape = column_at(writer, i);
        if (!own->text)
            own->text = spell_number(writer, own, shape);
        shape->width = MAX(shape->width, display_width(own->text));
    }
}

/* Returns how many columns from the first share its heading, and sets their width in text. */
static guint group_size(const mc_table_writer *writer, guint first, int *width)
{
    const char *group = column_at(writer, first)->group;
    guint size = 1;
    *width = column_at(writer, first)->width;
    for (; group && first + size < writer->columns->len &&
           column_at(writer, first + size)->group == group;
         size++)
        *width +=
            (int)strlen(layouts[MC_FORMAT_TEXT].between) + column_at(writer, first + size)->width;
    return size;
}

static void print_groups(mc_table_writer *writer)
{
    mc_format format = writer->out->format;
    g_autoptr(GString) line = g_string_new(layouts[format].before);
    g_autoptr(GString) rules = g_string_new(NULL);
    int width = 0;
    for (guint c = 0, size = 0; c < writer->columns->len; c += size) {
        size = group_size(writer, c, &width);
        const char *group = column_at(writer, c)->group;
        const char *heading = escape(writer, group ? group : "", false);
        g_string_append(line, c ? layouts[format].between : "");
        if (format == MC_FORMAT_HTML) {
            g_string_append_printf(line, "<th class=g colspan=%u>%s", size, heading);
        } else if (format == MC_FORMAT_LATEX && group) {
            g_string_append_printf(line, "\\multicolumn{%u}{c}{%s}", size, heading);
            g_string_append_printf(rules, "\\cmidrule(lr){%u-%u}\n", c + 1, c + size);
        } else if (format == MC_FORMAT_TEXT) {
            int gap = width - display_width(heading);
            column_at(writer, c)->width += MAX(-gap, 0);
            g_string_append_printf(line, "%*s%s%*s", MAX(gap, 0) / 2, "", heading,
                                   (MAX(gap, 0) + 1) / 2, "");
        }
    }
    print_line(writer, line);
    fputs(rules->str, writer->out->file);
}

static void print_rule(const mc_table_writer *writer)
{
    if (writer->out->format == MC_FORMAT_LATEX)
        fputs("\\midrule\n", writer->out->file);
    if (writer->out->format != MC_FORMAT_MARKDOWN)
        return;
    for (guint c = 0; c < writer->columns->len; c++) {
        g_autofree char *dashes = g_strnfill((gsize)column_at(writer, c)->width + 1, '-');
        fprintf(writer->out->file, "|%s%c", dashes, column_at(writer, c)->numeric ? ':' : '-');
    }
    fputs("|\n", writer->out->file);
}

static void print_titles(mc_table_writer *writer)
{
    const mc_output *out = writer->out;
    if (out->format == MC_FORMAT_LATEX) {
        fputs("\\begin{tabular}{", out->file);
        for (guint c = 0; c < writer->columns->len; c++)
            fputc(column_at(writer, c)->numeric ? 'r' : 'l', out->file);
        fputs("}\n\\toprule\n", out->file);
    }
    if (out->format == MC_FORMAT_HTML)
        fputs("<div class=table><table>\n", out->file);
    if (writer->has_groups)
        print_groups(writer);
    print_row(writer, 0);
    print_rule(writer);
    writer->has_printed_titles = true;
}

/* Does with the filled rows what the pass is for, and forgets them. */
static void release_rows(mc_table_writer *writer)
{
    guint columns = writer->columns->len;
    if (writer->pass == HOLDING || columns == 0)
        return;
    if (writer->pass != CHOOSING_DECIMALS && writer->out->format != MC_FORMAT_CSV)
        settle_cells(writer);
    if (writer->pass == PRINTING && !writer->has_printed_titles)
        print_titles(writer);
    for (guint first = columns; writer->pass == PRINTING && first < writer->cells->len;
         first += columns)
        print_row(writer, first);
    g_array_set_size(writer->cells, columns);
    g_string_chunk_clear(writer->text);
}

void mc_writer_row(mc_table_writer *writer)
{
    release_rows(writer);
    writer->filled = 0;
    mc_writer_group(writer, NULL, NULL);
}

void mc_writer_stream(mc_table_writer *writer, mc_put_rows *put_rows, const void *data)
{
    for (writer_pass pass = MAX(writer->pass, CHOOSING_DECIMALS); pass <= PRINTING; pass++) {
        writer->pass = pass;
        put_rows(writer, data);
        release_rows(writer);
    }
}

void mc_writer_finish(mc_table_writer *writer, const char *legend)
{
    writer->pass = PRINTING;
    release_rows(writer);
    if (writer->columns->len > 0 && layouts[writer->out->format].end)
        fputs(layouts[writer->out->format].end, writer->out->file);
    if (writer->columns->len > 0 && legend)
        mc_print_paragraph(writer->out, "%s", legend);
    g_array_unref(writer->columns);
    g_array_unref(writer->cells);
    g_string_chunk_free(writer->titles);
    g_string_chunk_free(writer->text);
    g_string_free(writer->scratch, TRUE);
    g_free(writer->heading);
    g_free(writer);
}

void mc_print_paragraph(mc_output *out, const char *format, ...)
{
    enum { LINE_LENGTH = 96 };
    if (!layouts[out->format].paragraph)
        return;
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autoptr(GString) escaped = g_string_new(NULL);
    mc_escape(out->format, escaped, text, false);
    char *line = escaped->str, *last_space = NULL;
    for (char *c = line; *c && out->format == MC_FORMAT_TEXT; c++) {
        last_space = *c == ' ' ? c : last_space;
        if (c - line >= LINE_LENGTH && last_space) {
            *last_space = '\n';
            line = g_steal_pointer(&last_space);
        }
    }
    fprintf(out->file, layouts[out->format].paragraph, escaped->str);
    out->blocks++;
}
