#include "common/message/briefing.h"

#include <string.h>

GBytes *mc_briefing_encode(const mc_briefing *briefing)
{
    g_autofree char *text = mc_study_text(briefing->study);
    GVariantBuilder files = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE("a{say}"));
    GHashTableIter each;
    gpointer path = NULL, bytes = NULL;
    for (g_hash_table_iter_init(&each, briefing->study->files);
         g_hash_table_iter_next(&each, &path, &bytes);)
        g_variant_builder_add(&files, "{s@ay}", path,
                              g_variant_new_from_bytes(G_VARIANT_TYPE_BYTESTRING, bytes, TRUE));
    g_autoptr(GVariant) value =
        g_variant_ref_sink(g_variant_new("(sa{say}^ay^ass)", text, &files, briefing->host,
                                         briefing->endpoints, briefing->sink_key.text));
    return g_variant_get_data_as_bytes(value);
}

bool mc_briefing_decode(const mc_catalogue *catalogue, GBytes *bytes, mc_briefing *briefing,
                        GError **error)
{
    g_autoptr(GVariant) value =
        g_variant_ref_sink(g_variant_new_from_bytes(G_VARIANT_TYPE("(sa{say}ayass)"), bytes, TRUE));
    const char *text = NULL, *key = NULL;
    g_autoptr(GVariantIter) files = NULL;
    g_variant_get(value, "(&sa{say}^ay^as&s)", &text, &files, &briefing->host, &briefing->endpoints,
                  &key);
    g_strlcpy(briefing->sink_key.text, key, sizeof briefing->sink_key.text);
    briefing->study = mc_study_parse(catalogue, "the study", text, strlen(text), error);
    const char *path = NULL;
    GVariant *file = NULL;
    while (briefing->study && g_variant_iter_loop(files, "{&s@ay}", &path, &file))
        g_hash_table_insert(briefing->study->files, g_strdup(path),
                            g_variant_get_data_as_bytes(file));
    return briefing->study && mc_study_bind(briefing->study, error);
}

void mc_briefing_clear(mc_briefing *briefing)
{
    mc_study_free(briefing->study);
    g_free(briefing->host);
    g_strfreev(briefing->endpoints);
}
