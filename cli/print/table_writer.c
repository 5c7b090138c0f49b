#include "cli/print/table_writer.h"

#include "cli/print/escape.h"
#include "common/base/text.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

typedef struct {
    bool numeric;
    int width;
} column;

struct mc_table_writer {
    FILE *file;
    mc_format format;
    GArray *columns;
    GString *cells; /* escaped, each ended by a NUL; the titles are the first row */
    gint64 count;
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

static void escape(mc_format format, GString *out, const char *text, bool is_number)
{
    if (format == MC_FORMAT_CSV)
        mc_escape_csv(out, text, is_number);
    else if (format == MC_FORMAT_MARKDOWN)
        mc_escape_markdown(out, text);
    else if (format == MC_FORMAT_LATEX)
        mc_escape_latex(out, text);
    else if (format == MC_FORMAT_HTML)
        mc_escape_html(out, text);
    else
        mc_escape_terminal(out, text);
}

mc_table_writer *mc_writer_new(mc_output out)
{
    mc_table_writer *writer = g_new(mc_table_writer, 1);
    *writer = (mc_table_writer){out.file, out.format, g_array_new(FALSE, FALSE, sizeof(column)),
                                g_string_new(NULL), 0};
    return writer;
}

static column *column_at(const mc_table_writer *writer, gint64 cell)
{
    return &g_array_index(writer->columns, column, cell % writer->columns->len);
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

/* Prints the row that starts at `cell`, and returns the next. */
static const char *print_row(const mc_table_writer *writer, const char *cell)
{
    const char *tag = cell == writer->cells->str ? "th" : "td";
    g_autoptr(GString) line = g_string_new(layouts[writer->format].before);
    for (guint c = 0; c < writer->columns->len; c++, cell += strlen(cell) + 1) {
        const column *shape = column_at(writer, c);
        int gap = writer->format == MC_FORMAT_CSV ? 0 : shape->width - display_width(cell);
        g_string_append(line, c ? layouts[writer->format].between : "");
        if (writer->format == MC_FORMAT_HTML)
            g_string_append_printf(line, "<%s%s>%s", tag, shape->numeric ? " class=n" : "", cell);
        else if (gap == 0)
            g_string_append(line, cell);
        else
            g_string_append_printf(line, "%*s%s%*s", shape->numeric ? gap : 0, "", cell,
                                   shape->numeric ? 0 : gap, "");
    }
    g_string_append(line, layouts[writer->format].after);
    fprintf(writer->file, "%s\n",
            writer->format == MC_FORMAT_TEXT ? g_strchomp(line->str) : line->str);
    return cell;
}

static void store_cell(mc_table_writer *writer, const char *text, bool is_number)
{
    column *shape = column_at(writer, writer->count++);
    gsize start = writer->cells->len;
    escape(writer->format, writer->cells, text, is_number);
    int width = writer->format == MC_FORMAT_CSV ? 0 : display_width(writer->cells->str + start);
    shape->width = MAX(shape->width, width);
    g_string_append_c(writer->cells, '\0');
}

static void add_column(mc_table_writer *writer, const char *title, bool numeric)
{
    g_array_append_vals(writer->columns,
                        &(column){numeric, writer->format == MC_FORMAT_MARKDOWN ? 3 : 0}, 1);
    store_cell(writer, title, false);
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
    if (writer->format == MC_FORMAT_CSV && writer->count % writer->columns->len == 0) {
        print_row(writer, writer->cells->str);
        g_string_truncate(writer->cells, 0);
    }
    store_cell(writer, text, column_at(writer, writer->count)->numeric);
}

void mc_writer_printf(mc_table_writer *writer, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    mc_writer_put(writer, text);
}

static bool needs_exponent(double value)
{
    return value != 0 && (fabs(value) >= 1e9 || fabs(value) < 1e-4);
}

void mc_writer_number(mc_table_writer *writer, double value, int digits)
{
    bool csv = writer->format == MC_FORMAT_CSV;
    if (isnan(value))
        mc_writer_put(writer, csv ? "" : "-");
    else if (csv || isinf(value) || (value == floor(value) && fabs(value) < 1e9))
        mc_writer_put(writer, mc_text_from_number(value).text);
    else if (needs_exponent(value))
        mc_writer_printf(writer, "%.*e", digits - 1, value);
    else
        mc_writer_printf(writer, "%.*f", (int)fmax(0, digits - 1 - floor(log10(fabs(value)))),
                         value);
}

void mc_writer_estimate(mc_table_writer *writer, double value, double error)
{
    if (!isfinite(value) || !isfinite(error) || error <= 1e-12 * fabs(value)) {
        mc_writer_number(writer, value, 4);
        return;
    }
    double last_digit = floor(log10(error / 0.995)) - 1; /* 0.0996 rounds to 0.10 */
    double larger = fmax(fabs(value), error);
    if (needs_exponent(larger))
        mc_writer_printf(writer, "%.*e (%.1e)", (int)fmax(0, floor(log10(larger)) - last_digit),
                         value, error);
    else
        mc_writer_printf(writer, "%.*f (%.*f)", (int)fmax(0, -last_digit), value,
                         (int)fmax(0, -last_digit), error);
}

static void print_rule(const mc_table_writer *writer)
{
    if (writer->format == MC_FORMAT_LATEX)
        fputs("\\midrule\n", writer->file);
    if (writer->format != MC_FORMAT_MARKDOWN)
        return;
    for (guint c = 0; c < writer->columns->len; c++) {
        g_autofree char *dashes = g_strnfill((gsize)column_at(writer, c)->width + 1, '-');
        fprintf(writer->file, "|%s%c", dashes, column_at(writer, c)->numeric ? ':' : '-');
    }
    fputs("|\n", writer->file);
}

void mc_writer_finish(mc_table_writer *writer)
{
    if (writer->format == MC_FORMAT_LATEX) {
        fputs("\\begin{tabular}{", writer->file);
        for (guint c = 0; c < writer->columns->len; c++)
            fputc(column_at(writer, c)->numeric ? 'r' : 'l', writer->file);
        fputs("}\n\\toprule\n", writer->file);
    }
    if (writer->format == MC_FORMAT_HTML)
        fputs("<div class=table><table>\n", writer->file);
    const char *row = print_row(writer, writer->cells->str);
    print_rule(writer);
    while (row < writer->cells->str + writer->cells->len)
        row = print_row(writer, row);
    if (writer->format == MC_FORMAT_LATEX)
        fputs("\\bottomrule\n\\end{tabular}\n", writer->file);
    if (writer->format == MC_FORMAT_HTML)
        fputs("</table></div>\n", writer->file);
    g_array_unref(writer->columns);
    g_string_free(writer->cells, TRUE);
    g_free(writer);
}

void mc_print_heading(mc_output out, const char *text)
{
    g_autoptr(GString) escaped = g_string_new(NULL);
    escape(out.format, escaped, text, false);
    if (out.format == MC_FORMAT_LATEX)
        fprintf(out.file, "\\noindent\\textbf{%s}\n\n", escaped->str);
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
    escape(out.format, escaped, text, false);
    char *line = escaped->str, *last_space = NULL;
    for (char *c = line; *c && out.format == MC_FORMAT_TEXT; c++) {
        last_space = *c == ' ' ? c : last_space;
        if (c - line >= LINE_LENGTH && last_space) {
            *last_space = '\n';
            line = g_steal_pointer(&last_space);
        }
    }
    fprintf(out.file, out.format == MC_FORMAT_HTML ? "<p>%s</p>\n" : "\n%s\n", escaped->str);
}
