/* The key `label`: what a source, a method or a comparison is called in tables and figures. */
#pragma once

#include "common/study/study.h"

/* A label decides no result, and a $ in it is only text. So the loader takes the labels out of the
 * tree while it reads the rest. The second function puts them back, and refuses any that clash. */
GPtrArray *mc_labels_take_out(mc_study *study);
bool mc_labels_put_back(mc_study *study, const GPtrArray *taken, GError **error);

bool mc_study_has_labels(const mc_study *study);

/* Each takes a position in the study, and gives the name if there is no label. A comparison with
 * the usual name follows the labels of its methods. The study owns the text. */
const char *mc_source_label(const mc_study *study, int source);
const char *mc_method_label(const mc_study *study, int method);
const char *mc_comparison_label(const mc_study *study, int comparison);
