/* The functions that the package's R code calls. */
#pragma once

#define R_NO_REMAP
#include <R.h>
#include <R_ext/Rdynload.h>
#include <Rinternals.h>

SEXP r_fit(SEXP columns, SEXP settings, SEXP verbose);
SEXP r_predict(SEXP handle, SEXP columns, SEXP settings);
SEXP r_explain(SEXP handle, SEXP columns, SEXP settings, SEXP wants_dependence);
SEXP r_describe(SEXP handle);
SEXP r_find_class(SEXP handle, SEXP name);
SEXP r_save(SEXP handle, SEXP path);
SEXP r_load(SEXP path);
SEXP r_architect(SEXP settings);
SEXP r_divert_output(void);
SEXP r_write_answer(SEXP descriptor, SEXP line);

SEXP r_deferred_column(SEXP example, SEXP position, SEXP rows, SEXP stored);
SEXP r_stored_table_of(SEXP column);
void register_deferred_columns(DllInfo *library);
