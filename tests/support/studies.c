#include "tests/support/studies.h"

#include "common/study/bind.h"
#include "common/study/load.h"
#include "tests/support/suite.h"
#include "worker/methods/catalogue.h"

#include <string.h>

mc_study *study_from(const char *text)
{
    g_autoptr(GError) error = NULL;
    mc_study *study =
        mc_study_parse(&mc_worker_catalogue, "study.yaml", text, strlen(text), &error);
    ck_assert_msg(study && mc_study_bind(study, &error), "%s", error->message);
    return study;
}
