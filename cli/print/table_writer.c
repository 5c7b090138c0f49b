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

struct mc_table_writer {
    mc_output out;
    GArray *columns, *cells; /* The titles are the first row. */
    GStringChunk *text;
    const char *group, *joint;
    bool has_groups;
};

static const struct {
    const char *name, *before, *between, *after;
} layouts[] = {
    [MC_FORMAT_TEXT] = {"text", "", "  ", ""},
    [MC_FORMAT_CSV] = {"csv", "", ",", ""},
    [MC_FORMAT_MARKDOWN] = {"markdown", "| ", " | ", " |"},
    [MC_FORMAT_LATEX] = {"latex", "", " & ", " \\\\"},
    [MC_FORMAT_HTML] = {"html", "<tr>", "", ""},
};

bool mc_output_parse(const char *name, mc_output *out, GError **error)
{
    for (*out = mc_stdout(MC_FORMAT_TEXT); out->format <= MC_FORMAT_LATEX; out->format++)
        if (!name || strcmp(name, layouts[out->format].name) == 0)
            return true;
    return mc_refuse(error, "unknown --format \"%s\"; choose text, csv, markdown or latex", name);
}

mc_table_writer *mc_writer_new(mc_output out)
{
    mc_table_writer *writer = g_new(mc_table_writer, 1);
    *writer = (mc_table_writer){out, g_array_new(FALSE, FALSE, sizeof(column)),
                                g_array_new(FALSE, FALSE, sizeof(cell)), g_string_chunk_new(1024)};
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
        width += g_unichar_iszerowidth(g_utf8_get_char(c))
                     ? 0
                     : 1 + g_unichar_iswide(g_utf8_get_char(c));
    return width;
}

static void print_line(const mc_table_writer *writer, GString *line)
{
    g_string_append(line, layouts[writer->out.format].after);
    fprintf(writer->out.file, "%s\n",
            writer->out.format == MC_FORMAT_TEXT ? g_strchomp(line->str) : line->str);
}

static void print_row(const mc_table_writer *writer, guint first_cell)
{
    mc_format format = writer->out.format;
    g_autoptr(GString) line = g_string_new(layouts[format].before);
    for (guint c = 0; c < writer->columns->len; c++) {
        const column *shape = column_at(writer, c);
        const char *text = g_array_index(writer->cells, cell, first_cell + c).text;
        int gap = format == MC_FORMAT_CSV ? 0 : shape->width - display_width(text);
        g_string_append(line, c ? layouts[format].between : "");
        if (format == MC_FORMAT_HTML)
            g_string_append_printf(line, "<%s%s>%s", first_cell ? "td" : "th",
                                   shape->numeric ? " class=n" : "", text);
        else if (gap == 0)
            g_string_append(line, text);
        else
            g_string_append_printf(line, "%*s%s%*s", shape->numeric ? gap : 0, "", text,
                                   shape->numeric ? 0 : gap, "");
    }
    print_line(writer, line);
}

static const char *keep_escaped(mc_table_writer *writer, const char *text, bool is_number)
{
    g_autoptr(GString) escaped = g_string_new(NULL);
    mc_escape(writer->out.format, escaped, text, is_number);
    return g_string_chunk_insert(writer->text, escaped->str);
}

static bool has_one_row_of_titles(const mc_table_writer *writer)
{
    return writer->out.format == MC_FORMAT_CSV || writer->out.format == MC_FORMAT_MARKDOWN;
}

void mc_writer_group(mc_table_writer *writer, const char *heading, const char *joint)
{
    writer->group = heading ? g_string_chunk_insert(writer->text, heading) : NULL;
    writer->joint = joint;
    writer->has_groups |= heading && !has_one_row_of_titles(writer);
}

