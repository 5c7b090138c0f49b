/* One call of libnetcarlo from R. An R error jumps out of C without cleaning up, so each call
 * returns its status and messages, and R code raises them. */
#pragma once

#include "entries.h"

#include <netcarlo.h>
#include <stdbool.h>

enum { MOST_WARNINGS = 50 };

typedef struct {
    netcarlo_context *context;
    int warnings;
    char *warning[MOST_WARNINGS];
    bool is_verbose, has_jumped;
    SEXP jump; /* where R was going when it left the call */
} call;

void begin_call(call *own);

/* Lets an interrupt or a time limit stop the call. A verbose call shows its progress. */
void watch_call(call *own, bool is_verbose);

/* Returns a list of the status, the message, the warnings and the value. After an interrupt or a
 * time limit, it goes on to R's handler of that. */
SEXP finish_call(call *own, netcarlo_status status, SEXP value);

static inline SEXP string_of(const char *text)
{
    return Rf_ScalarString(Rf_mkCharCE(text ? text : "", CE_UTF8));
}

static inline const char *text_of(SEXP string)
{
    return CHAR(STRING_ELT(string, 0));
}
