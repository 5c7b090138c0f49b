/* Puts the results' own kinds of things into tables. */
#pragma once

#include "cli/print/table_writer.h"
#include "common/base/text.h"
#include "coordinator/aggregate/tables.h"

/* A writer with a table's columns, and one row for it. */
mc_table_writer *mc_writer_for_columns(const mc_table_columns *columns, mc_output out);
void mc_writer_values(mc_table_writer *writer, const mc_table_columns *columns,
                      const mc_value *values);

/* One table with all its columns. */
void mc_print_table(const mc_tables *tables, mc_table table, mc_output out);

/* The columns that name a scenario, and their cells. */
void mc_writer_scenario_columns(mc_table_writer *writer, const mc_study *study);
void mc_writer_scenario(mc_table_writer *writer, const mc_scenario *scenario);

/* A count of regions: exact if it is short, and else like 1.56614e34. */
mc_short_text mc_regions_text(const char *digits);

/* Lists those of the chosen measures that any predictor has, for the caller to free. */
mc_names *mc_chosen_measures_of_predictors(const mc_tables *tables);

/* An external method's own measure has no other title than its name. */
const char *mc_measure_title(const char *name);

/* What all methods' headline measure is called, such as "MSE", even if they differ. */
const char *mc_headline_title(const mc_study *study);
