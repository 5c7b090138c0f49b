/* Who and what took part in a run. */
#pragma once

#include "common/message/protocol.h"
#include "coordinator/results/edits.h"
#include "coordinator/schedule/remaining_work.h"

/* Refuses ranks of another version, warns of another libm, and adds the run's row. */
bool mc_provenance_record(mc_results *results, const mc_rank_info *ranks, int count, mc_shard shard,
                          GError **error);

/* Brings the last run's row up to date. */
void mc_provenance_update(mc_results *results, double seconds, double processor_seconds,
                          gint64 tasks);

/* Warns if the runs in the results did not all use the same libm. */
void mc_provenance_check_libm(const mc_results *results);

/* Notes in the latest run that it has accepted an array of mc_edit. */
void mc_provenance_note_edits(mc_results *results, const GArray *edits);
