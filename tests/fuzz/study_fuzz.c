#include "common/study/bind.h"
#include "common/study/load.h"
#include "tests/fuzz/fuzz.h"
#include "worker/methods/catalogue.h"
#include "worker/planning/review.h"
#include "worker/sources/generator.h"

#include <string.h>

/* Reviewing computes, and a fuzzer must not open the files that it makes up. */
static bool is_light(const mc_study *study)
{
    bool light = study->scenarios <= 6;
    for (const mc_scenario *s = study->scenario; light && s < study->scenario + study->scenarios;
         s++) {
        const mc_generated *source =
            s->source->has_truth && !s->source->code ? s->source->settings : NULL;
        light = source &&
                (gint64)source->variables * (source->train + source->test + source->burn_in) < 3000;
        for (int m = 0; m < mc_names_count(study->methods); m++)
            light =
                light && (!s->method[m] ||
                          (!s->method[m]->code && s->method[m]->definitions < 100 &&
                           (!s->method[m]->learner || s->method[m]->learner->candidates < 100)));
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
        g_assert(mc_pairs_equal(again->scenario[s].source->fingerprint,
                                study->scenario[s].source->fingerprint));
    if (!is_light(study))
        return 0;
    if (!mc_study_bind(study, &error) || !mc_review_study(study, &(mc_log){0}, &error))
        check_refusal(error);
    return 0;
}
