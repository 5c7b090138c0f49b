/* The functions and random draws that formulas may call. */
#pragma once

#include "common/random/stream.h"

#include <stdbool.h>

enum { MC_ANY_ARGUMENTS = -1 };

/* One of the three callbacks is set. A draw with impossible arguments gives NaN. */
typedef struct {
    const char *name;
    const char *usage; /* NULL for name(x) */
    int arguments;
    double (*of_one)(double x);
    double (*of_list)(const double *x, int count);
    double (*draw)(void *stream, const double *x, int count);
    bool added_later; /* than the first release, so that users may have variables of this name */
} mc_function;

/* Ends with a NULL name. */
extern const mc_function mc_functions[];

const mc_function *mc_function_find(const char *name);

/* Whether the name is that of a function which no variable may share. */
bool mc_function_is_reserved(const char *name);
