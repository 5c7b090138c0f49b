/* The key `precision`: the Monte Carlo standard errors at which a scenario may stop. */
#pragma once

#include "common/study/source.h"
#include "common/table/schema.h"

/* A column of /performance or /comparisons that has a standard error. */
typedef struct {
    const char *name, *error_name;
    mc_table table;
    bool is_rate;
} mc_summarised_column;

typedef struct {
    const mc_node *key;                 /* Any measure of that name counts. */
    const mc_summarised_column *column; /* So does this, unless it is NULL. */
    double mcse;
} mc_precision_target;

/* Fills in the study's targets from `map`, which may be NULL. */
bool mc_study_read_precision(mc_study *study, const mc_node *map, GError **error);

/* Refuses a target that no method has. The scenarios must be bound. */
bool mc_study_check_precision(const mc_study *study, GError **error);