static void add_column(mc_table_writer *writer, const char *title, bool numeric)
{
    column added = {numeric, writer->out.format == MC_FORMAT_MARKDOWN ? 3 : 0,
                    .group = writer->group};
    g_array_append_val(writer->columns, added);
    g_autofree char *whole = writer->group && has_one_row_of_titles(writer)
                                 ? g_strconcat(writer->group, writer->joint, title, NULL)
                                 : g_strdup(title);
    g_array_append_vals(writer->cells, &(cell){keep_escaped(writer, whole, false)}, 1);
}

void mc_writer_text_column(mc_table_writer *writer, const char *title)
{
    add_column(writer, title, false);
}

void mc_writer_number_column(mc_table_writer *writer, const char *title)
{
    add_column(writer, title, true);
}

void mc_writer_put(mc_table_writer *writer, const char *text)
{
    if (writer->out.format == MC_FORMAT_CSV && writer->cells->len == writer->columns->len) {
        print_row(writer, 0);
        g_array_set_size(writer->cells, 0);
        g_string_chunk_clear(writer->text);
    }
    bool is_number = column_at(writer, writer->cells->len)->numeric;
    g_array_append_vals(writer->cells, &(cell){keep_escaped(writer, text, is_number)}, 1);
}

void mc_writer_printf(mc_table_writer *writer, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    mc_writer_put(writer, text);
}

static void put_number(mc_table_writer *writer, mc_printed_number number, int stars)
{
    bool csv = writer->out.format == MC_FORMAT_CSV;
    if (isnan(number.value)) {
        mc_writer_put(writer, csv ? "" : "-");
    } else if (csv || (isinf(number.value) && number.form != MC_RANGE)) {
        mc_writer_put(writer, mc_text_from_number(number.value).text);
    } else {
        mc_number_column_add(&column_at(writer, writer->cells->len)->numbers, number);
        g_array_append_vals(writer->cells, &(cell){NULL, number, stars}, 1);
    }
}

void mc_writer_number(mc_table_writer *writer, double value, int digits)
{
    bool is_whole = value == floor(value) && fabs(value) < 1e9;
    put_number(writer,
               (mc_printed_number){MC_LONE_NUMBER, value, 0,
                                   is_whole ? 0 : mc_decimals_for(value, digits)},
               NO_STARS);
}

/* An error of 0.0996 rounds to 0.10. */
static int decimals_of_error(double error)
{
    return mc_decimals_for(error / 0.995, 2);
}

void mc_writer_estimate(mc_table_writer *writer, double value, double error)
{
    if (!isfinite(value) || !isfinite(error) || error <= 1e-12 * fabs(value))
        mc_writer_number(writer, value, 4);
    else
        put_number(writer,
                   (mc_printed_number){MC_WITH_ERROR, value, error, decimals_of_error(error)},
                   NO_STARS);
}

void mc_writer_rate(mc_table_writer *writer, double rate, double error)
{
    int decimals = CLAMP(mc_decimals_for(error, 1), 3, 4);
    put_number(writer, (mc_printed_number){MC_WITH_ERROR, rate, error, decimals}, NO_STARS);
}

void mc_writer_range(mc_table_writer *writer, double low, double high, int digits)
{
    int decimals = mc_decimals_for(isfinite(high) ? fmax(fabs(low), fabs(high)) : low, digits);
    put_number(writer, (mc_printed_number){MC_RANGE, low, high, decimals}, NO_STARS);
}

void mc_writer_starred(mc_table_writer *writer, double value, int decimals, double p_value)
{
    int stars = (p_value < 0.1) + (p_value < 0.05) + (p_value < 0.01);
    put_number(writer, (mc_printed_number){MC_LONE_NUMBER, value, 0, decimals}, stars);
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
    mc_output out = writer->out;
    g_autoptr(GString) plain = g_string_new(NULL);
    g_autoptr(GString) text = g_string_new(NULL);
    mc_number_append(plain, own->number,
                     out.has_decimals ? out.decimals : mc_number_column_decimals(&shape->numbers),
                     out.has_decimals);
    if (out.format == MC_FORMAT_LATEX)
        mc_escape_latex_number(text, plain->str);
    else
        g_string_append(text, plain->str);
    if (own->stars != NO_STARS)
        append_stars(text, out.format, own->stars);
    return g_string_chunk_insert(writer->text, text->str);
}

