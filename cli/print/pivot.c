#include "cli/print/pivot.h"

#include "cli/print/axes.h"
#include "cli/print/replications_note.h"

#include <math.h>
#include <string.h>

/* An entry as text. In CSV, `second` is its error or the end of its range, in full. */
typedef struct {
    const char *first, *second, *together;
    int column;
} spelled_entry;

typedef struct {
    const mc_long_table *table;
    mc_output *out;
    bool is_csv;
    mc_document *memory;
    spelled_entry *spelled; /* for each entry */
    /* The rest describe one layout. */
    mc_axes axes;
    int panels; /* the first so many dimensions of the rows head panels, and have no column */
    mc_errors_place errors;
    int columns;
} pivot;

static spelled_entry *spelled_of(const pivot *p, const mc_entry *entry)
{
    return &p->spelled[entry - mc_entry_at(p->table, 0)];
}

static int measure_of(const pivot *p, const mc_entry *entry)
{
    return entry->at[mc_dimension_of(p->table, MC_ALONG_MEASURE)];
}

/* A range asks for decimals as its larger end would. A rate of 0 or 1 has no error to go by. */
static mc_printed_number number_of(const pivot *p, const mc_entry *entry)
{
    mc_interval range = entry->range;
    double end = fmax(fabs(range.low), isfinite(range.high) ? fabs(range.high) : NAN);
    mc_printed_number number =
        mc_number_with_error(entry->form == MC_SHOWN_AS_RANGE ? end : entry->value, entry->mcse,
                             p->table->is_of_one_sample ? 2 : 1);
    if (entry->form == MC_SHOWN_AS_RATE)
        number.decimals =
            entry->replications > 100 || (entry->mcse > 0 && entry->mcse < 0.01) ? 3 : 2;
    number.decimals = entry->decimals ? entry->decimals : number.decimals;
    return number;
}

static const char *exactly(const pivot *p, double value)
{
    return mc_document_keep(p->memory, mc_number_in_full(value).text);
}

static spelled_entry spell(const pivot *p, const mc_entry *entry, const mc_number_column *measure)
{
    const mc_output *out = p->out;
    mc_printed_number number = number_of(p, entry);
    if (entry->form == MC_SHOWN_AS_RANGE)
        number = (mc_printed_number){MC_RANGE, entry->range.low, entry->range.high,
                                     number.decimals - (number.form == MC_WITH_ERROR)};
    if (entry->form == MC_SHOWN_AS_TEXT)
        return (spelled_entry){entry->text, ""};
    if (p->is_csv)
        return (spelled_entry){exactly(p, number.value),
                               exactly(p, number.form == MC_RANGE ? number.second : entry->mcse)};
    if (entry->form == MC_SHOWN_AS_COUNT && isfinite(entry->value))
        return (spelled_entry){mc_document_printf(p->memory, "%.0f%s", entry->value, entry->text),
                               ""};
    int decimals = out->has_decimals ? out->decimals : 3;
    double least = pow(10, -decimals);
    if (entry->form == MC_SHOWN_IN_THOUSANDTHS && isfinite(entry->value))
        return (spelled_entry){mc_document_printf(p->memory, "%s%.*f",
                                                  entry->value < least ? "<" : "", decimals,
                                                  fmax(entry->value, least)),
                               ""};
    g_autoptr(GString) text = g_string_new(NULL);
    mc_number_column alone = {0};
    mc_number_column_add(&alone, number);
    mc_number_append(text, number, entry->form == MC_SHOWN_APART ? &alone : measure, out);
    const char *error = strchr(text->str, '(');
    int length = (int)(error ? error - 1 - text->str : (gssize)text->len);
    return (spelled_entry){mc_document_printf(p->memory, "%.*s%s", length, text->str, entry->text),
                           error ? mc_document_keep(p->memory, error) : ""};
}

/* All the figures of a measure share their decimals, wherever the layout puts them. */
static void spell_entries(pivot *p)
{
    const mc_long_table *table = p->table;
    const mc_names *names = table->dimension[mc_dimension_of(table, MC_ALONG_MEASURE)].values;
    g_autofree mc_number_column *measure = g_new0(mc_number_column, mc_names_count(names));
    const mc_entry *first = mc_entry_at(table, 0), *end = first + table->entries->len;
    for (const mc_entry *entry = first; entry < end; entry++)
        if (entry->form != MC_SHOWN_APART)
            mc_number_column_add(&measure[measure_of(p, entry)], number_of(p, entry));
    p->spelled = mc_document_alloc(p->memory, table->entries->len, sizeof *p->spelled);
    for (const mc_entry *entry = first; entry < end; entry++) {
        spelled_entry own = spell(p, entry, &measure[measure_of(p, entry)]);
        own.together =
            *own.second ? mc_document_printf(p->memory, "%s %s", own.first, own.second) : own.first;
        *spelled_of(p, entry) = own;
    }
}

