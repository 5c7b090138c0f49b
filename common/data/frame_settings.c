#include "common/data/frame.h"

static const char *const missing[] = {"refuse", "drop", NULL};

#define FIELD(name) offsetof(mc_frame_request, name)

const mc_setting mc_frame_settings[] = {
    {"target", mc_read_text, FIELD(target), .required = true},
    {"inputs", mc_read_node, FIELD(inputs)},
    {"exclude", mc_read_node, FIELD(exclude)},
    {"categorical", mc_read_node, FIELD(categorical)},
    {.more = mc_reading_settings},
};

const mc_setting mc_reading_settings[] = {
    {"missing", mc_read_choice, FIELD(drop_missing), "refuse", .choices = missing},
    {"decimal", mc_read_choice, FIELD(decimal), "auto", .choices = mc_decimal_names},
    {0},
};
