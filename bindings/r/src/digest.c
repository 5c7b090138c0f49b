/* A hash of what a value means. It ignores how R holds the value: source references, byte code,
 * compact vectors, the encoding of text and the order of attributes. */
#include "entries.h"

#include <inttypes.h>
#include <math.h>
#include <stdbool.h>
#include <string.h>

/* `last` is the end of a list of the parts that refer to more than the value holds. */
typedef struct {
    uint64_t hash;
    SEXP last;
    bool has_environments;
} digest;

/* Each step is one to one, so a change to a single word always changes the hash. */
static void add_word(digest *own, uint64_t word)
{
    own->hash = (own->hash ^ word ^ word >> 32) * 0x9E3779B97F4A7C15 + 1;
    own->hash ^= own->hash >> 29;
}

static void add_text(digest *own, SEXP string)
{
    const char *c = Rf_getCharCE(string) == CE_LATIN1 ? Rf_translateCharUTF8(string) : CHAR(string);
    for (; *c; c++)
        add_word(own, (unsigned char)*c);
    add_word(own, string == NA_STRING ? 257 : 256);
}

static uint64_t bits_of(double number)
{
    uint64_t bits = 0;
    memcpy(&bits, &number, sizeof bits);
    return !isnan(number) ? bits : R_IsNA(number) ? UINT64_MAX : UINT64_MAX - 1;
}

/* Every sample is hashed, so four hashes grow side by side and need not wait for each other. */
static void add_numbers(digest *own, const double *number, R_xlen_t count)
{
    enum { LANES = 4 };
    digest lane[LANES] = {{0}};
    for (R_xlen_t i = 0; i < count; i++)
        add_word(&lane[(size_t)i % LANES], bits_of(number[i]));
    for (int i = 0; i < LANES; i++)
        add_word(own, lane[i].hash);
}

static void note(digest *own, SEXP part)
{
    own->last = SETCDR(own->last, Rf_cons(part, R_NilValue));
}

static void add_value(digest *own, SEXP value);

static bool is_incidental(SEXP name)
{
    static const char *const names[] = {"srcref", "srcfile", "wholeSrcref", ".Environment",
                                        ".internal.selfref"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++)
        if (strcmp(CHAR(PRINTNAME(name)), names[i]) == 0)
            return true;
    return false;
}

static void add_attributes(digest *own, SEXP value)
{
    uint64_t before = own->hash, sum = 0;
    for (SEXP cell = ATTRIB(value); cell != R_NilValue; cell = CDR(cell)) {
        if (is_incidental(TAG(cell)))
            continue;
        own->hash = 0;
        add_value(own, TAG(cell));
        add_value(own, PROTECT(Rf_getAttrib(value, TAG(cell)))); /* It spells out row names. */
        UNPROTECT(1);
        sum += own->hash;
    }
    own->hash = before;
    add_word(own, sum);
}

/* The parser puts a source reference, or NULL, after the body in a call of `function`. */
static void add_cells(digest *own, SEXP cell)
{
    bool is_function = TYPEOF(cell) == LANGSXP && CAR(cell) == Rf_install("function");
    for (int i = 0; cell != R_NilValue && !(is_function && i == 3); cell = CDR(cell), i++) {
        add_value(own, TAG(cell));
        add_value(own, CAR(cell));
    }
}

static void add_vector(digest *own, SEXP vector)
{
    R_xlen_t count = XLENGTH(vector);
    add_word(own, (uint64_t)count);
    if (TYPEOF(vector) == REALSXP && !Rf_inherits(vector, "integer64")) {
        add_numbers(own, REAL_RO(vector), count);
    } else if (TYPEOF(vector) == CPLXSXP) {
        add_numbers(own, (const double *)COMPLEX_RO(vector), 2 * count);
    } else if (TYPEOF(vector) == STRSXP) {
        for (R_xlen_t i = 0; i < count; i++)
            add_text(own, STRING_ELT(vector, i));
    } else if (TYPEOF(vector) == RAWSXP) {
        for (R_xlen_t i = 0; i < count; i++)
            add_word(own, RAW_ELT(vector, i));
    } else if (Rf_isVectorList(vector)) {
        for (R_xlen_t i = 0; i < count; i++)
            add_value(own, VECTOR_ELT(vector, i));
    } else {
        const uint32_t *word = DATAPTR_RO(vector);
        for (R_xlen_t i = 0; i < (TYPEOF(vector) == REALSXP ? 2 * count : count); i++)
            add_word(own, word[i]);
    }
}

static void add_value(digest *own, SEXP value)
{
    R_CheckStack();
    add_word(own, TYPEOF(value));
    if (TYPEOF(value) == EXTPTRSXP && R_ExternalPtrTag(value) == R_NilValue &&
        TYPEOF(R_ExternalPtrProtected(value)) == RAWSXP) {
        add_value(own, R_ExternalPtrProtected(value)); /* A model's handle holds its bytes. */
        return;
    }
    bool has_environment = TYPEOF(value) == CLOSXP || TYPEOF(value) == ENVSXP;
    own->has_environments |= has_environment;
    if (has_environment || Rf_isObject(value) || TYPEOF(value) == EXTPTRSXP)
        note(own, value);
    if (TYPEOF(value) == SYMSXP) {
        add_text(own, PRINTNAME(value));
    } else if (Rf_isPrimitive(value)) {
        SEXP call = PROTECT(Rf_lang2(Rf_install("deparse"), value));
        add_value(own, PROTECT(Rf_eval(call, R_BaseEnv)));
        UNPROTECT(2);
    } else if (TYPEOF(value) == CLOSXP) {
        add_value(own, FORMALS(value));
        add_value(own, R_ClosureExpr(value));
    } else if (TYPEOF(value) == LANGSXP || TYPEOF(value) == LISTSXP) {
        add_cells(own, value);
    } else if (Rf_isVector(value)) {
        add_vector(own, value);
    }
    add_attributes(own, value);
}

/* Returns the `hash`, and as `parts` all functions, environments, pointers and objects with a
 * class. The hash covers a function's code, but not what is in any environment. It `is_whole` if
 * there are none. */
SEXP r_digest(SEXP value)
{
    SEXP head = PROTECT(Rf_cons(R_NilValue, R_NilValue));
    digest own = {.last = head};
    add_value(&own, value);
    char hash[17];
    snprintf(hash, sizeof hash, "%016" PRIx64, own.hash);
    SEXP outcome = PROTECT(Rf_mkNamed(VECSXP, (const char *[]){"hash", "parts", "is_whole", ""}));
    SET_VECTOR_ELT(outcome, 0, Rf_mkString(hash));
    SET_VECTOR_ELT(outcome, 1, Rf_PairToVectorList(CDR(head)));
    SET_VECTOR_ELT(outcome, 2, Rf_ScalarLogical(!own.has_environments));
    UNPROTECT(2);
    return outcome;
}
