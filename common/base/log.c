#include "common/base/log.h"

#include <stdio.h>

void mc_warn(const mc_log *log, const char *format, ...)
{
    if (!log->handle)
        return;
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    log->handle(message, log->data);
}

static void print_warning(const char *message, G_GNUC_UNUSED void *data)
{
    mc_note("warning: %s", message);
}

const mc_log mc_standard_log = {print_warning};

void mc_note(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    fprintf(stderr, "netcarlo: %s\n", text);
}
