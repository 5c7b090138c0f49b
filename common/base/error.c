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
