#include "common/base/error.h"

GQuark mc_error_quark(void)
{
    return g_quark_from_static_string("netcarlo");
}

void mc_error_set(GError **error, mc_error_code code, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_propagate_error(error, g_error_new_valist(mc_error_quark(), (int)code, format, arguments));
    va_end(arguments);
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
