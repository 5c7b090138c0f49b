/* Numbers as data files spell them: with a decimal point or comma, perhaps in threes. */
#pragma once

#include "common/data/delimited.h"

typedef enum { MC_DECIMAL_AUTO, MC_DECIMAL_POINT, MC_DECIMAL_COMMA } mc_decimal;

extern const char *const mc_decimal_names[];

/* Empty, NA, NaN, Stata's . or Excel's #N/A. */
bool mc_numeral_is_missing(const char *text);

bool mc_numeral_read(const char *text, mc_decimal decimal, double *value);

/* Whether it would be a number without its currency or percent signs, brackets and spaces. */
bool mc_numeral_is_decorated(const char *text);

/* Works out the decimal mark from the listed columns, or says which cell leaves it in doubt. */
bool mc_numeral_find_decimal(const mc_delimited *file, const int *columns, int count,
                             mc_decimal *decimal, GError **error);
