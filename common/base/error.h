/* Errors travel up as a GError whose code is the exit status that it deserves. */
#pragma once

#include "common/base/log.h"

#include <glib.h>
#include <stdbool.h>

typedef enum {
    MC_FAILED = 1,
    MC_BAD_INPUT = 2,
    MC_STOPPED = 75, /* EX_TEMPFAIL: the same command resumes */
    MC_STALLED = 76, /* It stopped with nothing done, so resuming under the same limit is futile. */
} mc_error_code;

GQuark mc_error_quark(void);

void mc_error_set(GError **error, mc_error_code code, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* Adds text to the end of the message of an error that is set. `error` may be NULL. */
void mc_error_append(GError **error, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* These macros set the error and evaluate to false, so that a failing check is one `return`. */
#define mc_fail(error, ...) (mc_error_set(error, MC_FAILED, __VA_ARGS__), false)
#define mc_refuse(error, ...) (mc_error_set(error, MC_BAD_INPUT, __VA_ARGS__), false)
