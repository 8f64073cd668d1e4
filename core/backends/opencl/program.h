/* The kernels, built for one device or its sub-devices. */
#ifndef ENNRING_OPENCL_PROGRAM_H
#define ENNRING_OPENCL_PROGRAM_H

#include "core/backends/backend.h"
#include "core/backends/opencl/calls.h"
#include "core/backends/opencl/devices.h"
#include "core/backends/opencl/plan.h"

#include <pthread.h>

enum { WARP = 32 };

/* The kernels are built in the ways that kernels/fast.cl describes: with their columns in the
 * arena, which serves any event, and on a GPU also with some in local memory. */
typedef enum { BUILD_PLAIN, BUILD_FAST, N_BUILDS } Build;

typedef struct {
    cl_context context;
    pthread_mutex_t building;
    cl_program builds[N_BUILDS]; /* each is made when it is first needed */
    cl_device_id *parts;         /* the sub-devices, or the device alone */
    uint32_t n_sub_devices;
    bool is_cpu, is_exact;
    bool has_warps;     /* whose threads can pass values, and wait apart */
    bool has_cpu_shape; /* see kernels/shape.cl, for this and the next */
    uint32_t teams_a_group;
    uint64_t largest_buffer;
    size_t fast_words; /* that a work-group may have, or 0 */
    size_t most_teams; /* of a CPU's launch: two a unit, since PoCL hands out several at a time */
} Program;

/* The `model` only tells what events to expect. After a failure too, a zeroed program is ended by
 * program_close, once its queues are. */
MUST_USE bool program_build(Program *program, const Device *device, OpenclPlan plan,
                            const Model *model, Error *error);
void program_close(Program *program);

/* Makes that build, unless it is there. Any thread may call it. */
MUST_USE bool program_compile(Program *program, Build build, Error *error);

#endif
