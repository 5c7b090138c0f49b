/* What one thread keeps from task to task. It saves time, and changes no result. */
#pragma once

#include "common/message/record.h"
#include "common/study/work_item.h"
#include "worker/data/dataset.h"
#include "worker/sources/source_type.h"

typedef struct mc_workspace mc_workspace;

/* What a method leaves for the comparisons of its replication. A procedure sets only the status. */
typedef struct {
    bool is_known; /* false if the fit was not needed, or could not be repeated */
    mc_status status;
    double *predicted; /* [output][test row], or NULL if it has no loss */
    size_t count;      /* of those values */
    bool is_stored;    /* whether the item's rows have them */
} mc_outcome;

/* What a method's type has set up for all the replications of its scenario. */
typedef struct {
    const mc_method *method;
    void *object; /* NULL until the type makes it */
    GDestroyNotify release;
} mc_lasting;

/* One method's share of a task: all that the members of its type are given. */
struct mc_work {
    mc_workspace *workspace;
    mc_context *context;
    mc_work_item item;
    const mc_scenario *scenario; /* NULL for a search */
    const mc_method *method;
    mc_rows *rows;      /* the item's, in order. A piece is kept by adding its rows here. */
    mc_outcome outcome; /* `finish` sets it, and the task takes it over. */
    /* The type may keep anything here. It lasts until another method or item is worked on. */
    void *kept;
    GDestroyNotify release;
    mc_lasting *lasting; /* It lasts until the thread turns to the method of another scenario. */
};

/* A step is the least work that can be kept: one piece, or one final fit. */
typedef struct {
    double started;
    int fits;
    double share_done; /* in fits */
} mc_timed_step;

struct mc_workspace {
    const mc_study *study;
    mc_context context;
    mc_programs programs;
    mc_rows *rows;      /* that the item of the task in hand has */
    mc_rows *result;    /* room for those of one call of the user's code */
    GByteArray *output; /* the rows that the task has made for it */
    GArray *left_out;   /* of int: the methods that the run has given up on */
    mc_timed_step step;
    _Atomic double step_share; /* that is done, for another thread to read */
    GArray *times;      /* of mc_method_time: those of the task, for each of the study's methods */
    double next_timing; /* by mc_clock_wall: when a quick replication is timed again */
    bool times_all;     /* whether the replication in hand is one of those */
    const mc_method *timed; /* the method at work, if it is being timed */
    double drawing_seconds; /* that samples have taken meanwhile */
    mc_work_item sampled;   /* the item that `sample` belongs to */
    mc_sample *sample;
    mc_work work;
    mc_lasting *lasting; /* for each place among an item's methods */
    mc_lasting ahead;    /* what a type has made by working ahead */
    GQueue samples;      /* that were drawn for that, and are yet to be asked for again */
};

/* The replications that a task is about to close. */
struct mc_lookahead {
    mc_workspace *workspace; /* It has the rows of the first. */
    mc_block block;
    mc_frames stored; /* the rows of the others */
    mc_rows *rows;    /* room to read those into */
};

/* Turns to item number `i` of the block, and sets a flag for each method: whether it has work to do
 * there. Call it for each in order. */
mc_work_item mc_lookahead_visit(mc_lookahead *ahead, int i, bool *needs_method);

/* If the item's sample is in hand, this keeps it to be asked for again, after any that were set
 * aside before. */
void mc_workspace_set_sample_aside(mc_workspace *workspace, mc_work_item item);

/* Replaces what was made by working ahead, and drops the samples that were set aside. */
void mc_workspace_keep_ahead(mc_workspace *workspace, void *object, GDestroyNotify release);

/* It borrows its arguments. The kernel may be NULL for the fastest, and `cancelled` may be NULL. */
mc_workspace *mc_workspace_new(const mc_study *study, const mc_kernel *kernel,
                               const atomic_bool *cancelled);
void mc_workspace_free(mc_workspace *workspace);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(mc_workspace, mc_workspace_free)

void mc_workspace_start_step(mc_workspace *workspace, int fits);

/* Estimates how long the whole of the last step would take. It is 0 if its learner gave no sign. */
double mc_workspace_step_seconds(const mc_workspace *workspace);

/* A clock of the processor time that goes into the timed method, which stands still while samples
 * are drawn. It is 0 if no method is being timed. */
double mc_workspace_method_clock(const mc_workspace *workspace);

/* Emits the warnings and tracebacks that programs have given since the last call, as those of a
 * method, or of the source if that is "". */
void mc_workspace_emit_remarks(mc_workspace *workspace, const char *method);

mc_sample_request mc_workspace_request(const mc_workspace *workspace, mc_work_item item);

/* Draws a replication's sample, unless it is the last that was asked for. */
const mc_sample *mc_workspace_sample(mc_workspace *workspace, mc_work_item item);

/* The same, but it does not ask a function for the sample's true values. */
mc_sample *mc_workspace_bare_sample(mc_workspace *workspace, mc_work_item item);

/* Takes over a sample that was drawn elsewhere, as the last that was asked for. */
void mc_workspace_adopt_sample(mc_workspace *workspace, mc_work_item item, mc_sample *sample);

/* Whether method number `m` has work to do for the item whose rows the workspace has. */
bool mc_workspace_needs_method(const mc_workspace *workspace, mc_work_item item, int m);

/* All the rows of a sample, with what the scenario says of their dependence. */
mc_data mc_sample_rows(const mc_sample *sample, const mc_scenario *scenario);

/* Turns to method number `m` of an item, which must run there. The last work ends. */
mc_work *mc_workspace_work(mc_workspace *workspace, mc_work_item item, int m);

static inline const mc_sample *mc_work_sample(const mc_work *work)
{
    return mc_workspace_sample(work->workspace, work->item);
}

static inline void mc_work_emit(const mc_work *work, mc_table table, const void *row)
{
    mc_row_encode(work->workspace->output, table, row);
}

static inline bool mc_work_keeps_predictions(const mc_work *work)
{
    return mc_item_keeps_predictions(work->workspace->study, work->item);
}

/* Has `check` try the user's code before a run, quietly and for a few seconds at most. It does so
 * only in the method's first scenario, and otherwise returns true. */
bool mc_work_try_code(mc_work *work, bool (*check)(mc_work *, GError **), GError **error);

mc_key mc_work_key(const mc_work *work);

/* This serves as `list_pieces` for a method whose pieces are numbered from 1, and rest on no other.
 * It lists none past the first that has failed. */
void mc_work_list_numbered_pieces(mc_work *work, GArray *missing);
