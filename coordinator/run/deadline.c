#include "coordinator/run/deadline.h"

#include "common/base/clock.h"
#include "common/base/text.h"

#include <math.h>
#include <string.h>

static bool parse_clock(const char *text, double *seconds)
{
    static const double unit[] = {1, 60, 3600, 86400};
    g_auto(GStrv) fields = g_strsplit_set(text, "-:", -1);
    guint count = g_strv_length(fields);
    bool has_days = text[strcspn(text, "-:")] == '-';
    if (count < 2 || count > 4 || has_days != (count == 4) ||
        strchr(text, '-') != strrchr(text, '-') || (!has_days && strchr(text, '-')))
        return false;
    *seconds = 0;
    for (guint i = 0; i < count; i++) {
        guint64 value = 0;
        if (!g_ascii_string_to_unsigned(fields[i], 10, 0, i ? 59 : 1000000, &value, NULL))
            return false;
        *seconds += (double)value * unit[count - 1 - i];
    }
    return true;
}

bool mc_duration_parse(const char *text, double *seconds)
{
    static const struct {
        const char *suffix;
        double seconds;
    } units[] = {{"s", 1}, {"m", 60}, {"min", 60}, {"h", 3600}, {"d", 86400}};
    for (size_t i = 0; i < G_N_ELEMENTS(units); i++) {
        if (!g_str_has_suffix(text, units[i].suffix))
            continue;
        g_autofree char *number = g_strndup(text, strlen(text) - strlen(units[i].suffix));
        return mc_text_to_number(number, seconds) && (*seconds *= units[i].seconds) >= 0;
    }
    return parse_clock(text, seconds);
}

/* Returns infinity outside a job. */
static double slurm_seconds_left(void)
{
    const char *job = g_getenv("SLURM_JOB_ID"), *end = g_getenv("SLURM_JOB_END_TIME");
    double seconds = 0;
    if (!job)
        return INFINITY;
    /* squeue first: the variable is missing before Slurm 23, and stale after an extension. */
    const char *squeue[] = {"timeout",        "10",     "squeue", "--noheader",
                            "--format=%i %L", "--jobs", job,      NULL};
    g_autofree char *answer = NULL;
    if (g_spawn_sync(NULL, (char **)squeue, NULL, G_SPAWN_SEARCH_PATH | G_SPAWN_STDERR_TO_DEV_NULL,
                     NULL, NULL, &answer, NULL, NULL, NULL)) {
        /* The id of an array's last task also stands for the whole array. */
        const char *array = g_getenv("SLURM_ARRAY_JOB_ID"), *task = g_getenv("SLURM_ARRAY_TASK_ID");
        g_autofree char *own =
            array && task ? g_strdup_printf("%s_%s ", array, task) : g_strdup_printf("%s ", job);
        g_auto(GStrv) lines = g_strsplit(answer, "\n", -1);
        for (char **line = lines; *line; line++)
            if (g_str_has_prefix(*line, own))
                return parse_clock(g_strstrip(*line + strlen(own)), &seconds) ? seconds : INFINITY;
    }
    return end && mc_text_to_number(end, &seconds) && seconds > 0
               ? seconds - mc_clock_read(CLOCK_REALTIME)
               : INFINITY;
}

mc_deadline mc_deadline_find(double started, double time_limit)
{
    /* Slurm kills at its limit, so its margin is wider, and grows with the job. */
    double job = slurm_seconds_left();
    double own_stop = started + time_limit - fmin(0.02 * time_limit, 30);
    double job_stop = mc_clock_wall() + job - fmin(10 + 0.02 * job, fmin(job / 2, 180));
    double give_up_at = mc_clock_wall() + job - fmin(5 + 0.01 * job, fmin(job / 4, 90));
    return job_stop < own_stop ? (mc_deadline){job_stop, "Slurm's time limit", give_up_at}
                               : (mc_deadline){own_stop, "the time limit", give_up_at};
}