static const char *value_of(const pivot *p, const mc_entry *entry, int d)
{
    return entry->at[d] == MC_NOWHERE ? ""
                                      : mc_names_list(p->table->dimension[d].values)[entry->at[d]];
}

/* Users' names stay as they are. */
static const char *as_heading(const pivot *p, const char *words, bool is_users)
{
    g_autofree char *heading = mc_markup_heading(p->out->format, words);
    return is_users || g_str_equal(heading, words) ? words : mc_document_keep(p->memory, heading);
}

static bool is_vary(const pivot *p, int d)
{
    return d > 0 && d <= p->table->view->study->varies;
}

static const char *title_of(const pivot *p, int d)
{
    const mc_dimension *own = &p->table->dimension[d];
    return as_heading(p, own->label,
                      mc_name_label(p->table->view->study, own->name) ||
                          (is_vary(p, d) && g_str_equal(own->label, own->name)));
}

/* A method or a measure speaks for itself, and a factor's value does not. */
static const char *describe(const pivot *p, const mc_entry *entry, int d)
{
    const char *value = value_of(p, entry, d);
    bool is_factor = (d > 0 && d < mc_dimension_of(p->table, MC_ALONG_METHOD)) ||
                     d == mc_dimension_of(p->table, MC_ALONG_INDEX);
    if (d == mc_dimension_of(p->table, MC_ALONG_MEASURE))
        return as_heading(p, value, entry->has_users_name);
    return is_factor && *value ? mc_document_printf(p->memory, "%s = %s", title_of(p, d), value)
                               : value;
}

static const char *describe_panel(const pivot *p, const mc_entry *entry)
{
    const char *text = "";
    for (int i = 0; i < p->panels; i++) {
        const char *own = describe(p, entry, g_array_index(p->axes.rows, int, i));
        text = mc_document_printf(p->memory, "%s%s%s", text, *text && *own ? ", " : "", own);
    }
    return p->panels ? text : NULL;
}

/* In CSV, a range or a figure with its error takes two columns. */
static bool takes_two(const pivot *p, const mc_entry *entry)
{
    bool has_error = entry->form <= MC_SHOWN_AS_RATE && p->errors != MC_ERRORS_NOWHERE &&
                     (entry->replications + entry->missing > 0 || !isnan(entry->mcse));
    return p->is_csv && (has_error || entry->form == MC_SHOWN_AS_RANGE);
}

/* A blank would read as the label above, unless the row names a measure of its own. */
static const char *label_of(const pivot *p, const mc_entry *entry, int position)
{
    const GArray *rows = p->axes.rows;
    int d = g_array_index(rows, int, position),
        measure = mc_dimension_of(p->table, MC_ALONG_MEASURE);
    const char *value = (d == measure ? describe : value_of)(p, entry, d);
    bool names_measure = g_array_index(rows, int, rows->len - 1) == measure;
    return *value || p->is_csv || names_measure ? value : "-";
}

static void put_row(const pivot *p, mc_table_writer *writer, const char *const *row)
{
    mc_writer_row(writer);
    for (int c = 0; c < p->columns; c++)
        mc_put_text(writer, NULL, row[c]);
}

static void put_rows(const pivot *p, mc_table_writer *writer)
{
    g_autoptr(GPtrArray) by_row = mc_entries_sorted(p->table, p->axes.rows);
    const mc_entry *const *entry = (const mc_entry *const *)by_row->pdata;
    int labels = (int)p->axes.rows->len - p->panels;
    g_autofree const char **row = g_new0(const char *, 2 * (gsize)p->columns);
    const char **below = row + p->columns;
    for (guint first = 0, i = 0; first < by_row->len; first = i) {
        for (int c = 0; c < p->columns; c++)
            row[c] = below[c] = c < labels ? label_of(p, entry[first], p->panels + c) : "";
        bool any_below = false;
        for (; i < by_row->len && !mc_entries_compare(entry[first], entry[i], p->axes.rows); i++) {
            const spelled_entry *own = spelled_of(p, entry[i]);
            row[own->column] =
                p->errors == MC_ERRORS_BESIDE && !p->is_csv ? own->together : own->first;
            if (takes_two(p, entry[i]))
                row[own->column + 1] = own->second;
            below[own->column] = own->second;
            any_below |= *own->second && p->errors == MC_ERRORS_BELOW && !p->is_csv;
        }
        mc_writer_panel(writer, describe_panel(p, entry[first]),
                        entry[first]->form == MC_SHOWN_APART);
        put_row(p, writer, row);
        if (any_below)
            put_row(p, writer, below);
    }
}

