/* Runs batches through the kernels on one queue. */
#ifndef ENNRING_BACKENDS_OPENCL_LAUNCHER_H
#define ENNRING_BACKENDS_OPENCL_LAUNCHER_H

#include "core/backends/opencl/queue.h"
#include "kernels/layout.h"

#include <pthread.h>

typedef struct {
    pthread_mutex_t turn;
    Queue queue;
    Buffer input, arena, output;
    Room room;           /* for rings and near lists it doubles whenever an event needs more */
    size_t launch_hits;  /* halves whenever the device is short of memory */
    double output_share; /* of the room for rings, that the last launch filled */
    uint64_t ticks[STEP_COUNT];
} Launcher;

/* `part` is the sub-device, or 0. After a failure too, a zeroed launcher is ended by
 * launcher_close. */
MUST_USE bool launcher_open(Launcher *launcher, Program *program, uint32_t part, bool is_timed,
                            Error *error);
void launcher_close(Launcher *launcher);

/* Runs the widest launch of a CPU, on empty events, and so has the machine code made. One launcher
 * of a CPU's program must do this before any of them finds. */
MUST_USE bool launcher_prime(Launcher *launcher, const Model *model, Error *error);

/* As Backend's. On a CPU a launch has at most `most_teams`, which is no more than the program's. */
MUST_USE bool launcher_find(Launcher *launcher, size_t most_teams, const Model *model, Batch *batch,
                            Error *error);
void launcher_take_times(Launcher *launcher, double seconds[STAGE_COUNT]);

#endif
