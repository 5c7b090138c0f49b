/* Calls the user's function. In R, preparing the call would take as long as a small estimator. */
#include "samples.h"

#include <string.h>
#include <time.h>

/* Returns NULL if the list has no such member. */
static SEXP member_of(SEXP list, const char *name)
{
    SEXP names = Rf_getAttrib(list, R_NamesSymbol);
    for (R_xlen_t i = 0; i < Rf_xlength(names); i++)
        if (strcmp(CHAR(STRING_ELT(names, i)), name) == 0)
            return VECTOR_ELT(list, i);
    return NULL;
}

static SEXP input_of(const char *name, SEXP step, SEXP state)
{
    SEXP value = member_of(step, name);
    if (value)
        return value;
    value = Rf_findVarInFrame(Rf_findVarInFrame(state, Rf_install("held")), Rf_install(name));
    if (value == R_UnboundValue)
        Rf_errorcall(R_NilValue, "there is no %s", name);
    return strcmp(name, "prepared") == 0 ? copy_if_changeable(value) : r_copy(value);
}

/* An earlier call may have chosen other kinds of generator, which the first number of .Random.seed
 * tells. Choosing them takes longer than seeding. */
static void seed_generator(SEXP seed, SEXP generator)
{
    if (!seed)
        Rf_errorcall(R_NilValue, "the request has no seed");
    Rf_eval(PROTECT(Rf_lang2(Rf_install("set.seed"), seed)), R_BaseEnv);
    int code = INTEGER(Rf_findVarInFrame(R_GlobalEnv, R_SeedsSymbol))[0];
    if (generator && code != Rf_asInteger(member_of(generator, "code"))) {
        Rf_eval(PROTECT(Rf_lang3(Rf_install("set_generator"), seed, generator)), own_namespace());
        UNPROTECT(1);
    }
    UNPROTECT(1);
}

static double processor_seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

/* Evaluates the slot's `call` in its `scope`, from the step's `seed` and with the slot's
 * `generator` if it has one. Its `inputs` say for each parameter which member of the step, or else
 * of `state$held`, it gets. The time goes to `state$seconds`. */
SEXP r_call_slot(SEXP slot, SEXP step, SEXP state)
{
    if (Rf_isNull(slot))
        Rf_errorcall(R_NilValue, "the function could not be loaded");
    SEXP frame = PROTECT(R_NewEnv(member_of(slot, "scope"), FALSE, 0));
    SEXP inputs = member_of(slot, "inputs");
    SEXP parameters = PROTECT(Rf_getAttrib(inputs, R_NamesSymbol));
    for (R_xlen_t i = 0; i < XLENGTH(inputs); i++) {
        SEXP value = PROTECT(input_of(CHAR(STRING_ELT(inputs, i)), step, state));
        Rf_defineVar(Rf_installTrChar(STRING_ELT(parameters, i)), value, frame);
        UNPROTECT(1);
    }
    seed_generator(member_of(step, "seed"), member_of(slot, "generator"));
    double start = processor_seconds();
    SEXP value = PROTECT(Rf_eval(member_of(slot, "call"), frame));
    SEXP seconds = PROTECT(Rf_ScalarReal(processor_seconds() - start));
    Rf_defineVar(Rf_install("seconds"), seconds, state);
    UNPROTECT(4);
    return value;
}
