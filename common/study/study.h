/* A study file, checked and resolved into scenarios. Threads may share it once it is bound. */
#pragma once

#include "common/settings/search.h"
#include "common/study/comparison.h"
#include "common/study/confidence_set.h"
#include "common/study/method.h"
#include "common/study/precision.h"
#include "common/study/procedure.h"
#include "common/table/schema.h"

typedef struct {
    int inputs, train, test;
    mc_sampling sampling;
} mc_shape;

/* How far replications share their rows, for Nadeau and Bengio's variance. */
static inline double mc_shape_overlap(const mc_shape *shape)
{
    return shape->sampling == MC_FRESH_SAMPLES ? 0 : (double)shape->test / shape->train;
}

/* One data source at one value of each vary name. */
struct mc_scenario {
    const char *label; /* such as "curved, z=40" */
    const mc_source *source;
    mc_vary_point point;
    bool rows_vary; /* whether the study's `rows_vary` sets its training rows */
    /* In the study's order; NULL where one does not run. A method that predicts has its place in
     * the first array, and one that estimates has it in the second. */
    mc_method **method;
    mc_procedure **procedure;
    mc_comparison **comparison;
    mc_confidence_set *confidence_set; /* NULL without the key, or with fewer than two predictors */
    mc_shape shape;                    /* from mc_study_bind, or from a results file */
    /* mc_study_bind sets the names. A dummy's origin is the column of text that it comes from. */
    const char **input_names, **input_origins;
    const char *target_name;
    const char *const *class_names; /* up to a NULL, if a file has them; or NULL */
    mc_derived_columns derived;
};

struct mc_study {
    mc_document *document;
    mc_node *root; /* with every default written in */
    const mc_catalogue *catalogue;
    const char *name;
    const char *folder; /* that paths are relative to */
    GHashTable *files;  /* GBytes, by the path as the study has it */
    bool has_commands;  /* Binding finds out whether it runs any program of the user's. */
    guint64 seed;
    int numerics;
    int replications; /* Under a precision, it is the most. */
    int targets;
    mc_precision_target *target;
    int predictions; /* the replications up to this one keep theirs */
    int varies;
    mc_vary *vary;
    int rows_vary; /* the first vary name that sets a source's `train`, or -1 */
    mc_names *sources, *methods, *comparisons;
    mc_names *predictors; /* the methods that are not procedures */
    int scenarios;
    mc_scenario *scenario;
    mc_names *search_labels;
    int searches;
    mc_search *search;
};

/* Returns a study that has nothing yet. */
mc_study *mc_study_new(const mc_catalogue *catalogue, const char *path);

/* `path` is for messages, relative paths and the default name. This reads no other file, so the
 * study inside a results file can be loaded anywhere. */
mc_study *mc_study_parse(const mc_catalogue *catalogue, const char *path, const char *text,
                         size_t length, GError **error);
mc_study *mc_study_load(const mc_catalogue *catalogue, const char *path, GError **error);
void mc_study_free(mc_study *study);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(mc_study, mc_study_free)

/* Overrides the file's count with a command's argument. */
bool mc_study_set_replications(mc_study *study, const char *count, GError **error);

/* Reads the data files that are not yet in `files`, and settles what depends on the data: shapes,
 * and the columns that each method sees. */
bool mc_study_bind(mc_study *study, GError **error);

static inline bool mc_study_has_procedures(const mc_study *study)
{
    return mc_names_count(study->predictors) < mc_names_count(study->methods);
}

/* Whether any method runs there, as `only` may leave none. */
bool mc_scenario_has_methods(const mc_study *study, const mc_scenario *scenario);

/* How often each predictor is fitted under a window, which is 0 for a source without one. */
static inline int mc_scenario_origins(const mc_scenario *scenario)
{
    const mc_forecasting *forecasting = &scenario->source->forecasting;
    return forecasting->window ? (scenario->shape.test - 1) / forecasting->refit + 1 : 0;
}

/* Counts the parts of all procedures and forecasts in one replication. */
int mc_scenario_parts(const mc_study *study, const mc_scenario *scenario);

/* Counts the trials in the first round of one replication. Those inside a window do not count. */
int mc_scenario_trials(const mc_study *study, const mc_scenario *scenario);

/* Estimates the bytes that one replication stores. The study must be bound. */
double mc_scenario_stored_bytes(const mc_study *study, const mc_scenario *scenario,
                                bool with_predictions);

/* The rows of one replication travel as one record, whose size has a limit. */
bool mc_scenario_fits_a_record(const mc_study *study, const mc_scenario *scenario,
                               bool with_predictions);

/* Returns the study as a file with every default written out, for the caller to free. */
char *mc_study_text(const mc_study *study);

/* Finds a scenario by its source and the label of each vary value; -1 if there is none. */
int mc_study_find_scenario(const mc_study *study, const char *source, const char *const *labels);

/* Returns the bytes of a file that the study names, or NULL with an error. The study owns them. The
 * first call reads the file, and notes its checksum. */
GBytes *mc_study_file(mc_study *study, const mc_node *path, GError **error);

/* A file's SHA-256, or "" if it has been neither read nor stated. */
const char *mc_study_checksum(const mc_study *study, const mc_node *path);

/* Notes the checksum of each word of a command that names a file. `words` may be NULL. */
bool mc_study_note_command(mc_study *study, const mc_node *words, GError **error);

/* Returns text such as "curved, z=40", which the study owns. */
const char *mc_study_describe_point(const mc_study *study, const char *source,
                                    const mc_vary_point *point);

/* Crosses the sources with the vary values. Only mc_study_parse calls it. */
bool mc_study_make_scenarios(mc_study *study, GError **error);

/* Gives the methods their objectives and measures, and the comparisons their losses. A file's
 * target may yet turn out to be text, so only the call from mc_study_bind passes an `error`. */
bool mc_scenario_settle(const mc_study *study, mc_scenario *scenario, GError **error);

/* Adds the scenario to an error's message, where there are several. Always false. */
bool mc_scenario_blame(const mc_study *study, const mc_scenario *scenario, GError **error);
