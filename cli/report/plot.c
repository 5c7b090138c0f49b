#include "cli/report/plot.h"

#include <gio/gio.h>
#include <math.h>
#include <string.h>

enum {
    WIDTH = 860,
    HEIGHT = 400,
    LEAST_HEIGHT_OF_ROWS = 110,
    LEGEND_LINE = 20,
    MOST_LABEL_CHARACTERS = 48
};

typedef struct {
    mc_mark mark;
    int colour;
    char *label;
    GString *data;
    double least[2], most[2];
} series;

static void free_series(gpointer data)
{
    series *s = data;
    g_free(s->label);
    g_string_free(s->data, TRUE);
    g_free(s);
}

mc_plot *mc_plot_add(GPtrArray *plots, const char *kind, const char *title_format, ...)
{
    int number = 1;
    for (guint i = 0; i < plots->len; i++)
        number += g_str_has_prefix(((const mc_plot *)plots->pdata[i])->name, kind);
    va_list arguments;
    va_start(arguments, title_format);
    mc_plot *plot = g_new(mc_plot, 1);
    *plot = (mc_plot){.name = g_strdup_printf("%s-%d", kind, number),
                      .title = g_strdup_vprintf(title_format, arguments),
                      .x_label = "",
                      .y_label = "",
                      .rows = g_ptr_array_new_with_free_func(g_free),
                      .row_height = 20,
                      .series = g_ptr_array_new_with_free_func(free_series)};
    va_end(arguments);
    g_ptr_array_add(plots, plot);
    return plot;
}

void mc_plot_free(mc_plot *plot)
{
    g_free(plot->name);
    g_free(plot->title);
    g_free(plot->caption);
    g_ptr_array_unref(plot->rows);
    g_ptr_array_unref(plot->series);
    g_free(plot);
}

void mc_plot_series(mc_plot *plot, mc_mark mark, int colour, const char *label)
{
    series started = {.mark = mark,
                      .colour = colour,
                      .label = g_strdup(label),
                      .data = g_string_new(NULL),
                      .least = {INFINITY, INFINITY},
                      .most = {-INFINITY, -INFINITY}};
    g_ptr_array_add(plot->series, g_memdup2(&started, sizeof started));
}

static bool can_show(const mc_plot *plot, double x, double y)
{
    return isfinite(x) && isfinite(y) && (!plot->log_x || x > 0) && (!plot->log_y || y > 0);
}

static series *last_series(const mc_plot *plot)
{
    return plot->series->pdata[plot->series->len - 1];
}

void mc_plot_point(mc_plot *plot, double x, double y)
{
    if (!can_show(plot, x, y))
        return;
    series *s = last_series(plot);
    g_string_append_printf(s->data, "%.7g %.7g\n", x, y);
    for (int axis = 0; axis < 2; axis++) {
        s->least[axis] = fmin(s->least[axis], axis ? y : x);
        s->most[axis] = fmax(s->most[axis], axis ? y : x);
    }
}

void mc_plot_segment(mc_plot *plot, double x0, double y0, double x1, double y1)
{
    if (!can_show(plot, x0, y0) || !can_show(plot, x1, y1))
        return;
    mc_plot_point(plot, x0, y0);
    mc_plot_point(plot, x1, y1);
    g_string_append_c(last_series(plot)->data, '\n');
}

void mc_plot_estimates(mc_plot *plot, const GArray *estimates, int colour, const char *label)
{
    const mc_plot_estimate *at = (const mc_plot_estimate *)(void *)estimates->data;
    mc_plot_series(plot, MC_LINE, colour, NULL);
    for (guint i = 0; i < estimates->len; i++)
        mc_plot_segment(plot, at[i].low, at[i].y, at[i].high, at[i].y);
    mc_plot_series(plot, MC_POINTS, colour, label);
    for (guint i = 0; i < estimates->len; i++)
        mc_plot_point(plot, at[i].x, at[i].y);
}

bool mc_plot_has_data(const mc_plot *plot)
{
    for (guint i = 0; i < plot->series->len; i++) {
        const series *s = plot->series->pdata[i];
        if (s->colour != MC_GREY && s->data->len > 0)
            return true;
    }
    return false;
}

/* gnuplot evaluates backticks and misreads runs of quotes, so all punctuation goes as octal
 * escapes. A tic's label is still a format. Its SVG lets &# through as an entity, so a zero-width
 * space parts the two. */