/* Adds the column of these entries. One that has only text is aligned to the left. */
static void add_column(pivot *p, mc_grid *grid, const mc_entry *const *entry, guint count)
{
    bool is_numeric = false, has_two = false;
    for (guint i = 0; i < count; i++) {
        spelled_of(p, entry[i])->column = p->columns;
        is_numeric |= entry[i]->form != MC_SHOWN_AS_TEXT;
        has_two |= takes_two(p, entry[i]);
    }
    g_autofree const char **headings = g_new0(const char *, p->axes.columns->len + 2);
    guint levels = 0;
    for (guint i = 0; i < p->axes.columns->len; i++) {
        const char *own = describe(p, *entry, g_array_index(p->axes.columns, int, i));
        if (*own || !p->is_csv)
            headings[levels++] = own;
    }
    const char **title = &headings[MAX(levels, 1) - 1], *name = levels ? *title : "value";
    bool is_range = has_two && (*entry)->form == MC_SHOWN_AS_RANGE;
    for (int i = 0; i <= has_two; i++, p->columns++) {
        const char *suffix = is_range ? (i ? "_high" : "_low") : i ? "_mcse" : "";
        *title = mc_document_printf(p->memory, "%s%s", name, suffix);
        mc_grid_add_column(grid, headings, is_numeric);
    }
}

static mc_table_writer *lay_out(pivot *p)
{
    const mc_long_table *table = p->table;
    p->columns = (int)p->axes.rows->len - p->panels;
    mc_table_writer *writer = mc_writer_new(p->out, "%s", table->title);
    mc_grid *grid = mc_writer_grid(writer);
    grid->labels = p->columns;
    for (guint i = (guint)p->panels; i < p->axes.rows->len; i++) {
        int d = g_array_index(p->axes.rows, int, i);
        bool is_untitled = d == mc_dimension_of(table, MC_ALONG_MEASURE) && !p->is_csv;
        mc_writer_column(writer, is_untitled ? "" : title_of(p, d), table->dimension[d].numbers);
    }
    g_autoptr(GPtrArray) by_column = mc_entries_sorted(table, p->axes.columns);
    const mc_entry *const *entry = (const mc_entry *const *)by_column->pdata;
    for (guint first = 0, end = 0; first < by_column->len; first = end) {
        while (end < by_column->len &&
               !mc_entries_compare(entry[first], entry[end], p->axes.columns))
            end++;
        add_column(p, grid, entry + first, end - first);
    }
    put_rows(p, writer);
    return writer;
}

/* A study's only source goes without saying, unless it has a label. */
static void note_constants(const pivot *p, GString *note)
{
    const mc_names *sources = p->table->view->study->sources;
    g_autoptr(mc_names) equations = mc_names_new();
    for (guint i = 0; i < p->axes.constant->len; i++) {
        int d = g_array_index(p->axes.constant, int, i);
        const char *label = p->table->dimension[d].label,
                   *value = value_of(p, mc_entry_at(p->table, 0), d);
        if (is_vary(p, d) || p->table->dimension[d].numbers)
            mc_names_add(equations, mc_document_printf(p->memory, "%s = %s", label, value));
        else if (d > 0 || mc_names_count(sources) > 1 || mc_names_find(sources, value) < 0)
            g_string_append_printf(note, "The %s %s %s. ", label, d > 0 ? "is" : "are from", value);
    }
    if (mc_names_count(equations) > 0)
        g_string_append_printf(note, "Throughout, %s. ", mc_long_table_list(p->table, equations));
}

