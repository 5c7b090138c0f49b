/* The keys `label` and `labels`: what things are called in tables and figures. */
#pragma once

#include "common/study/study.h"

/* Refuses labels that do not fit on a line, or that clash. The scenarios must be made. */
bool mc_study_check_labels(const mc_study *study, GError **error);

/* Each takes a position in the study, and gives the name if there is no label. A comparison with
 * the usual name follows the labels of its methods. The study owns the text. */
const char *mc_source_label(const mc_study *study, int source);
const char *mc_method_label(const mc_study *study, int method);
const char *mc_comparison_label(const mc_study *study, int comparison);

/* What `labels` has for a name, or NULL. */
const char *mc_name_label(const mc_study *study, const char *name);
