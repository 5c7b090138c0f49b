#include "call.h"

#include <setjmp.h>
#include <stdlib.h>
#include <string.h>

static void keep_warning(const char *message, void *data)
{
    call *own = data;
    if (own->warnings < MOST_WARNINGS)
        own->warning[own->warnings++] = strdup(message);
}

void begin_call(call *own)
{
    *own = (call){netcarlo_context_new()};
    netcarlo_on_warning(own->context, keep_warning, own);
}

static SEXP check_interrupt(void *unused)
{
    (void)unused;
    R_CheckUserInterrupt();
    return R_NilValue;
}

static void hold_jump(void *landing, Rboolean is_jumping)
{
    if (is_jumping)
        longjmp(*(jmp_buf *)landing, 1);
}

/* R's jump to a handler waits until the library has stopped its threads and returned. */
static int report(double share, void *data)
{
    call *own = data;
    jmp_buf landing;
    if (own->is_verbose)
        REprintf("\rnetcarlo: %.0f%%", 100 * share);
    if (setjmp(landing))
        own->has_jumped = true;
    if (!own->has_jumped)
        R_UnwindProtect(check_interrupt, NULL, hold_jump, &landing, own->jump);
    return own->has_jumped;
}

void watch_call(call *own, bool is_verbose)
{
    own->is_verbose = is_verbose;
    own->jump = R_MakeUnwindCont();
    R_PreserveObject(own->jump);
    netcarlo_on_progress(own->context, report, own);
}

SEXP finish_call(call *own, netcarlo_status status, SEXP value)
{
    PROTECT(value);
    SEXP outcome =
        PROTECT(Rf_mkNamed(VECSXP, (const char *[]){"status", "message", "warnings", "value", ""}));
    SET_VECTOR_ELT(outcome, 0, Rf_ScalarInteger((int)status));
    SET_VECTOR_ELT(outcome, 1, string_of(netcarlo_message(own->context)));
    SEXP warnings = SET_VECTOR_ELT(outcome, 2, Rf_allocVector(VECSXP, own->warnings));
    for (int i = 0; i < own->warnings; i++) {
        SET_VECTOR_ELT(warnings, i, string_of(own->warning[i]));
        free(own->warning[i]);
    }
    SET_VECTOR_ELT(outcome, 3, value);
    netcarlo_context_free(own->context);
    if (own->jump)
        R_ReleaseObject(own->jump);
    if (own->has_jumped)
        R_ContinueUnwind(PROTECT(own->jump));
    UNPROTECT(2);
    return outcome;
}
