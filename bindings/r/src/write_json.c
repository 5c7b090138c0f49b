#include "json.h"

#include <math.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

/* A study is written for people too: it is indented, and has YAML's words for what JSON lacks. */
typedef struct {
    text *out;
    bool is_study;
    int depth;
} writer;

void append_bytes(text *out, const char *bytes, size_t count)
{
    if (out->length + count >= out->capacity) {
        out->capacity = 2 * (out->length + count) + 100;
        char *larger = R_alloc(out->capacity, 1);
        out->bytes = out->length ? memcpy(larger, out->bytes, out->length) : larger;
    }
    memcpy(out->bytes + out->length, bytes, count);
    out->length += count;
    out->bytes[out->length] = 0;
}

void append_text(text *out, const char *string)
{
    append_bytes(out, string, strlen(string));
}

static void write_number(const writer *own, double number)
{
    char digits[32];
    if (isnan(number)) {
        append_text(own->out, own->is_study && !R_IsNA(number) ? ".nan" : "null");
    } else if (isinf(number)) {
        append_text(own->out, number < 0 ? "-" : "");
        append_text(own->out, own->is_study ? ".inf" : "1e999");
    } else {
        for (int count = own->is_study ? 15 : 17; count <= 17; count++) {
            snprintf(digits, sizeof digits, "%.*g", count, number);
            if (count < 17 && strtod(digits, NULL) == number)
                break;
        }
        append_text(own->out, digits);
    }
}

/* YAML takes none of the control characters as they are, which go on from U+007F to U+009F. */
static void write_string(text *out, SEXP string)
{
    const char *utf8 =
        Rf_getCharCE(string) == CE_LATIN1 ? Rf_translateCharUTF8(string) : CHAR(string);
    append_text(out, "\"");
    for (const unsigned char *c = (const unsigned char *)utf8; *c; c++) {
        bool is_high_control = c[0] == 0xC2 && c[1] >= 0x80 && c[1] <= 0x9F;
        if (is_high_control || *c < ' ' || *c == 0x7F) {
            char escape[8];
            c += is_high_control;
            snprintf(escape, sizeof escape, "\\u%04x", *c);
            append_text(out, escape);
            continue;
        }
        if (*c == '"' || *c == '\\')
            append_text(out, "\\");
        append_bytes(out, (const char *)c, 1);
    }
    append_text(out, "\"");
}

static void write_value(writer *own, SEXP value, bool is_column);

static void write_element(writer *own, SEXP vector, R_xlen_t at)
{
    if (TYPEOF(vector) == VECSXP) {
        write_value(own, VECTOR_ELT(vector, at), Rf_inherits(vector, "data.frame"));
    } else if (TYPEOF(vector) == REALSXP) {
        write_number(own, REAL_ELT(vector, at));
    } else if (TYPEOF(vector) == INTSXP) {
        write_number(own,
                     INTEGER_ELT(vector, at) == NA_INTEGER ? NA_REAL : INTEGER_ELT(vector, at));
    } else if (TYPEOF(vector) == LGLSXP) {
        int truth = LOGICAL_ELT(vector, at);
        append_text(own->out, truth == NA_LOGICAL ? "null" : truth ? "true" : "false");
    } else if (TYPEOF(vector) != STRSXP) {
        Rf_error("netcarlo takes no values of the type %s", Rf_type2char(TYPEOF(vector)));
    } else if (STRING_ELT(vector, at) == NA_STRING) {
        append_text(own->out, "null");
    } else {
        write_string(own->out, STRING_ELT(vector, at));
    }
}

static void start_line(const writer *own)
{
    if (!own->is_study)
        return;
    append_text(own->out, "\n");
    for (int i = 0; i < own->depth; i++)
        append_text(own->out, "  ");
}

static void write_object(writer *own, SEXP vector, SEXP names)
{
    append_text(own->out, "{");
    own->depth++;
    for (R_xlen_t i = 0; i < XLENGTH(vector); i++) {
        append_text(own->out, i ? "," : "");
        start_line(own);
        write_string(own->out, STRING_ELT(names, i));
        append_text(own->out, ": ");
        write_element(own, vector, i);
    }
    own->depth--;
    start_line(own);
    append_text(own->out, "}");
}

static void write_array(writer *own, SEXP vector, R_xlen_t first, R_xlen_t count, R_xlen_t stride)
{
    append_text(own->out, "[");
    for (R_xlen_t i = 0; i < count; i++) {
        append_text(own->out, i ? ", " : "");
        write_element(own, vector, first + i * stride);
    }
    append_text(own->out, "]");
}

static void write_rows(writer *own, SEXP matrix)
{
    append_text(own->out, "[");
    for (int row = 0; row < Rf_nrows(matrix); row++) {
        append_text(own->out, row ? ", " : "");
        write_array(own, matrix, row, Rf_ncols(matrix), Rf_nrows(matrix));
    }
    append_text(own->out, "]");
}

static void write_value(writer *own, SEXP value, bool is_column)
{
    SEXP names = PROTECT(Rf_getAttrib(value, R_NamesSymbol));
    bool is_array = is_column || TYPEOF(value) == VECSXP || Rf_inherits(value, "AsIs");
    if (Rf_isNull(value))
        append_text(own->out, "null");
    else if (Rf_isMatrix(value))
        write_rows(own, value);
    else if (Rf_isVector(value) && !Rf_isNull(names) && !is_column)
        write_object(own, value, names);
    else if (is_array || Rf_xlength(value) != 1)
        write_array(own, value, 0, Rf_xlength(value), 1);
    else
        write_element(own, value, 0);
    UNPROTECT(1);
}

void append_json(text *out, SEXP value)
{
    write_value(&(writer){.out = out}, value, false);
}

SEXP r_to_json(SEXP value, SEXP is_study)
{
    text out = {0};
    write_value(&(writer){.out = &out, .is_study = Rf_asLogical(is_study)}, value, false);
    return Rf_ScalarString(Rf_mkCharCE(out.bytes, CE_UTF8));
}
