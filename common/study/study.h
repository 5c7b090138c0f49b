/* A study file, checked and resolved into scenarios. Threads may share it once it is bound. */
#pragma once

#include "common/settings/search.h"
#include "common/study/comparison.h"
#include "common/study/confidence_set.h"
#include "common/study/method.h"

/* The Monte Carlo standard error of a summary at which a scenario may stop. */
typedef struct {
    const mc_node *key; /* the summary's name */
    double mcse;
} mc_precision_target;

typedef struct mc_summary_term mc_summary_term; /* See worker/measures/summary_formula.h. */

typedef struct {
    const char *name;
    const mc_summary_term *formula;
} mc_own_summary;

/* What `solve` wants a summary to be. */
typedef struct {
    mc_own_summary summary;
    double target;
} mc_solve_target;

struct mc_study {
    mc_document *document;
    mc_node *root; /* with every default written in */
    const mc_catalogue *catalogue;
    const char *name;
    const char *folder;    /* that paths are relative to */
    GHashTable *files;     /* GBytes, by the path as the study has it */
    bool has_commands;     /* Binding finds out whether it runs any program of the user's. */
    GData **spare_runners; /* that were started before the run, for its threads to take over */
    bool names_estimands;  /* whether binding asks its functions for their names */
    guint64 seed;
    int numerics;     /* the version of its draws. Only a stored study can have an earlier one. */
    int replications; /* Under a precision, it is the most. */
    int targets;
    mc_precision_target *target;
    int own_summaries;
    mc_own_summary *own_summary;
    int goals, solved_vary; /* of `solve` */
    mc_solve_target *goal;
    int predictions; /* the replications up to this one keep theirs */
    int varies;
    mc_vary *vary;
    GPtrArray *points; /* Each has the position of its value of every vary name; see points.h. */
    mc_names *point_keys;
    int rows_vary; /* the first vary name that sets a source's `train`, or -1 */
    mc_names *sources, *methods, *comparisons;
    mc_names *predictors; /* the methods that predict */
    int scenarios;
    mc_scenario *scenario;
    mc_names *search_labels;
    int searches;
    mc_search *search;
    mc_method **search_method; /* Each search is solved by a method of its own. */
};

/* Returns a study that has nothing yet. */
mc_study *mc_study_new(const mc_catalogue *catalogue, const char *path);

/* Adds an owner, and returns the study. It lasts until every owner has freed it. */
mc_study *mc_study_share(mc_study *study);
void mc_study_free(mc_study *study);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(mc_study, mc_study_free)

/* Returns NULL for a section that is absent, or has nothing under it, as when its lines are
 * commented out. */
mc_node *mc_study_section(const mc_study *study, const char *key);

/* Returns NULL unless the study has a summary of its own by this name. */
const mc_own_summary *mc_study_own_summary(const mc_study *study, const char *name);

/* Returns the study as a file with every default written out, for the caller to free. */
char *mc_study_text(const mc_study *study);

static inline bool mc_study_has_procedures(const mc_study *study)
{
    return mc_names_count(study->predictors) < mc_names_count(study->methods);
}

/* Finds a scenario by its source and the label of each vary value; -1 if there is none. A
 * label of NULL matches any value, and the first such scenario is found. */
int mc_study_find_scenario(const mc_study *study, const char *source, const char *const *labels);

/* Returns NULL unless a method of this name runs in the scenario. */
const mc_method *mc_scenario_method(const mc_study *study, const mc_scenario *scenario,
                                    const char *name);

/* Whether any method there needs inputs and a target. */
bool mc_scenario_needs_frame(const mc_study *study, const mc_scenario *scenario);

/* Estimates the bytes that one replication stores. The study must be bound. */
double mc_scenario_stored_bytes(const mc_study *study, const mc_scenario *scenario,
                                bool keeps_predictions);

/* The rows of one replication travel as one record, whose size has a limit. */
bool mc_scenario_is_within_record_limit(const mc_study *study, const mc_scenario *scenario,
                                        bool keeps_predictions);

/* Adds the scenario to an error's message, where there are several. Always false. */
bool mc_scenario_blame(const mc_study *study, const mc_scenario *scenario, GError **error);

/* Binding may find that a source's `mean` is not the true one, and withdraws it. The stored study
 * lists such scenarios under `uncentred`, so that results with a risk there are seen to be stale.
 */
void mc_scenario_withdraw_truth(mc_study *study, mc_scenario *scenario);
bool mc_scenario_truth_is_withdrawn(const mc_study *study, const mc_scenario *scenario);
