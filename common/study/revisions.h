/* Revisions keep the rows of different releases apart.
 *
 * Each kind of source, method, learner, selector and test has a revision, which starts at 0. A
 * release that changes a kind's numbers raises it, and keeps none of the old code. A revision seeds
 * nothing. The stored study lists those of its kinds under `revisions`. */
#pragma once

#include "common/yaml/node.h"

/* Adds a kind to those that some rows rest on, with its revision in this release. */
void mc_revisions_add(mc_pairs *revisions, const char *family, const char *kind, int revision);

/* Writes the revisions into a map of a study's tree. */
void mc_revisions_write(const mc_pairs *revisions, mc_node *map);

/* Refuses stored rows that rest on these kinds, if any has another revision in the study as it is
 * now. `stored` and `now` are the roots of the two studies. */
bool mc_revisions_check(const mc_pairs *kinds, const mc_node *stored, const mc_node *now,
                        GError **error);
