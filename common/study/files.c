#include "common/study/files.h"

#include "common/base/file.h"
#include "common/base/limits.h"

#include <string.h>

const char *mc_study_checksum(const mc_study *study, const mc_node *path)
{
    const mc_node *checksums = mc_node_get(study->root, "checksums");
    const mc_node *checksum = mc_node_get(checksums, path->text);
    return checksum ? checksum->text : "";
}

/* So that the stored study finds its files from anywhere. */
static void note_folder(mc_study *study)
{
    g_autofree char *folder = g_utf8_make_valid(study->folder, -1);
    mc_node_set(study->root, "folder", mc_node_string(study->root, folder));
}

static char *whole_path(const mc_study *study, const mc_node *path)
{
    return g_path_is_absolute(path->text) ? g_strdup(path->text)
                                          : g_build_filename(study->folder, path->text, NULL);
}

static bool note_checksum(mc_study *study, const mc_node *path, GBytes *bytes, GError **error)
{
    g_autofree char *actual = g_compute_checksum_for_bytes(G_CHECKSUM_SHA256, bytes);
    const char *stated = mc_study_checksum(study, path);
    if (*stated && strcmp(stated, actual) != 0)
        return mc_node_refuse(path, error,
                              "%s has changed since its SHA-256 was written under `checksums`",
                              path->text);
    mc_node *checksums = mc_node_find_or_add(study->root, "checksums", MC_MAP);
    mc_node_set(checksums, path->text, mc_node_string(path, actual));
    note_folder(study);
    return true;
}

GBytes *mc_study_file(mc_study *study, const mc_node *path, GError **error)
{
    GBytes *bytes = g_hash_table_lookup(study->files, path->text);
    if (bytes)
        return bytes;
    g_autofree char *whole = whole_path(study, path);
    bytes = mc_file_read(whole, MC_MAX_DATA_BYTES, error);
    if (!bytes) {
        g_prefix_error(error, "%s", mc_node_place(path));
        return NULL;
    }
    g_hash_table_insert(study->files, g_strdup(path->text), bytes);
    return note_checksum(study, path, bytes, error) ? bytes : NULL;
}

/* A program with an absolute path belongs to the system, like one on the PATH. */
static bool note_command(mc_study *study, const mc_node *words, GError **error)
{
    for (int i = 0; words && i < words->count; i++) {
        const mc_node *word = words->item[i];
        g_autofree char *whole = whole_path(study, word);
        if ((i > 0 || !g_path_is_absolute(word->text)) &&
            g_file_test(whole, G_FILE_TEST_IS_REGULAR) && !mc_study_file(study, word, error))
            return false;
    }
    return true;
}

bool mc_study_note_code(mc_study *study, const mc_node *code, GError **error)
{
    for (int i = 0; code && i < code->count; i++) {
        note_folder(study);
        study->has_commands = true;
        if (!note_command(study, mc_node_get(code->item[i], "command"), error))
            return false;
        mc_node *uses = mc_node_get(code->item[i], "uses");
        for (int f = 0; uses && f < mc_node_length(uses); f++)
            if (!mc_study_file(study, mc_node_element(uses, f), error))
                return false;
    }
    return true;
}
