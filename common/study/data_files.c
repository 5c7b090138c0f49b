/* Reads the files that a study names, each once, and notes their checksums in the study. */
#include "common/base/file.h"
#include "common/base/limits.h"
#include "common/base/text.h"
#include "common/study/study.h"

#include <math.h>
#include <string.h>

const char *mc_study_checksum(const mc_study *study, const mc_node *path)
{
    const mc_node *checksums = mc_node_get(study->root, "checksums");
    const mc_node *checksum = checksums ? mc_node_get(checksums, path->text) : NULL;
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
    if (!mc_node_get(study->root, "checksums"))
        mc_node_set(study->root, "checksums", mc_node_at(path, MC_MAP));
    mc_node_set(mc_node_get(study->root, "checksums"), path->text, mc_node_string(path, actual));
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

/* Scenarios that differ only in other things share a frame. */
static const mc_file_source *bound_twin(const mc_study *study, const mc_scenario *scenario)
{
    const mc_source *source = scenario->source;
    for (const mc_scenario *other = study->scenario; other < scenario; other++)
        if (other->source->file && strcmp(other->source->facts, source->facts) == 0 &&
            strcmp(other->source->file->path->text, source->file->path->text) == 0 &&
            strcmp(other->source->file->split.node->text, source->file->split.node->text) == 0)
            return other->source->file;
    return NULL;
}

static bool read_files(mc_study *study, mc_file_source *source, GError **error)
{
    GBytes *bytes = mc_study_file(study, source->path, error);
    g_autoptr(mc_delimited) file =
        bytes ? mc_delimited_parse(source->path->text, bytes, source->request.target, MC_TO_TRAIN,
                                   error)
              : NULL;
    if (!file || !(source->frame = mc_frame_new(study->document, file, &source->request, error)))
        return false;
    if (source->split.kind != MC_SPLIT_LISTED)
        return true;
    bytes = mc_study_file(study, source->split.node, error);
    if (bytes)
        source->listed = mc_listed_splits_parse(study->document, source->split.node->text, bytes,
                                                source->frame, error);
    return source->listed;
}

static bool count_test_rows(const mc_study *study, const mc_file_source *source, mc_shape *shape,
                            GError **error)
{
    const mc_split *split = &source->split;
    const mc_listed_splits *listed = source->listed;
    if (!listed) { /* the margin keeps 0.07 of 100 rows from being 8 */
        shape->test = (int)(split->test < 1 ? ceil(split->test * source->frame->rows * (1 - 1e-12))
                                            : split->test);
        shape->sampling = split->kind == MC_SPLIT_LAST ? MC_FIXED_SPLIT : MC_FRESH_SPLITS;
        return true;
    }
    for (int i = 0; i < listed->lines; i++)
        shape->test = MAX(shape->test, listed->line[i].count);
    shape->sampling = listed->all_equal ? MC_FIXED_SPLIT : MC_FRESH_SPLITS;
    return listed->lines == 1 || listed->lines >= study->replications ||
           mc_node_refuse(
               split->node, error,
               "%s has %d lines for %d replications; give one line for each, or one for all",
               split->node->text, listed->lines, study->replications);
}

bool mc_scenario_bind_file(mc_study *study, mc_scenario *scenario, GError **error)
{
    mc_file_source *source = scenario->source->file;
    const mc_file_source *twin = bound_twin(study, scenario);
    if (twin) {
        source->frame = twin->frame;
        source->listed = twin->listed;
    } else if (!read_files(study, source, error)) {
        return false;
    }
    mc_shape *shape = &scenario->shape;
    *shape = (mc_shape){.inputs = source->frame->inputs};
    scenario->input_names = source->frame->name;
    if (!count_test_rows(study, source, shape, error))
        return false;
    shape->train = source->frame->rows - shape->test;
    return shape->train >= 2 ||
           mc_node_refuse(source->split.node, error,
                          "%s has %d usable row%s, so %d test rows leave fewer than 2 to train on",
                          source->path->text, source->frame->rows, mc_plural(source->frame->rows),
                          shape->test);
}

bool mc_method_bind_files(mc_study *study, const mc_method *method, GError **error)
{
    if (method->possible_files)
        note_folder(study);
    for (int i = 0; method->possible_files && i < method->possible_files->count; i++) {
        const mc_node *word = method->possible_files->item[i];
        g_autofree char *whole = whole_path(study, word);
        if (g_file_test(whole, G_FILE_TEST_IS_REGULAR) && !mc_study_file(study, word, error))
            return false;
    }
    return true;
}