static void settle_cells(mc_table_writer *writer)
{
    for (guint i = 0; i < writer->cells->len; i++) {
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
    mc_format format = writer->out.format;
    g_autoptr(GString) line = g_string_new(layouts[format].before);
    g_autoptr(GString) rules = g_string_new(NULL);
    int width = 0;
    for (guint c = 0, size = 0; c < writer->columns->len; c += size) {
        size = group_size(writer, c, &width);
        const char *group = column_at(writer, c)->group;
        const char *heading = keep_escaped(writer, group ? group : "", false);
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
    fputs(rules->str, writer->out.file);
}

static void print_rule(const mc_table_writer *writer)
{
    if (writer->out.format == MC_FORMAT_LATEX)
        fputs("\\midrule\n", writer->out.file);
    if (writer->out.format != MC_FORMAT_MARKDOWN)
        return;
    for (guint c = 0; c < writer->columns->len; c++) {
        g_autofree char *dashes = g_strnfill((gsize)column_at(writer, c)->width + 1, '-');
        fprintf(writer->out.file, "|%s%c", dashes, column_at(writer, c)->numeric ? ':' : '-');
    }
    fputs("|\n", writer->out.file);
}

void mc_writer_finish(mc_table_writer *writer)
{
    mc_output out = writer->out;
    settle_cells(writer);
    if (out.format == MC_FORMAT_LATEX) {
        fputs("\\begin{tabular}{", out.file);
        for (guint c = 0; c < writer->columns->len; c++)
            fputc(column_at(writer, c)->numeric ? 'r' : 'l', out.file);
        fputs("}\n\\toprule\n", out.file);
    }
    if (out.format == MC_FORMAT_HTML)
        fputs("<div class=table><table>\n", out.file);
    if (writer->has_groups)
        print_groups(writer);
    print_row(writer, 0);
    print_rule(writer);
    for (guint first = writer->columns->len; first < writer->cells->len;
         first += writer->columns->len)
        print_row(writer, first);
    if (out.format == MC_FORMAT_LATEX)
        fputs("\\bottomrule\n\\end{tabular}\n", out.file);
    if (out.format == MC_FORMAT_HTML)
        fputs("</table></div>\n", out.file);
    g_array_unref(writer->columns);
    g_array_unref(writer->cells);
    g_string_chunk_free(writer->text);
    g_free(writer);
}

void mc_print_heading(mc_output out, const char *text)
{
    g_autoptr(GString) escaped = g_string_new(NULL);
    mc_escape(out.format, escaped, text, false);
    if (out.format == MC_FORMAT_LATEX)
        fprintf(out.file, "%% %s\n", escaped->str);
    else if (out.format == MC_FORMAT_HTML)
        fprintf(out.file, "<h3>%s</h3>\n", escaped->str);
    else if (out.format != MC_FORMAT_CSV)
        fprintf(out.file, "%s%s\n\n", out.format == MC_FORMAT_MARKDOWN ? "### " : "", escaped->str);
}

void mc_print_paragraph(mc_output out, const char *text)
{
    enum { LINE_LENGTH = 96 };
    if (out.format == MC_FORMAT_CSV)
        return;
    g_autoptr(GString) escaped = g_string_new(NULL);
    mc_escape(out.format, escaped, text, false);
    char *line = escaped->str, *last_space = NULL;
    for (char *c = line; *c && out.format == MC_FORMAT_TEXT; c++) {
        last_space = *c == ' ' ? c : last_space;
        if (c - line >= LINE_LENGTH && last_space) {
            *last_space = '\n';
            line = g_steal_pointer(&last_space);
        }
    }
    fprintf(out.file,
            out.format == MC_FORMAT_HTML    ? "<p>%s</p>\n"
            : out.format == MC_FORMAT_LATEX ? "%% %s\n"
                                            : "\n%s\n",
            escaped->str);
}