static void append_text(GString *script, const char *text, bool is_format)
{
    g_string_append_c(script, '"');
    int count = 0;
    for (const char *c = text; *c && count < MOST_LABEL_CHARACTERS;
         c = g_utf8_next_char(c), count++) {
        gunichar symbol = g_utf8_get_char(c);
        if (symbol == '%' && is_format)
            g_string_append_c(script, '%');
        if (g_ascii_ispunct(*c) || g_ascii_isdigit(*c))
            g_string_append_printf(script, "\\%03o", (unsigned)*c);
        else
            g_string_append_unichar(script, g_unichar_isprint(symbol) ? symbol : ' ');
        g_string_append(script, g_str_has_prefix(c, "&#") ? "\u200B" : "");
    }
    g_string_append(script, g_utf8_strlen(text, -1) > count ? "\u2026\"" : "\"");
}

/* gnuplot's own tics on a short logarithmic axis are too few to read it by. */
static void append_log_tics(GString *script, char axis, double least, double most)
{
    double decades = log10(most / least), stride = ceil(decades / 9);
    if (decades < 0.6) {
        double unit = pow(10, floor(log10((most - least) / 4))), share = (most - least) / 4 / unit;
        unit *= share >= 5 ? 5 : share >= 2 ? 2 : 1;
        for (gint64 i = (gint64)ceil(least / unit); (double)i * unit <= most; i++)
            g_string_append_printf(script, "set %ctics add (%.10g)\n", axis, (double)i * unit);
        return;
    }
    static const double digits[] = {1, 2, 5, 1.5, 3, 7}; /* the more decades, the fewer of them */
    int count = decades < 1.5 ? 6 : decades < 3.5 ? 3 : 1;
    bool plain = least > 1e-4 && most < 1e5;
    for (int power = (int)floor(log10(least) / stride); pow(10, power * stride) <= most; power++)
        for (int i = 0; i < count; i++)
            g_string_append_printf(script,
                                   plain || digits[i] == 1.5 ? "set %ctics add (%g)\n"
                                                             : "set %ctics add ('%%.0te%%T' %g)\n",
                                   axis, digits[i] * pow(10, power * stride));
}

static void append_axis(GString *script, const mc_plot *plot, int axis)
{
    char name = axis ? 'y' : 'x';
    bool logarithmic = axis ? plot->log_y : plot->log_x;
    double least = INFINITY, most = -INFINITY;
    for (guint i = 0; i < plot->series->len; i++) {
        const series *s = plot->series->pdata[i];
        least = fmin(least, logarithmic && s->data->len ? log(s->least[axis]) : s->least[axis]);
        most = fmax(most, logarithmic && s->data->len ? log(s->most[axis]) : s->most[axis]);
    }
    double margin = most - least > 1e-5 * fmax(fabs(most), logarithmic) ? 0.04 * (most - least)
                    : logarithmic                                       ? 0.1
                                                                        : 0.1 * fabs(most) + 0.1;
    least = logarithmic ? exp(least - margin) : least - margin;
    most = logarithmic ? exp(most + margin) : most + margin;
    g_string_append_printf(script, "set %crange [%.10g:%.10g]\nset %clabel ", name, least, most,
                           name);
    append_text(script, axis ? plot->y_label : plot->x_label, false);
    g_string_append_c(script, '\n');
    if (logarithmic) {
        g_string_append_printf(script, "set logscale %c\nunset m%ctics\nset %ctics (%.10g)\n", name,
                               name, name, least / 10);
        append_log_tics(script, name, least, most);
    } else if (axis == 0 && plot->whole_x && most - least < 12) {
        g_string_append(script, "set xtics 1\n");
    }
}

static void append_rows(GString *script, const mc_plot *plot)
{
    g_string_append_printf(script, "set yrange [%g:-0.5]\nset ytics scale 0 (",
                           plot->rows->len - 0.5);
    for (guint row = 0; row < plot->rows->len; row++) {
        append_text(script, plot->rows->pdata[row], true);
        g_string_append_printf(script, " %u%s", row, row + 1 < plot->rows->len ? ", " : ")\n");
    }
    g_string_append(script, "set grid noytics\n");
    for (guint row = 1; row < plot->rows->len; row += 2)
        g_string_append_printf(script,
                               "set object rectangle from graph 0, first %g to graph 1, first %g "
                               "behind fillcolor rgb '#f3f3f3' fillstyle solid noborder\n",
                               row - 0.5, row + 0.5);
}

