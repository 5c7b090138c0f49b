#include "worker/data/numeral.h"

#include "common/base/text.h"

#include <string.h>

static const char digits[] = "0123456789";

bool mc_numeral_read(const char *text, mc_decimal decimal, double *value)
{
    char mark = decimal == MC_DECIMAL_COMMA ? ',' : '.',
         separator = decimal == MC_DECIMAL_COMMA ? '.' : ',';
    char plain[400];
    if (g_strlcpy(plain, text, sizeof plain) >= sizeof plain)
        return false;
    char *from = plain + (*plain == '-' || *plain == '+');
    size_t leading = strspn(from, digits);
    bool may_group = leading >= 1 && leading <= 3 && *from != '0';
    char *to = from += leading;
    for (; may_group && *from == separator && strspn(from + 1, digits) == 3; from += 4, to += 3)
        memmove(to, from + 1, 3);
    if (strchr(from, separator) || (to != from && strpbrk(from, "eE")))
        return false;
    memmove(to, from, strlen(from) + 1);
    if (*to == mark)
        *to = '.';
    return mc_text_to_number(plain, value);
}

typedef struct {
    int row, column;
    const char *text; /* NULL until there is one */
} example_cell;

bool mc_numeral_find_decimal(const mc_delimited *file, const int *columns, int count,
                             mc_decimal *decimal, GError **error)
{
    /* The first cell that reads only with a point, only with a comma, and either way. Semicolons
     * speak for a comma, and all other delimiters for a point. */
    example_cell first[MC_DECIMAL_COMMA + 1] = {{0}};
    mc_decimal usual = file->delimiter == ';' ? MC_DECIMAL_COMMA : MC_DECIMAL_POINT;
    bool remembered =
        file->reading->remembered_decimal && file->reading->remembered_delimiter == file->delimiter;
    bool any_mark = false;
    if (remembered)
        usual = file->reading->remembered_decimal;
    for (int row = 0; row < file->rows; row++)
        for (int i = 0; i < count; i++) {
            if (file->held[columns[i]].values)
                continue;
            const char *text = mc_delimited_cell(file, row, columns[i]);
            bool has_point = strchr(text, '.'), has_comma = strchr(text, ',');
            bool unusual = usual == MC_DECIMAL_POINT ? has_comma : has_point;
            any_mark = any_mark || has_point || has_comma;
            if ((!unusual && (first[usual].text || !(has_point || has_comma))) ||
                mc_delimited_is_missing(file, row, columns[i]))
                continue; /* It can tell nothing new. */
            double value = 0;
            bool by_point = mc_numeral_read(text, MC_DECIMAL_POINT, &value);
            bool by_comma = mc_numeral_read(text, MC_DECIMAL_COMMA, &value);
            mc_decimal mark = by_point ? MC_DECIMAL_POINT : MC_DECIMAL_COMMA;
            if (by_point && by_comma)
                mark = MC_DECIMAL_AUTO;
            bool is_evidence = by_point != by_comma || (by_point && unusual);
            if (is_evidence && !first[mark].text)
                first[mark] = (example_cell){row, columns[i], text};
        }
    example_cell point = first[MC_DECIMAL_POINT], comma = first[MC_DECIMAL_COMMA],
                 either = first[MC_DECIMAL_AUTO];
    if (point.text && comma.text) {
        example_cell later =
            point.row > comma.row || (point.row == comma.row && point.column > comma.column)
                ? point
                : comma;
        return mc_delimited_refuse(file, later.row, later.column, error,
                                   "the file has both %s and %s; use one decimal mark throughout",
                                   point.text, comma.text);
    }
    if (!point.text && !comma.text && either.text && !remembered)
        return mc_delimited_refuse(file, either.row, either.column, error,
                                   "%s could be a decimal or a number of thousands; say which mark "
                                   "is the decimal one with `decimal: point` or `decimal: comma`",
                                   either.text);
    *decimal = point.text   ? MC_DECIMAL_POINT
               : comma.text ? MC_DECIMAL_COMMA
               : any_mark   ? usual
                            : MC_DECIMAL_AUTO;
    return true;
}
