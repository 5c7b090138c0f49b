#include "entries.h"

/* A cast through this type tells the compiler that the change of type is meant. */
#define ENTRY(name, arguments)                                                                     \
    {                                                                                              \
#name, (DL_FUNC)(void (*)(void))(r_##name), arguments                                      \
    }

void R_init_netcarlo(DllInfo *library)
{
    static const R_CallMethodDef entries[] = {ENTRY(fit, 3),
                                              ENTRY(predict, 3),
                                              ENTRY(explain, 4),
                                              ENTRY(describe, 1),
                                              ENTRY(find_class, 2),
                                              ENTRY(save, 2),
                                              ENTRY(load, 1),
                                              ENTRY(architect, 1),
                                              ENTRY(describe_results, 1),
                                              ENTRY(read_rows, 6),
                                              ENTRY(deferred_column, 4),
                                              ENTRY(stored_table_of, 1),
                                              ENTRY(to_json, 2),
                                              ENTRY(from_json, 1),
                                              ENTRY(digest, 1),
                                              ENTRY(open_runner_channel, 0),
                                              ENTRY(open_standard_channel, 0),
                                              ENTRY(read_request, 0),
                                              ENTRY(write_answer, 1),
                                              ENTRY(finish_request, 0),
                                              ENTRY(write_columns, 1),
                                              ENTRY(call_slot, 3),
                                              ENTRY(read_frame, 4),

                                              ENTRY(copy, 1),
                                              {0}};
    R_registerRoutines(library, NULL, entries, NULL, NULL);
    R_useDynamicSymbols(library, FALSE);
    register_deferred_columns(library);
}
