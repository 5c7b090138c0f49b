/* A part of a study, in a chosen order and under its labels. It is only for showing results. */
#pragma once

#include "common/study/study.h"

/* Each array lists positions in the study, as int. */
typedef struct {
    GArray *methods, *sources;
    GPtrArray *values; /* an array for each vary name */
    bool uses_labels;
} mc_choice;

/* Chooses everything, in the study's order. */
mc_choice mc_choice_of_all(const mc_study *study, bool uses_labels);
void mc_choice_clear(mc_choice *choice);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(mc_choice, mc_choice_clear)

/* The new study owns the arrays, and borrows from the whole one. */
typedef struct {
    mc_study *study;
    int *scenario;            /* for each of its scenarios, the position in the whole */
    int *method, *comparison; /* for each of the whole's, the position here or -1 */
} mc_excerpt;

/* The caller frees the excerpt's study, before the whole one. */
mc_excerpt mc_study_excerpt(const mc_study *whole, const mc_choice *choice);
