/* The records of a journal, as a layer of some results. */
#pragma once

#include "coordinator/results/results.h"
#include "coordinator/store/index.h"
#include "coordinator/store/layout.h"

typedef struct {
    char *path;
    int descriptor;
    mc_index *index;   /* of its sound records, which whoever adds the layer keeps up */
    mc_layout *layout; /* NULL for this release's */
    /* An earlier run's journal may repeat its results file, or rest on rows that are lost. Loading
     * it sets this flag at the first row that is new. It is NULL for a run's own journal. */
    bool *has_new_rows;
} mc_journal_rows;

/* Takes all that `rows` points to over, but the flag. */
void mc_journal_rows_add(mc_results *results, mc_journal_rows rows);

/* Replaces `bytes` with the rows of one item of a record, in this release's layout. `layout` is the
 * record's, or NULL. Returns false if they are not whole rows. */
bool mc_journal_rows_convert(const mc_layout *layout, const mc_record *record, mc_work_item item,
                             GByteArray *bytes);
