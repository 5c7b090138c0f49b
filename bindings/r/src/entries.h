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

SEXP r_describe_results(SEXP path);
SEXP r_read_rows(SEXP path, SEXP table, SEXP examples, SEXP sizes, SEXP skipped, SEXP row_count);
SEXP r_deferred_column(SEXP example, SEXP position, SEXP rows, SEXP stored);
SEXP r_stored_table_of(SEXP column);
void register_deferred_columns(DllInfo *library);

SEXP r_to_json(SEXP value, SEXP is_study);
SEXP r_from_json(SEXP json);
SEXP r_digest(SEXP value);
SEXP r_open_runner_channel(void);
SEXP r_open_standard_channel(void);
SEXP r_read_request(void);
SEXP r_write_answer(SEXP answer);
SEXP r_finish_request(void);
SEXP r_write_columns(SEXP columns);
SEXP r_call_slot(SEXP slot, SEXP step, SEXP state);
SEXP r_read_frame(SEXP file, SEXP at, SEXP row_count, SEXP names);
SEXP r_copy(SEXP value);
