/* A study is done in work items. Each is one replication of one scenario, or one search. */
#pragma once

#include "common/study/study.h"
#include "common/table/rows.h"

enum { MC_SEARCH_ITEM = 0 };

typedef struct {
    int index;       /* of the scenario, or of the search */
    int replication; /* from 1, or MC_SEARCH_ITEM */
} mc_work_item;

static inline bool mc_item_exists(const mc_study *study, mc_work_item item)
{
    return item.index >= 0 && item.replication >= 0 && item.replication <= study->replications &&
           item.index < (item.replication == MC_SEARCH_ITEM ? study->searches : study->scenarios);
}

/* Whether the study has items of the kind that a table is about. */
static inline bool mc_study_has_table(const mc_study *study, mc_table table)
{
    mc_scope scope = mc_schemas[table].scope;
    if (table == MC_RATES)
        return study->rows_vary >= 0;
    if (table == MC_ESTIMATES || table == MC_PERFORMANCE)
        return mc_study_has_procedures(study);
    return scope == MC_PER_RUN || (scope == MC_PER_SEARCH ? study->searches : study->scenarios) > 0;
}

/* Sorts an item's rows into the study's order; see mc_rows_put_in_order. */
static inline const char *mc_item_order_rows(const mc_study *study, mc_rows *rows)
{
    return mc_rows_put_in_order(rows, study->methods, study->comparisons);
}

/* Whether the ordered rows have this measure of a method. */
bool mc_rows_have_measure(const mc_rows *rows, const char *method, const char *measure);

/* Whether the ordered rows lack a measure or the predictions that the study wants of a method. */
bool mc_item_lacks_details(const mc_study *study, mc_work_item item, const mc_rows *rows,
                           const mc_method *method);

/* Whether method number `m` must be fitted to make a row that the item's ordered rows lack. */
bool mc_item_needs_fit(const mc_study *study, mc_work_item item, const mc_rows *rows, int m);

/* Whether that takes the fits of a window, since no stored predictions will do. */
bool mc_item_needs_origins(const mc_study *study, mc_work_item item, const mc_rows *rows, int m);

/* Returns NULL if the ordered rows lack this estimate. */
const mc_estimate_row *mc_rows_estimate(const mc_rows *rows, const char *method,
                                        const char *estimand);

/* Returns whether each of a method's parts, by its number from 1, is among the ordered rows of
 * MC_KEPT_NUISANCES or MC_KEPT_ORIGINS. The caller frees the result. */
bool *mc_rows_kept_parts(const mc_rows *rows, mc_table table, const char *method, int parts);

/* Whether method number `m` is a procedure that must run to make a row that they lack. */
bool mc_item_needs_estimates(const mc_study *study, mc_work_item item, const mc_rows *rows, int m);

bool mc_item_is_complete(const mc_study *study, mc_work_item item, const mc_rows *rows);

/* Such as "12 of 600 replications". */
typedef struct {
    char text[80];
} mc_item_count;

mc_item_count mc_count_items(const mc_study *study, gint64 some, gint64 all);
