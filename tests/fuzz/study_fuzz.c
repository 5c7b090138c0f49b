#include "tests/fuzz/fuzz.h"
#include "worker/task/catalogue.h"
#include "worker/task/review.h"

#include <string.h>

/* Reviewing computes, and a fuzzer must not open the files that it makes up. */
static bool is_light(const mc_study *study)
{
    bool light = study->scenarios <= 6;
    for (const mc_scenario *s = study->scenario; light && s < study->scenario + study->scenarios;
         s++) {
        const mc_generated *source = s->source->generated;
        light = source &&
                (gint64)source->variables * (source->train + source->test + source->burn_in) < 3000;
        for (int m = 0; m < mc_names_count(study->methods); m++)
            light = light && (!s->method[m] ||
                              (!s->method[m]->possible_files && s->method[m]->candidates < 100));
    }
    return light;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(mc_study) study =
        mc_study_parse(&mc_worker_catalogue, "study.yaml", (const char *)bytes, length, &error);
    if (!study) {
        check_refusal(error);
        return 0;
    }
    /* What is stored must load again, and mean the same. */
    g_autofree char *text = mc_study_text(study);
    g_autoptr(mc_study) again =
        mc_study_parse(&mc_worker_catalogue, "stored", text, strlen(text), &error);
    g_assert_no_error(error);
    g_assert(again->scenarios == study->scenarios && again->searches == study->searches);
    for (int s = 0; s < study->scenarios; s++)
        g_assert_cmpstr(again->scenario[s].source->facts, ==, study->scenario[s].source->facts);
    if (!is_light(study))
        return 0;
    g_autoptr(mc_workspace) workspace = mc_workspace_new(study, NULL, NULL);
    g_autoptr(GPtrArray) warnings = g_ptr_array_new_with_free_func(g_free);
    if (!mc_study_bind(study, &error) || !mc_review_study(workspace, warnings, &error))
        check_refusal(error);
    return 0;
}
