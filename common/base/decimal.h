/* Prints the numbers that fill tables, many times as fast as printf and strtod can. */
#pragma once

#include <stdbool.h>

/* Gives the first of "%.15g", "%.16g" and "%.17g" that reads back as `value`. Returns false for a
 * size outside 1e-15 to 1e15, and for some that lie just below a power of ten. */
bool mc_decimal_print(double value, char text[static 24]);
