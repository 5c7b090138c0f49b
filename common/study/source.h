/* A data source, with the vary values filled in. The kinds of source are a family in worker/. */
#pragma once

#include "common/base/pairs.h"
#include "common/settings/catalogue.h"
#include "common/settings/objective_keys.h"
#include "common/study/vary.h"

typedef struct mc_study mc_study;
typedef struct mc_scenario mc_scenario;

/* All its parts belong to the study's document. */
typedef struct {
    const char *name;
    const mc_node *node;
    int kind;              /* its position in the catalogue */
    void *settings;        /* the kind's own struct */
    mc_pairs *fingerprint; /* all that decides the data, but for the contents of files */
    mc_node *files;        /* maps a key, such as `file`, to the path that it names */
    mc_stated_objective stated;
    mc_structure structure;
    bool has_truth;         /* whether the true mean is known */
    bool has_listed_splits; /* which limit the replications */
    int definitions;        /* how many formulas it has, towards the study's limit */
} mc_source;

/* A column that a source computes for its methods, beside the inputs. */
typedef struct {
    const mc_node *formula;
    enum {
        MC_FOR_PREDICTION, /* It must not use the target of its own row. */
    } purpose;
} mc_derived_column;

typedef struct {
    int count;
    mc_derived_column *column;
} mc_derived_columns;

/* What the study loader needs of a kind of source. */
typedef struct mc_source_reader {
    size_t settings_size;
    /* Whether a source's keys are those of this kind. The last kind takes all the rest, and so has
     * no such function. */
    bool (*recognises)(const mc_node *node);
    /* Checks the keys, and writes the defaults in. */
    bool (*complete)(mc_node *node, GError **error);
    /* Fills the source from its node, without reading any file. */
    bool (*read)(mc_source *source, const mc_vary_point *point, GError **error);
    /* Reads its files, sets the scenario's shape and the names of its columns, and checks the
     * formulas of its derived columns. */
    bool (*bind)(mc_study *study, mc_scenario *scenario, GError **error);
} mc_source_reader;

/* These call the function of the same name for the node's kind. */
bool mc_source_complete(const mc_catalogue *catalogue, const mc_node *name, mc_node *node,
                        GError **error);
const mc_source *mc_source_read(const mc_catalogue *catalogue, const char *name,
                                const mc_node *node, const mc_vary_point *point, GError **error);
