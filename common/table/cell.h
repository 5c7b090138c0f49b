/* A cell is the unit of a study: one replication of one scenario, or one search. */
#pragma once

#include "common/table/rows.h"

enum { MC_SEARCH_CELL = 0 };

typedef struct {
    int index;       /* of the scenario, or of the search */
    int replication; /* from 1, or MC_SEARCH_CELL */
} mc_cell;

static inline bool mc_cell_exists(const mc_study *study, mc_cell cell)
{
    return cell.index >= 0 && cell.replication >= 0 && cell.replication <= study->replications &&
           cell.index < (cell.replication == MC_SEARCH_CELL ? study->searches : study->scenarios);
}

/* Whether the study has cells of the kind that a table is about. */
static inline bool mc_study_has_table(const mc_study *study, mc_table table)
{
    mc_scope scope = mc_schemas[table].scope;
    if (table == MC_RATES)
        return study->rows_vary >= 0;
    return scope == MC_PER_RUN || (scope == MC_PER_SEARCH ? study->searches : study->scenarios) > 0;
}

/* Whether a row that the cell's ordered rows lack needs the fit of method number `m`. */
bool mc_cell_needs_fit(const mc_study *study, mc_cell cell, const mc_rows *rows, int m);

bool mc_cell_is_complete(const mc_study *study, mc_cell cell, const mc_rows *rows);

/* Such as "12 of 600 replications". */
typedef struct {
    char text[80];
} mc_cell_count;

mc_cell_count mc_count_cells(const mc_study *study, gint64 some, gint64 all);
