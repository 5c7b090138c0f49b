/* Reads the files that a study names, each once, and notes their checksums in the study. */
#pragma once

#include "common/study/study.h"

/* Returns the bytes of a file that the study names, or NULL with an error. The study owns them. The
 * first call reads the file, and notes its checksum. */
GBytes *mc_study_file(mc_study *study, const mc_node *path, GError **error);

/* A file's SHA-256, or "" if it has been neither read nor stated. */
const char *mc_study_checksum(const mc_study *study, const mc_node *path);

/* Notes the checksum of each file that the user's code names; see code.h. `code` may be NULL. */
bool mc_study_note_code(mc_study *study, const mc_node *code, GError **error);
