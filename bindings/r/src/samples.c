/* Makes the samples that the user's functions get. */
#include "samples.h"

#include <fcntl.h>
#include <math.h>
#include <stdbool.h>
#include <sys/uio.h>
#include <unistd.h>

/* Reads several columns at once, as a system call takes longer than copying a small one. */
static bool read_columns(int descriptor, off_t at, SEXP frame, int rows)
{
    enum { AT_ONCE = 64 };
    size_t size = (size_t)rows * sizeof(double);
    for (int first = 0; first < LENGTH(frame); first += AT_ONCE) {
        struct iovec column[AT_ONCE];
        int count = 0;
        for (; count < AT_ONCE && first + count < LENGTH(frame); count++)
            column[count] = (struct iovec){REAL(VECTOR_ELT(frame, first + count)), size};
        if (preadv(descriptor, column, count, at + (off_t)(first * size)) !=
            (ssize_t)(count * size))
            return false;
    }
    return true;
}

static void mark_missing(SEXP column)
{
    for (double *cell = REAL(column), *end = cell + XLENGTH(column); cell < end; cell++)
        if (isnan(*cell))
            *cell = NA_REAL;
}

/* The file is a descriptor or a path. From the byte `at`, it has one column of doubles after
 * another. Returns a data frame. */
SEXP r_read_frame(SEXP file, SEXP at, SEXP row_count, SEXP names)
{
    int rows = Rf_asInteger(row_count), columns = Rf_length(names);
    SEXP frame = PROTECT(Rf_allocVector(VECSXP, columns));
    for (int c = 0; c < columns; c++)
        SET_VECTOR_ELT(frame, c, Rf_allocVector(REALSXP, rows));
    SEXP row_names = PROTECT(Rf_allocVector(INTSXP, 2)); /* This is R's short form of 1:rows. */
    INTEGER(row_names)[0] = NA_INTEGER;
    INTEGER(row_names)[1] = -rows;
    Rf_setAttrib(frame, R_NamesSymbol, names);
    Rf_setAttrib(frame, R_ClassSymbol, PROTECT(Rf_mkString("data.frame")));
    Rf_setAttrib(frame, R_RowNamesSymbol, row_names);

    bool is_path = Rf_isString(file);
    int descriptor = is_path ? open(CHAR(STRING_ELT(file, 0)), O_RDONLY) : Rf_asInteger(file);
    bool is_read = read_columns(descriptor, (off_t)Rf_asReal(at), frame, rows);
    if (is_path)
        close(descriptor);
    if (!is_read)
        Rf_error("cannot read the sample's columns");
    for (int c = 0; c < columns; c++)
        mark_missing(VECTOR_ELT(frame, c));
    UNPROTECT(3);
    return frame;
}

/* R changes an environment and a data.table in place. */
static bool holds_references(SEXP value)
{
    if (TYPEOF(value) != VECSXP)
        return Rf_isEnvironment(value) || Rf_inherits(value, "envRefClass");
    for (R_xlen_t i = 0; i < XLENGTH(value); i++)
        if (holds_references(VECTOR_ELT(value, i)))
            return true;
    return Rf_inherits(value, "data.table");
}

SEXP own_namespace(void)
{
    return Rf_findVarInFrame(R_NamespaceRegistry, Rf_install("netcarlo"));
}

/* Even a plain data frame needs a copy, since setDT and compiled code change it in place. */
SEXP r_copy(SEXP value)
{
    if (!holds_references(value))
        return Rf_duplicate(value);
    SEXP copy = Rf_eval(PROTECT(Rf_lang2(Rf_install("copy_references"), value)), own_namespace());
    UNPROTECT(1);
    return copy;
}

SEXP copy_if_changeable(SEXP value)
{
    SEXP data_table = Rf_findVarInFrame(R_NamespaceRegistry, Rf_install("data.table"));
    return data_table != R_UnboundValue || holds_references(value) ? r_copy(value) : value;
}
