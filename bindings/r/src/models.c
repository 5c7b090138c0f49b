/* Fits, uses and stores models. */
#include "handle.h"

/* The columns are a named list of doubles. One of categories has the attribute `levels`. */
static netcarlo_table *table_of(SEXP columns)
{
    SEXP names = Rf_getAttrib(columns, R_NamesSymbol);
    netcarlo_table *table = netcarlo_table_new((size_t)XLENGTH(VECTOR_ELT(columns, 0)));
    for (R_xlen_t c = 0; c < XLENGTH(columns); c++) {
        SEXP column = VECTOR_ELT(columns, c), categories = Rf_getAttrib(column, R_LevelsSymbol);
        const char **texts = (const char **)S_alloc(Rf_xlength(categories) + 1, sizeof *texts);
        for (R_xlen_t i = 0; i < Rf_xlength(categories); i++)
            texts[i] = CHAR(STRING_ELT(categories, i));
        netcarlo_table_add(table, CHAR(STRING_ELT(names, c)), REAL(column), 1,
                           Rf_isNull(categories) ? NULL : texts);
    }
    return table;
}

SEXP r_fit(SEXP columns, SEXP settings, SEXP verbose)
{
    netcarlo_table *table = table_of(columns);
    netcarlo_model *model = NULL;
    call own;
    begin_call(&own);
    watch_call(&own, Rf_asLogical(verbose));
    netcarlo_status status = netcarlo_fit(own.context, table, text_of(settings), &model);
    netcarlo_table_free(table);
    return finish_with_model(&own, status, model);
}

SEXP r_predict(SEXP handle, SEXP columns, SEXP settings)
{
    const netcarlo_model *model = model_of(handle);
    SEXP outputs = PROTECT(
        Rf_allocMatrix(REALSXP, LENGTH(VECTOR_ELT(columns, 0)), netcarlo_model_outputs(model)));
    netcarlo_table *table = table_of(columns);
    call own;
    begin_call(&own);
    netcarlo_status status =
        netcarlo_predict(own.context, model, table, text_of(settings), REAL(outputs));
    netcarlo_table_free(table);
    UNPROTECT(1);
    return finish_call(&own, status, outputs);
}

SEXP r_explain(SEXP handle, SEXP columns, SEXP settings, SEXP wants_dependence)
{
    const netcarlo_model *model = model_of(handle);
    netcarlo_table *table = table_of(columns);
    const char *answer = NULL;
    call own;
    begin_call(&own);
    watch_call(&own, false);
    netcarlo_status status =
        (Rf_asLogical(wants_dependence) ? netcarlo_partial_dependence : netcarlo_explain)(
            own.context, model, table, text_of(settings), &answer);
    netcarlo_table_free(table);
    return finish_call(&own, status, string_of(answer));
}

SEXP r_describe(SEXP handle)
{
    return string_of(netcarlo_model_describe(model_of(handle)));
}

SEXP r_find_class(SEXP handle, SEXP name)
{
    int output = netcarlo_model_find_class(model_of(handle), text_of(name));
    return Rf_ScalarInteger(output < 0 ? NA_INTEGER : output + 1);
}

SEXP r_save(SEXP handle, SEXP path)
{
    netcarlo_model *model = model_of(handle);
    call own;
    begin_call(&own);
    return finish_call(&own, netcarlo_save(own.context, model, text_of(path)), R_NilValue);
}

SEXP r_load(SEXP path)
{
    netcarlo_model *model = NULL;
    call own;
    begin_call(&own);
    netcarlo_status status = netcarlo_load(own.context, text_of(path), &model);
    return finish_with_model(&own, status, model);
}
