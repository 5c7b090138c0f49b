#include "common/message/briefing.h"

#include <string.h>

GBytes *mc_briefing_encode(const mc_briefing *briefing)
{
    g_autofree char *text = mc_study_text(briefing->study);
    g_autoptr(GVariant) value = g_variant_ref_sink(g_variant_new(
        "(s^ay^ass)", text, briefing->host, briefing->endpoints, briefing->sink_key.text));
    return g_variant_get_data_as_bytes(value);
}

bool mc_briefing_decode(const mc_catalogue *catalogue, GBytes *bytes, mc_briefing *briefing,
                        GError **error)
{
    g_autoptr(GVariant) value =
        g_variant_ref_sink(g_variant_new_from_bytes(G_VARIANT_TYPE("(sayass)"), bytes, TRUE));
    const char *text = NULL, *key = NULL;
    g_variant_get(value, "(&s^ay^as&s)", &text, &briefing->host, &briefing->endpoints, &key);
    g_strlcpy(briefing->sink_key.text, key, sizeof briefing->sink_key.text);
    briefing->study = mc_study_parse(catalogue, "the study", text, strlen(text), error);
    return briefing->study && mc_study_bind(briefing->study, error);
}

void mc_briefing_clear(mc_briefing *briefing)
{
    mc_study_free(briefing->study);
    g_free(briefing->host);
    g_strfreev(briefing->endpoints);
}
