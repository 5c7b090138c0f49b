/* Puts the results' own kinds of things into sheets. */
#pragma once

#include "common/base/text.h"
#include "coordinator/aggregate/tables.h"
#include "coordinator/output/sheet.h"

/* A sheet with a table's columns, and one row for it. */
mc_sheet *mc_sheet_for_heading(const mc_heading *heading, mc_format format);
void mc_sheet_values(mc_sheet *sheet, const mc_heading *heading, const mc_value *values);

/* One table with all its columns. */
void mc_print_table(const mc_tables *tables, mc_table table, mc_format format);

/* The columns that name a scenario, and their cells. */
void mc_sheet_scenario_columns(mc_sheet *sheet, const mc_study *study);
void mc_sheet_scenario(mc_sheet *sheet, const mc_scenario *scenario);

/* A count of regions: exact if it is short, and else like 1.56614e34. */
mc_short_text mc_regions_text(const char *digits);