static void note_errors(const pivot *p, GString *note)
{
    const mc_long_table *table = p->table;
    const mc_names *names = table->dimension[mc_dimension_of(table, MC_ALONG_MEASURE)].values;
    g_autofree const mc_entry **largest = g_new0(const mc_entry *, mc_names_count(names));
    for (guint i = 0; i < table->entries->len; i++) {
        const mc_entry *entry = mc_entry_at(table, i), **own = &largest[measure_of(p, entry)];
        if (*spelled_of(p, entry)->second && (!*own || entry->mcse > (*own)->mcse))
            *own = entry;
    }
    g_autoptr(mc_names) list = mc_names_new();
    for (int m = 0; m < mc_names_count(names); m++) {
        const char *error = largest[m] ? spelled_of(p, largest[m])->second : "";
        error += strspn(error, "(<");
        if (*error)
            mc_names_add(list, mc_document_printf(p->memory, "%.*s for %s", (int)strlen(error) - 1,
                                                  error, mc_names_list(names)[m]));
    }
    if (mc_names_count(list) > 0 && p->errors != MC_ERRORS_NOWHERE)
        g_string_append_printf(note, "%s errors are %s%s. ",
                               table->is_of_one_sample ? "Standard" : "Monte Carlo standard",
                               p->errors == MC_ERRORS_IN_NOTE ? "at most " : "in parentheses",
                               p->errors == MC_ERRORS_IN_NOTE ? mc_long_table_list(table, list)
                                                              : "");
}

static const char *note_of(const pivot *p)
{
    g_autoptr(GString) note = g_string_new(NULL);
    mc_append_replications_note(note, p->table);
    note_constants(p, note);
    for (const char *const *sentence = mc_names_list(p->table->notes); *sentence; sentence++)
        g_string_append_printf(note, "%s ", *sentence);
    note_errors(p, note);
    return note->len ? mc_document_keep(p->memory, g_strchomp(note->str)) : NULL;
}

/* Of two layouts that fit as well across, the one that is one page is the better. */
typedef struct {
    mc_table_writer *writer;
    const char *note;
    mc_grid_fit fit;
    bool is_one_page;
} candidate;

static bool is_perfect(const candidate *best)
{
    return best->writer && best->fit == MC_FITS_WHOLE && best->is_one_page;
}

/* Errors stand below their figures only in a short table. One that must be wrapped or split is
 * better off without them beside its figures. */
static void try_errors(pivot *p, mc_errors_place asked, candidate *best)
{
    enum { MOST_ROWS_WITH_ERRORS_BELOW = 18 };
    for (p->errors = asked ? asked : MC_ERRORS_BESIDE;
         p->errors <= (asked ? asked : MC_ERRORS_IN_NOTE) && !is_perfect(best); p->errors++) {
        if (!asked && p->errors == MC_ERRORS_BELOW &&
            mc_entries_places(p->table, p->axes.rows) > MOST_ROWS_WITH_ERRORS_BELOW)
            continue;
        candidate own = {lay_out(p), note_of(p)};
        own.fit = mc_writer_try(own.writer);
        own.is_one_page = own.fit <= MC_FITS_WRAPPED && mc_writer_is_one_page(own.writer, own.note);
        bool may_wrap = p->axes.may_be_split && (asked || p->errors != MC_ERRORS_BESIDE);
        bool is_better = (own.fit == MC_FITS_WHOLE || may_wrap) &&
                         (!best->writer || own.fit < best->fit ||
                          (own.fit == best->fit && own.is_one_page > best->is_one_page));
        mc_table_writer *loser = is_better ? best->writer : own.writer;
        *best = is_better ? own : *best;
        g_clear_pointer(&loser, mc_writer_free);
    }
}

/* The candidate has no writer if the layout is refused. CSV takes the first, and prints its rows.
 */
static candidate choose(pivot *p, mc_layout layout, GError **error)
{
    candidate best = {0};
    g_autoptr(GArray) offered =
        mc_axes_list(p->table, layout.rows, layout.columns, p->is_csv, error);
    spell_entries(p);
    for (p->panels = 0; offered && p->panels < p->table->dimensions; p->panels++)
        for (guint i = 0; i < offered->len; i++) {
            p->axes = g_array_index(offered, mc_axes, i);
            if (p->panels == 0 || p->panels < (int)p->axes.rows->len)
                try_errors(p, layout.errors, &best);
        }
    return best;
}

bool mc_pivot_is_one_page(const mc_long_table *table, mc_layout layout, mc_output *out)
{
    if (table->entries->len == 0 || out->format != MC_FORMAT_LATEX)
        return true;
    pivot p = {table, out, false, mc_document_new("")};
    candidate best = choose(&p, layout, NULL);
    g_clear_pointer(&best.writer, mc_writer_free);
    mc_document_free(p.memory);
    return best.is_one_page;
}

bool mc_pivot_print(const mc_long_table *table, mc_layout layout, mc_output *out, GError **error)
{
    if (table->entries->len == 0)
        return true;
    pivot p = {table, out, out->format == MC_FORMAT_CSV, mc_document_new("")};
    candidate best = choose(&p, layout, error);
    bool is_printed = best.writer;
    if (is_printed)
        mc_writer_finish(best.writer, best.note);
    mc_document_free(p.memory);
    return is_printed;
}