static void append_series(GString *script, const series *s, guint number, double point_scale)
{
    /* Okabe and Ito's colours, which colour-blind readers can tell apart. */
    static const char *const colours[] = {"#0072B2", "#D55E00", "#009E73", "#CC79A7",
                                          "#E69F00", "#56B4E9", "#000000"};
    static const int shapes[] = {7, 5, 9, 13, 11, 6, 4, 8};
    static const char *const styles[] = {[MC_POINTS] = "points",
                                         [MC_DOTS] = "points",
                                         [MC_LINE] = "lines linewidth 1.2",
                                         [MC_JOINED_POINTS] = "linespoints linewidth 1.6",
                                         [MC_DASHES] = "lines linewidth 1.2 dashtype 2",
                                         [MC_BAR] = "lines linewidth 4",
                                         [MC_HAIRLINE] = "lines linewidth 0.35"};
    size_t colour = (size_t)MAX(s->colour, 0);
    g_string_append_printf(script, "$series%u with %s linecolor rgb '%s'", number, styles[s->mark],
                           s->colour == MC_GREY ? "#808080"
                                                : colours[colour % G_N_ELEMENTS(colours)]);
    if (s->mark == MC_POINTS || s->mark == MC_DOTS || s->mark == MC_JOINED_POINTS)
        g_string_append_printf(script, " pointtype %d pointsize %g",
                               shapes[colour % G_N_ELEMENTS(shapes)],
                               point_scale * (s->mark == MC_DOTS ? 0.4 : 0.75));
    g_string_append(script, " title ");
    append_text(script, s->label ? s->label : "", false);
}

static char *script_for(const mc_plot *plot, mc_picture_format format)
{
    GString *script = g_string_new("set encoding utf8\n");
    int labels = 0, longest = 0;
    for (guint i = 0; i < plot->series->len; i++) {
        const series *s = plot->series->pdata[i];
        labels += s->label && s->data->len;
        longest = MAX(longest, s->label ? (int)g_utf8_strlen(s->label, -1) : 0);
    }
    /* gnuplot lets a legend run off the page, so its columns are counted here. */
    int columns = WIDTH / (70 + 10 * MIN(longest, MOST_LABEL_CHARACTERS));
    int top = 14 + LEGEND_LINE * ((labels + columns - 1) / columns);
    int rows = (int)plot->rows->len;
    int height = top + (rows ? 66 + MAX(rows * plot->row_height, LEAST_HEIGHT_OF_ROWS) : HEIGHT);
    if (format == MC_SVG)
        g_string_append_printf(
            script,
            "set terminal svg size %d,%d noenhanced font 'sans-serif,13' background 'white'\n",
            WIDTH, height);
    else
        g_string_append_printf(script,
                               "set terminal pdfcairo size %g,%g noenhanced font 'sans,12'\n",
                               WIDTH / 120.0, height / 120.0);
    g_string_append(
        script,
        "set border 3 linecolor rgb '#555555'\nset tics nomirror out scale 0.5\nset format '%g'\n"
        "set grid linetype 1 linewidth 0.5 linecolor rgb '#dddddd'\n");
    g_string_append_printf(script,
                           "set tmargin at screen %g\nset rmargin 3\nset key at screen 0.5, screen "
                           "1 top center horizontal maxcolumns %d Left reverse samplen 1.5\n",
                           1 - (double)top / height, columns);
    append_axis(script, plot, 0);
    if (plot->rows->len)
        append_rows(script, plot);
    else
        append_axis(script, plot, 1);
    if (plot->bare)
        g_string_append(script, "unset border\nunset tics\nunset grid\n");
    g_autoptr(GString) command = g_string_new(NULL);
    for (guint i = 0; i < plot->series->len; i++) {
        const series *s = plot->series->pdata[i];
        if (s->data->len == 0)
            continue;
        g_string_append_printf(script, "$series%u << END\n%sEND\n", i, s->data->str);
        g_string_append(command, command->len ? ", " : "plot ");
        append_series(command, s, i, format == MC_SVG ? 1 : 0.7);
    }
    g_string_append_printf(script, "%s\n", command->str);
    return g_string_free(script, FALSE);
}

GBytes *mc_plot_draw(const mc_plot *plot, mc_picture_format format, GError **error)
{
    g_autofree char *script = script_for(plot, format);
    g_autoptr(GBytes) input = g_bytes_new(script, strlen(script));
    g_autoptr(GBytes) picture = NULL;
    g_autoptr(GBytes) complaints = NULL;
    g_autoptr(GError) cause = NULL;
    g_autoptr(GSubprocess) gnuplot =
        g_subprocess_new(G_SUBPROCESS_FLAGS_STDIN_PIPE | G_SUBPROCESS_FLAGS_STDOUT_PIPE |
                             G_SUBPROCESS_FLAGS_STDERR_PIPE,
                         &cause, "gnuplot", "--default-settings", NULL);
    if (!gnuplot || !g_subprocess_communicate(gnuplot, input, NULL, &picture, &complaints, &cause))
        mc_error_set(error, MC_FAILED, "figures need gnuplot 5 (on Debian, gnuplot-nox): %s",
                     cause->message);
    else if (!g_subprocess_get_successful(gnuplot))
        mc_error_set(error, MC_FAILED, "gnuplot could not draw %s: %.*s", plot->name,
                     (int)g_bytes_get_size(complaints),
                     (const char *)g_bytes_get_data(complaints, NULL));
    else
        return g_steal_pointer(&picture);
    return NULL;
}
