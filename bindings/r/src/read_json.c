/* The text comes from netcarlo itself, so an error only says where it stops making sense. */
#include "json.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

static void NORET refuse(const char *at)
{
    Rf_error("invalid JSON at \"%.20s\"", at);
}

/* Skips blanks, and then the word if it is next. */
static bool accept(const char **at, const char *word)
{
    while (**at == ' ' || **at == '\n' || **at == '\t' || **at == '\r')
        ++*at;
    if (**at != *word || strncmp(*at, word, strlen(word)) != 0)
        return false;
    *at += strlen(word);
    return true;
}

static void expect(const char **at, const char *word)
{
    if (!accept(at, word))
        refuse(*at);
}

/* netcarlo writes as \uXXXX only characters below U+0800, which have at most two bytes. */
static void read_escape(const char **at, text *out)
{
    static const char letters[] = "\"\\/bfnrt", meanings[] = "\"\\/\b\f\n\r\t";
    const char *letter = **at ? strchr(letters, **at) : NULL;
    if (letter) {
        append_bytes(out, &meanings[letter - letters], 1);
        ++*at;
        return;
    }
    if (**at != 'u' || strspn(*at + 1, "0123456789abcdefABCDEF") < 4)
        refuse(*at);
    long code = strtol((char[]){(*at)[1], (*at)[2], (*at)[3], (*at)[4], 0}, NULL, 16);
    if (code >= 0x800)
        refuse(*at);
    if (code < 0x80)
        append_bytes(out, (char[]){(char)code}, 1);
    else
        append_bytes(out, (char[]){(char)(0xC0 | code >> 6), (char)(0x80 | (code & 0x3F))}, 2);
    *at += 5;
}

/* Starts after the opening quote. */
static SEXP read_string(const char **at)
{
    text out = {0};
    for (;;) {
        const char *start = *at;
        size_t count = strcspn(start, "\"\\");
        if (!start[count])
            refuse(start);
        *at += count + 1;
        if (start[count] == '"' && !out.length)
            return Rf_mkCharLenCE(start, (int)count, CE_UTF8);
        append_bytes(&out, start, count);
        if (start[count] == '"')
            return Rf_mkCharCE(out.bytes, CE_UTF8);
        read_escape(at, &out);
    }
}

/* The first of the items that is not null, if all others have its type and its length, and
 * otherwise NULL. Null goes with scalars. */
static SEXP model_of_items(SEXP items, bool are_arrays)
{
    SEXP model = NULL;
    for (; items != R_NilValue; items = CDR(items)) {
        SEXP item = CAR(items);
        if (Rf_isNull(item) && !are_arrays)
            continue;
        model = model ? model : item;
        if (!Rf_isVectorAtomic(item) || Rf_isMatrix(item) || TYPEOF(item) != TYPEOF(model) ||
            XLENGTH(item) != XLENGTH(model))
            return NULL;
    }
    return model;
}

static void copy_element(SEXP to, R_xlen_t place, SEXP from, R_xlen_t at)
{
    bool is_missing = Rf_isNull(from);
    if (TYPEOF(to) == STRSXP)
        SET_STRING_ELT(to, place, is_missing ? NA_STRING : STRING_ELT(from, at));
    else if (TYPEOF(to) == REALSXP)
        REAL(to)[place] = is_missing ? NA_REAL : REAL(from)[at];
    else
        LOGICAL(to)[place] = is_missing ? NA_LOGICAL : LOGICAL(from)[at];
}

static SEXP simplified(SEXP items, int arrays)
{
    int rows = Rf_length(items);
    SEXP model = arrays == 0 || arrays == rows ? model_of_items(items, arrays > 0) : NULL;
    if (!model)
        return Rf_PairToVectorList(items);
    SEXP whole = arrays ? Rf_allocMatrix(TYPEOF(model), rows, LENGTH(model))
                        : Rf_allocVector(TYPEOF(model), rows);
    for (int row = 0; row < rows; row++, items = CDR(items))
        for (R_xlen_t column = 0; column < XLENGTH(model); column++)
            copy_element(whole, row + column * rows, CAR(items), column);
    return whole;
}

static SEXP read_value(const char **at);

static SEXP read_array(const char **at)
{
    SEXP head = PROTECT(Rf_cons(R_NilValue, R_NilValue));
    int arrays = 0;
    for (SEXP last = head; !accept(at, "]"); last = CDR(last)) {
        if (last != head)
            expect(at, ",");
        const char *ahead = *at;
        arrays += accept(&ahead, "[");
        SETCDR(last, Rf_cons(read_value(at), R_NilValue));
    }
    SEXP array = simplified(CDR(head), arrays);
    UNPROTECT(1);
    return array;
}

static SEXP read_object(const char **at)
{
    SEXP head = PROTECT(Rf_cons(R_NilValue, R_NilValue)), last = head;
    int members = 0;
    for (; !accept(at, "}"); members++) {
        if (members > 0)
            expect(at, ",");
        expect(at, "\"");
        last = SETCDR(last, Rf_cons(read_string(at), R_NilValue));
        expect(at, ":");
        last = SETCDR(last, Rf_cons(read_value(at), R_NilValue));
    }
    SEXP object = PROTECT(Rf_allocVector(VECSXP, members));
    SEXP names = PROTECT(Rf_allocVector(STRSXP, members));
    SEXP next = CDR(head);
    for (int i = 0; i < members; i++, next = CDDR(next)) {
        SET_STRING_ELT(names, i, CAR(next));
        SET_VECTOR_ELT(object, i, CADR(next));
    }
    Rf_setAttrib(object, R_NamesSymbol, names);
    UNPROTECT(3);
    return object;
}

static SEXP read_value(const char **at)
{
    if (accept(at, "\""))
        return Rf_ScalarString(read_string(at));
    if (accept(at, "{"))
        return read_object(at);
    if (accept(at, "["))
        return read_array(at);
    if (accept(at, "null"))
        return R_NilValue;
    if (accept(at, "true"))
        return Rf_ScalarLogical(TRUE);
    if (accept(at, "false"))
        return Rf_ScalarLogical(FALSE);
    char *end = NULL;
    double number = strtod(*at, &end); /* It also reads NaN and Infinity. */
    if (end == *at)
        refuse(*at);
    *at = end;
    return Rf_ScalarReal(number);
}

SEXP parse_json(const char *json)
{
    return read_value(&json);
}

SEXP r_from_json(SEXP json)
{
    return parse_json(CHAR(STRING_ELT(json, 0)));
}
