/* The OpenCL engine: the kernels, built for one device or its sub-devices, and workers that each
 * run batches through them on a queue of their own. */
#ifndef ENNRING_OPENCL_ENGINE_H
#define ENNRING_OPENCL_ENGINE_H

#include "core/data/batch.h"
#include "core/backends/opencl/devices.h"
#include "kernels/method.h"

typedef enum {
    STAGE_ORDER_HITS,
    STAGE_FIND_CANDIDATES,
    STAGE_SELECT_RINGS,
    STAGE_REFIT_RINGS,
    STAGE_SPLIT_RINGS,
    STAGE_SCORE_RINGS,
    STAGE_LIST_HITS,
    STAGE_UPLOAD,
    STAGE_DOWNLOAD,
    STAGE_COUNT,
    KERNEL_SEARCH_EVENT = STAGE_COUNT, /* several stages in one, and never timed */
    KERNEL_END
} Stage;

/* A kernel's stage has the kernel's name. */
extern const char *const STAGE_NAMES[STAGE_COUNT];

typedef struct Program Program;
typedef struct Worker Worker;

/* Builds the kernels. With n_parts > 0, it does so for that many sub-devices, which share `units`
 * compute units as evenly as possible. */
MUST_USE Program *program_build(const Device *device, uint32_t units, uint32_t n_parts,
                                Error *error);

/* After its workers. */
void program_free(Program *program);

/* `part` is the sub-device, or 0. A timed worker sums its stages' times from profiling events. */
MUST_USE Worker *worker_new(const Program *program, uint32_t part, bool is_timed, Error *error);

/* Runs the widest launch of a CPU, on empty events, and so has the machine code made. One worker of
 * a CPU's program must do this before any of them finds. */
MUST_USE bool worker_prime(Worker *worker, Program *program, const Method *method, Error *error);

/* As reference_find. Threads may share a worker, and then take turns. */
MUST_USE bool worker_find(Worker *worker, const Method *method, Batch *batch, Error *error);

/* Adds the time that each stage has taken since the last call. */
void worker_take_times(Worker *worker, double seconds[STAGE_COUNT]);

void worker_free(Worker *worker);

#endif
