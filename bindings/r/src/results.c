/* The tables of a results file. */
#include "call.h"

#include <math.h>
#include <string.h>

SEXP r_describe_results(SEXP path)
{
    const char *answer = NULL;
    call own;
    begin_call(&own);
    netcarlo_status status = netcarlo_results_describe(own.context, text_of(path), &answer);
    return finish_call(&own, status, string_of(answer));
}

/* Some packed rows, and the place in the table of the first. */
typedef struct {
    char *bytes;
    size_t row_size;
    R_xlen_t first, rows;
} block;

/* Most cells of text equal the one above, whose string they can share. */
static void fill_column(SEXP column, block from, size_t offset, size_t size)
{
    const char *cell = from.bytes + offset;
    for (R_xlen_t row = from.first; row < from.first + from.rows; row++, cell += from.row_size) {
        if (TYPEOF(column) == INTSXP) {
            memcpy(&INTEGER(column)[row], cell, sizeof(int));
        } else if (TYPEOF(column) == REALSXP) {
            double number = 0;
            memcpy(&number, cell, sizeof number);
            REAL(column)[row] = isnan(number) ? NA_REAL : number;
        } else if (row > from.first && memcmp(cell, cell - from.row_size, size) == 0) {
            SET_STRING_ELT(column, row, STRING_ELT(column, row - 1));
        } else {
            SET_STRING_ELT(column, row, Rf_mkCharLenCE(cell, (int)strnlen(cell, size), CE_UTF8));
        }
    }
}

/* Returns a list of columns of the same types as the `examples`. `sizes` has the bytes of a cell of
 * each. They are filled a block of rows at a time, so that none is ever held twice. */
SEXP r_read_rows(SEXP path, SEXP table, SEXP examples, SEXP sizes, SEXP skipped, SEXP row_count)
{
    enum { BLOCK_BYTES = 4 << 20 };
    R_xlen_t rows = (R_xlen_t)Rf_asReal(row_count);
    SEXP columns = PROTECT(Rf_shallow_duplicate(examples));
    block some = {0};
    for (int c = 0; c < LENGTH(columns); c++) {
        SET_VECTOR_ELT(columns, c, Rf_allocVector(TYPEOF(VECTOR_ELT(examples, c)), rows));
        some.row_size += (size_t)REAL(sizes)[c];
    }
    R_xlen_t most = (R_xlen_t)fmin((double)rows, ceil(BLOCK_BYTES / (double)some.row_size));
    some.bytes = R_alloc((size_t)most, (int)some.row_size);

    call own;
    begin_call(&own);
    netcarlo_status status = NETCARLO_OK;
    for (; status == NETCARLO_OK && some.first < rows; some.first += some.rows) {
        some.rows = rows - some.first < most ? rows - some.first : most;
        status = netcarlo_results_read(own.context, text_of(path), text_of(table),
                                       (size_t)Rf_asReal(skipped) + (size_t)some.first,
                                       (size_t)some.rows, some.bytes, (size_t)most * some.row_size);
        size_t offset = 0;
        for (int c = 0; status == NETCARLO_OK && c < LENGTH(columns); c++) {
            fill_column(VECTOR_ELT(columns, c), some, offset, (size_t)REAL(sizes)[c]);
            offset += (size_t)REAL(sizes)[c];
        }
    }
    UNPROTECT(1);
    return finish_call(&own, status, columns);
}
