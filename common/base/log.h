/* Where warnings go. Code that computes never prints, so its caller decides what to do with them.
 */
#pragma once

#include <glib.h>

/* A log of all zeros discards its warnings. The handler only borrows the message. */
typedef struct {
    void (*handle)(const char *message, void *data);
    void *data;
} mc_log;

void mc_warn(const mc_log *log, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* This log writes each warning to standard error. */
extern const mc_log mc_standard_log;

/* Writes one line to standard error, after the program's name. */
void mc_note(const char *format, ...) G_GNUC_PRINTF(1, 2);
