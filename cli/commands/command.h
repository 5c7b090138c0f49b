/* The commands. A new one is a file here and a line in main.c. */
#pragma once

#include "common/study/study.h"
#include "worker/task/workspace.h"

typedef struct mc_command mc_command;

struct mc_command {
    const char *name, *operands, *summary;
    int least_operands, most_operands;
    /* `arguments` starts with the command's name. */
    bool (*run)(const mc_command *command, char **arguments, GError **error);
};

/* Option values are bytes, as file names are, and the parser keeps them until the process ends. */
#define MC_OPTION(name, letter, target, help, value)                                               \
    {                                                                                              \
        name, letter, 0, G_OPTION_ARG_FILENAME, target, help, value                                \
    }
#define MC_FLAG(name, target, help)                                                                \
    {                                                                                              \
        name, 0, 0, G_OPTION_ARG_NONE, target, help, NULL                                          \
    }

#define MC_FORMAT_OPTION(target)                                                                   \
    MC_OPTION("format", 0, target, "text (the default), csv, markdown or latex", "FORMAT")

/* Returns the operands, or NULL with an error. With --help it prints the help and exits. */
char **mc_command_parse(const mc_command *command, const GOptionEntry *options, char **arguments,
                        GError **error);

/* Leaves `value` alone if `text` is NULL. */
bool mc_command_integer(const char *flag, const char *text, int least, int most, int *value,
                        GError **error);

/* Loads, binds and reviews a study file, and prints its warnings. `replications` may be NULL. */
mc_study *mc_command_load_study(const char *path, const char *replications, GError **error);
