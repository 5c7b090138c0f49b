#include "common/base/pairs.h"

#include "common/base/text.h"

#include <string.h>

mc_pairs *mc_pairs_new(void)
{
    return g_new0(mc_pairs, 1);
}

void mc_pairs_free(mc_pairs *pairs)
{
    if (!pairs)
        return;
    for (int i = 0; i < pairs->count; i++) {
        g_free(pairs->pair[i].key);
        g_free(pairs->pair[i].value);
    }
    g_free(pairs->pair);
    g_free(pairs);
}

void mc_pairs_add(mc_pairs *pairs, const char *key, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    pairs->pair = g_renew(mc_pair, pairs->pair, pairs->count + 1);
    pairs->pair[pairs->count++] = (mc_pair){g_strdup(key), g_strdup_vprintf(format, arguments)};
    va_end(arguments);
}

void mc_pairs_extend(mc_pairs *pairs, const mc_pairs *more)
{
    for (int i = 0; more && i < more->count; i++)
        mc_pairs_add(pairs, more->pair[i].key, "%s", more->pair[i].value);
}

const char *mc_pairs_get(const mc_pairs *pairs, const char *key)
{
    for (int i = 0; i < pairs->count; i++)
        if (strcmp(pairs->pair[i].key, key) == 0)
            return pairs->pair[i].value;
    return NULL;
}

bool mc_pairs_equal(const mc_pairs *a, const mc_pairs *b)
{
    if (a->count != b->count)
        return false;
    for (int i = 0; i < a->count; i++)
        if (strcmp(a->pair[i].key, b->pair[i].key) != 0 ||
            strcmp(a->pair[i].value, b->pair[i].value) != 0)
            return false;
    return true;
}

char *mc_pairs_text(const mc_pairs *pairs)
{
    GString *text = g_string_new(NULL);
    for (int i = 0; i < pairs->count; i++)
        g_string_append_printf(text, "%s: %s\n", pairs->pair[i].key, pairs->pair[i].value);
    return g_string_free(text, FALSE);
}

char *mc_pairs_json(const mc_pairs *pairs)
{
    GString *json = g_string_new("{");
    for (int i = 0; i < pairs->count; i++) {
        mc_text_append_json_string(g_string_append(json, i ? ", " : ""), pairs->pair[i].key);
        g_string_append(g_string_append(json, ": "), pairs->pair[i].value);
    }
    return g_string_free(g_string_append_c(json, '}'), FALSE);
}
