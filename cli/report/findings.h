#pragma once

#include "coordinator/aggregate/tables.h"

/* What the results show, as plain sentences. The array frees them. */
GPtrArray *mc_findings(const mc_tables *tables);
