#include "common/base/error.h"

GQuark mc_error_quark(void)
{
    return g_quark_from_static_string("netcarlo");
}

void mc_error_set(GError **error, mc_error_code code, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *bytes = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    /* A message quotes bad input, which need not be UTF-8 or may be cut within a character. */
    g_autofree char *message = g_utf8_make_valid(bytes, -1);
    g_set_error_literal(error, mc_error_quark(), (int)code, message);
}

void mc_error_append(GError **error, const char *format, ...)
{
    if (!error)
        return;
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *more = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *before = (*error)->message;
    (*error)->message = g_strconcat(before, more, NULL);
}
