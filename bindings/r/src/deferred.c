/* Columns whose values are still in a file. To R they are ordinary vectors, so whatever reaches
 * them without `$`, as saveRDS and `for` do, finds them whole. */
#include "entries.h"

#include <R_ext/Altrep.h>

/* The parts of a column's first datum. Its second is the values, once they are loaded. */
enum { STORED_TABLE, POSITION, ROWS, PARTS };

static R_altrep_class_t integers, reals, strings;

static SEXP part_of(SEXP column, int part)
{
    return VECTOR_ELT(R_altrep_data1(column), part);
}

static SEXP values_of(SEXP column)
{
    if (R_altrep_data2(column) == R_NilValue) {
        SEXP load = PROTECT(Rf_lang1(Rf_install("load")));
        SEXP table = Rf_eval(load, part_of(column, STORED_TABLE));
        R_set_altrep_data2(column, VECTOR_ELT(table, Rf_asInteger(part_of(column, POSITION)) - 1));
        UNPROTECT(1);
    }
    return R_altrep_data2(column);
}

static R_xlen_t length_of(SEXP column)
{
    return (R_xlen_t)Rf_asReal(part_of(column, ROWS));
}

static void *data_of(SEXP column, Rboolean is_written)
{
    (void)is_written; /* R writes only to a copy, as the column is marked as shared. */
    return (void *)DATAPTR_RO(values_of(column));
}

static SEXP string_at(SEXP column, R_xlen_t row)
{
    return STRING_ELT(values_of(column), row);
}

/* R collects no garbage during `data_of`, so the loading is done ahead. Without a state of its own,
 * the column is saved as a plain vector. */
static SEXP prepare_to_save(SEXP column)
{
    values_of(column);
    return NULL;
}

static R_altrep_class_t with_methods(R_altrep_class_t class)
{
    R_set_altrep_Length_method(class, length_of);
    R_set_altrep_Serialized_state_method(class, prepare_to_save);
    R_set_altvec_Dataptr_method(class, data_of);
    return class;
}

void register_deferred_columns(DllInfo *library)
{
    integers = with_methods(R_make_altinteger_class("deferred_integers", "netcarlo", library));
    reals = with_methods(R_make_altreal_class("deferred_reals", "netcarlo", library));
    strings = with_methods(R_make_altstring_class("deferred_strings", "netcarlo", library));
    R_set_altstring_Elt_method(strings, string_at);
}

static R_altrep_class_t class_like(SEXP vector)
{
    return Rf_isString(vector) ? strings : Rf_isReal(vector) ? reals : integers;
}

/* `stored` is an environment whose function `load` returns the table. */
SEXP r_deferred_column(SEXP example, SEXP position, SEXP rows, SEXP stored)
{
    SEXP parts = PROTECT(Rf_allocVector(VECSXP, PARTS));
    SET_VECTOR_ELT(parts, STORED_TABLE, stored);
    SET_VECTOR_ELT(parts, POSITION, position);
    SET_VECTOR_ELT(parts, ROWS, rows);
    SEXP column = R_new_altrep(class_like(example), parts, R_NilValue);
    MARK_NOT_MUTABLE(column);
    UNPROTECT(1);
    return column;
}

SEXP r_stored_table_of(SEXP column)
{
    return R_altrep_inherits(column, class_like(column)) ? part_of(column, STORED_TABLE)
                                                         : R_NilValue;
}
