#pragma once

#include "entries.h"

SEXP own_namespace(void);

/* What is prepared may be large, so it is shared unless something can change it in place. */
SEXP copy_if_changeable(SEXP value);
