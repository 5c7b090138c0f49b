/* The candidates of a specification: every fully specified learner that it stands for.
 * `architecture: random` stands for ten, for example, and each point of `tune` for its own. */
#pragma once

#include "common/settings/learner_spec.h"
#include "worker/learning/learner.h"

typedef struct {
    int number; /* from 1 */
    const mc_variant *variant;
    mc_learner learner;
    char *widths, *settings; /* as the tables show them */
    const char *value_name;  /* of the learner's `value`, or NULL */
} mc_candidate;

/* The rows that the candidates are meant for. */
typedef struct {
    int rows, inputs;
    /* Set it once before a run, to ask for warnings and for checks that are slow. */
    bool checking;
} mc_candidate_request;

/* Returns an array of mc_candidate, by rising number, that owns their text and widths. It returns
 * NULL with an error if the settings do not suit the rows. The key decides any random ones. */
GArray *mc_candidates_list(const mc_learner_spec *spec, mc_candidate_request request, mc_key key,
                           mc_context *context, GError **error);

/* Whether any key makes the same candidates and the same fits. An interval has networks of its own.
 */
static inline bool mc_candidates_ignore_keys(const mc_learner_spec *spec)
{
    return mc_learner_type_of(spec->learner)->ignores_keys && spec->interval == 0;
}

/* What a learner's `propose` is given: one variant's settings, and the rows to suit them to. */
struct mc_proposal {
    const void *settings;
    int most_candidates; /* what the plugin's `candidates` counted */
    mc_candidate_request request;
    mc_key key;
    mc_context *context;
    const mc_learner_spec *spec;
    const mc_variant *variant;
    GArray *candidates;
};

/* Each adds one candidate. The widths are copied, and may be NULL. A named value reaches the fit as
 * the learner's `value`, and shows in the column `settings` if there was a choice. */
void mc_proposal_add(mc_proposal *proposal, const mc_widths *widths);
void mc_proposal_add_value(mc_proposal *proposal, const mc_widths *widths, const char *name,
                           double value);

static inline const mc_candidate *mc_proposal_last(const mc_proposal *proposal)
{
    return &g_array_index(proposal->candidates, mc_candidate, proposal->candidates->len - 1);
}

/* Passes a warning on to the log, but only while the settings are being checked. */
#define mc_proposal_warn(proposal, ...)                                                            \
    mc_warn((proposal)->request.checking ? &(proposal)->context->log : &(mc_log){0}, __VA_ARGS__)
