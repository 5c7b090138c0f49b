#include "common/json/json.h"

#include <math.h>
#include <string.h>

static bool read_spelled_number(const char *text, double *number)
{
    if (strcmp(text, "NA") == 0) {
        *number = NAN;
        return true;
    }
    char *end = NULL;
    *number = g_ascii_strtod(text, &end);
    return end > text && !*end;
}

/* JSON has no word for a number that is not finite, so each language writes its own. Jansson
 * refuses them all. Its integers have 64 bits, and no negative zero. */
static bool needs_quotes(const char *word)
{
    enum { SAFE_DIGITS = 18 };
    const char *digits = word + (*word == '-');
    size_t count = strspn(digits, "0123456789");
    if (!digits[count])
        return count > SAFE_DIGITS || strcmp(word, "-0") == 0;
    double number = 0;
    return read_spelled_number(word, &number) && !isfinite(number);
}

/* Returns where the string, word or punctuation mark at `start` ends. */
static const char *end_of_token(const char *start, const char *end)
{
    const char *c = start;
    if (*start == '"') {
        for (c++; c < end && *c != '"'; c++)
            c += *c == '\\' && c + 1 < end;
        return c < end ? c + 1 : end;
    }
    while (c < end && (g_ascii_isalnum(*c) || *c == '+' || *c == '-' || *c == '.'))
        c++;
    return MAX(c, start + 1);
}

static GString *with_quoted_numbers(const char *text, size_t length)
{
    GString *json = g_string_sized_new(length);
    for (const char *token = text, *next = NULL; token < text + length; token = next) {
        next = end_of_token(token, text + length);
        size_t start = json->len;
        g_string_append_len(json, token, next - token);
        if (needs_quotes(json->str + start))
            g_string_append_c(g_string_insert_c(json, (gssize)start, '"'), '"');
    }
    return json;
}

json_t *mc_json_parse(const char *text, size_t length, GError **error)
{
    g_autoptr(GString) json = with_quoted_numbers(text, length);
    json_error_t problem;
    json_t *value =
        json_loadb(json->str, json->len, JSON_REJECT_DUPLICATES | JSON_ALLOW_NUL, &problem);
    if (!value) {
        g_autofree char *cause = g_utf8_make_valid(problem.text, -1);
        mc_error_set(error, MC_BAD_INPUT, "invalid JSON: %s", cause);
    }
    return value;
}

bool mc_json_number(const json_t *value, double *number)
{
    if (json_is_string(value))
        return read_spelled_number(json_string_value(value), number);
    *number = json_is_number(value) ? json_number_value(value) : NAN;
    return json_is_number(value) || json_is_null(value);
}

const json_t *mc_json_unboxed(const json_t *value)
{
    while (json_array_size(value) == 1)
        value = json_array_get(value, 0);
    return value;
}

mc_short_text mc_json_describe(const json_t *value)
{
    g_autofree char *json = json_dumps(value, JSON_ENCODE_ANY);
    g_autofree char *start = mc_text_clip(json, sizeof(mc_short_text) - 1);
    mc_short_text described;
    g_strlcpy(described.text, start, sizeof described.text);
    return described;
}

json_t *mc_json_from_number(double number)
{
    return isfinite(number) ? json_real(number) : json_null();
}
