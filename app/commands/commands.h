/* The commands, each in the file of its name. */
#ifndef ENNRING_APP_COMMANDS_H
#define ENNRING_APP_COMMANDS_H

#include "app/setup.h"

/* Not an error of the library's: what `compare` fails with when it finds a difference. */
enum { ERROR_DIFFERENCE = -1 };

typedef bool Run(Context *context, Error *error);

typedef struct {
    const char *name, *usage, *summary;
    const char *details; /* may be NULL */
    Run *run;
    size_t fewest_paths, most_paths;
    uint64_t taken, required;
} Command;

extern const Command COMMANDS[];
extern const size_t N_COMMANDS;

Run run_find, run_compare, run_bench, run_evaluate, run_simulate, run_show, run_convert, run_merge,
    run_info, run_tune, run_qa, run_devices;

#endif
