#include "coordinator/output/sheet.h"

#include "common/base/text.h"
#include "coordinator/output/escape.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

typedef struct {
    bool numeric;
    int width;
} column;

struct mc_sheet {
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

bool mc_format_parse(const char *name, mc_format *format, GError **error)
{
    for (*format = MC_FORMAT_TEXT; *format <= MC_FORMAT_LATEX; ++*format)
        if (!name || strcmp(name, layouts[*format].name) == 0)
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

mc_sheet *mc_sheet_new(mc_format format)
{
    mc_sheet *sheet = g_new(mc_sheet, 1);
    *sheet = (mc_sheet){format, g_array_new(FALSE, FALSE, sizeof(column)), g_string_new(NULL), 0};
    return sheet;
}

static column *column_at(const mc_sheet *sheet, gint64 cell)
{
    return &g_array_index(sheet->columns, column, cell % sheet->columns->len);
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
static const char *print_row(const mc_sheet *sheet, const char *cell)
{
    const char *tag = cell == sheet->cells->str ? "th" : "td";
    g_autoptr(GString) line = g_string_new(layouts[sheet->format].before);
    for (guint c = 0; c < sheet->columns->len; c++, cell += strlen(cell) + 1) {
        const column *shape = column_at(sheet, c);
        int gap = sheet->format == MC_FORMAT_CSV ? 0 : shape->width - display_width(cell);
        g_string_append(line, c ? layouts[sheet->format].between : "");
        if (sheet->format == MC_FORMAT_HTML)
            g_string_append_printf(line, "<%s%s>%s", tag, shape->numeric ? " class=n" : "", cell);
        else if (gap == 0)
            g_string_append(line, cell);
        else
            g_string_append_printf(line, "%*s%s%*s", shape->numeric ? gap : 0, "", cell,
                                   shape->numeric ? 0 : gap, "");
    }
    g_string_append(line, layouts[sheet->format].after);
    puts(sheet->format == MC_FORMAT_TEXT ? g_strchomp(line->str) : line->str);
    return cell;
}

static void store_cell(mc_sheet *sheet, const char *text, bool is_number)
{
    column *shape = column_at(sheet, sheet->count++);
    gsize start = sheet->cells->len;
    escape(sheet->format, sheet->cells, text, is_number);
    int width = sheet->format == MC_FORMAT_CSV ? 0 : display_width(sheet->cells->str + start);
    shape->width = MAX(shape->width, width);
    g_string_append_c(sheet->cells, '\0');
}

static void add_column(mc_sheet *sheet, const char *title, bool numeric)
{
    g_array_append_vals(sheet->columns,
                        &(column){numeric, sheet->format == MC_FORMAT_MARKDOWN ? 3 : 0}, 1);
    store_cell(sheet, title, false);
}

void mc_sheet_text_column(mc_sheet *sheet, const char *title)
{
    add_column(sheet, title, false);
}

void mc_sheet_number_column(mc_sheet *sheet, const char *title)
{
    add_column(sheet, title, true);
}

void mc_sheet_put(mc_sheet *sheet, const char *text)
{
    if (sheet->format == MC_FORMAT_CSV && sheet->count % sheet->columns->len == 0) {
        print_row(sheet, sheet->cells->str);
        g_string_truncate(sheet->cells, 0);
    }
    store_cell(sheet, text, column_at(sheet, sheet->count)->numeric);
}

void mc_sheet_printf(mc_sheet *sheet, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    mc_sheet_put(sheet, text);
}

static bool needs_exponent(double value)
{
    return value != 0 && (fabs(value) >= 1e9 || fabs(value) < 1e-4);
}

void mc_sheet_number(mc_sheet *sheet, double value, int digits)
{
    bool csv = sheet->format == MC_FORMAT_CSV;
    if (isnan(value))
        mc_sheet_put(sheet, csv ? "" : "-");
    else if (csv || isinf(value) || (value == floor(value) && fabs(value) < 1e9))
        mc_sheet_put(sheet, mc_text_from_number(value).text);
    else if (needs_exponent(value))
        mc_sheet_printf(sheet, "%.*e", digits - 1, value);
    else
        mc_sheet_printf(sheet, "%.*f", (int)fmax(0, digits - 1 - floor(log10(fabs(value)))), value);
}

void mc_sheet_estimate(mc_sheet *sheet, double value, double error)
{
    if (!isfinite(value) || !isfinite(error) || error <= 1e-12 * fabs(value)) {
        mc_sheet_number(sheet, value, 4);
        return;
    }
    double last_digit = floor(log10(error / 0.995)) - 1; /* 0.0996 rounds to 0.10 */
    double larger = fmax(fabs(value), error);
    if (needs_exponent(larger))
        mc_sheet_printf(sheet, "%.*e (%.1e)", (int)fmax(0, floor(log10(larger)) - last_digit),
                        value, error);
    else
        mc_sheet_printf(sheet, "%.*f (%.*f)", (int)fmax(0, -last_digit), value,
                        (int)fmax(0, -last_digit), error);
}

static void print_rule(const mc_sheet *sheet)
{
    if (sheet->format == MC_FORMAT_LATEX)
        puts("\\midrule");
    if (sheet->format != MC_FORMAT_MARKDOWN)
        return;
    for (guint c = 0; c < sheet->columns->len; c++) {
        g_autofree char *dashes = g_strnfill((gsize)column_at(sheet, c)->width + 1, '-');
        printf("|%s%c", dashes, column_at(sheet, c)->numeric ? ':' : '-');
    }
    puts("|");
}

void mc_sheet_finish(mc_sheet *sheet)
{
    if (sheet->format == MC_FORMAT_LATEX) {
        fputs("\\begin{tabular}{", stdout);
        for (guint c = 0; c < sheet->columns->len; c++)
            putchar(column_at(sheet, c)->numeric ? 'r' : 'l');
        puts("}\n\\toprule");
    }
    if (sheet->format == MC_FORMAT_HTML)
        puts("<div class=sheet><table>");
    const char *row = print_row(sheet, sheet->cells->str);
    print_rule(sheet);
    while (row < sheet->cells->str + sheet->cells->len)
        row = print_row(sheet, row);
    if (sheet->format == MC_FORMAT_LATEX)
        puts("\\bottomrule\n\\end{tabular}");
    if (sheet->format == MC_FORMAT_HTML)
        puts("</table></div>");
    g_array_unref(sheet->columns);
    g_string_free(sheet->cells, TRUE);
    g_free(sheet);
}

void mc_print_heading(mc_format format, const char *text)
{
    g_autoptr(GString) escaped = g_string_new(NULL);
    escape(format, escaped, text, false);
    if (format == MC_FORMAT_LATEX)
        printf("\\noindent\\textbf{%s}\n\n", escaped->str);
    else if (format == MC_FORMAT_HTML)
        printf("<h3>%s</h3>\n", escaped->str);
    else if (format != MC_FORMAT_CSV)
        printf("%s%s\n\n", format == MC_FORMAT_MARKDOWN ? "### " : "", escaped->str);
}

void mc_print_paragraph(mc_format format, const char *text)
{
    enum { LINE_LENGTH = 96 };
    if (format == MC_FORMAT_CSV)
        return;
    g_autoptr(GString) escaped = g_string_new(NULL);
    escape(format, escaped, text, false);
    char *line = escaped->str, *last_space = NULL;
    for (char *c = line; *c && format == MC_FORMAT_TEXT; c++) {
        last_space = *c == ' ' ? c : last_space;
        if (c - line >= LINE_LENGTH && last_space) {
            *last_space = '\n';
            line = g_steal_pointer(&last_space);
        }
    }
    printf(format == MC_FORMAT_HTML ? "<p>%s</p>\n" : "\n%s\n", escaped->str);
}
