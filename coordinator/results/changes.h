/* Whether rows stored under one study still hold under another. A change is judged on resolved
 * settings, and a refusal names the key. */
#pragma once

#include "common/study/study.h"

/* The scenario of `now` that has the same data as a stored one, or -1 with an error. */
int mc_changes_find_scenario(const mc_study *stored, int scenario, const mc_study *now,
                             GError **error);

typedef struct {
    const mc_method *stored, *now;
    int *variant;            /* for each stored variant, its position now or -1 */
    bool candidates_changed; /* The winner may then be another. */
    bool trials_hold;        /* those of the first round, for the candidates that are still there */
} mc_method_match;

/* `now` is NULL if the method no longer runs in the scenario. The match is filled in even after a
 * refusal, and the caller frees match->variant. */
bool mc_changes_match_method(const mc_method *stored, const mc_method *now, mc_method_match *match,
                             GError **error);

/* A procedure may gain estimands, and nothing else. `now` may be NULL, as above. */
bool mc_changes_check_procedure(const mc_procedure *stored, const mc_procedure *now,
                                const mc_source *source, GError **error);

/* Checks the files among the words of a stored method's commands, which may be NULL. */
bool mc_changes_check_commands(const mc_study *stored, const char *method, const mc_node *words,
                               const mc_study *now, GError **error);

bool mc_changes_check_comparison(const mc_comparison *stored, const mc_comparison *now,
                                 GError **error);

/* This judges the settings, and not which methods there are. */
bool mc_changes_check_confidence_set(const mc_confidence_set *stored, const mc_confidence_set *now,
                                     GError **error);
