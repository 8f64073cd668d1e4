/* The kernels, built for one device or its sub-devices. */
#ifndef ENNRING_OPENCL_PROGRAM_H
#define ENNRING_OPENCL_PROGRAM_H

#include "core/backends/opencl/calls.h"
#include "core/backends/opencl/opencl.h"

enum { WARP = 32 };

typedef struct {
    cl_context context;
    cl_program program;
    cl_device_id *parts; /* the sub-devices, or the device alone */
    uint32_t n_sub_devices;
    bool is_cpu;
    bool has_cpu_shape; /* see kernels/shape.cl, for this and the next */
    uint32_t teams_a_group;
    uint64_t largest_buffer;
    size_t most_teams; /* of a CPU's launch */
} Program;

/* The `model` only tells what events to expect. After a failure too, a zeroed program is ended by
 * program_close, once its queues are. */
MUST_USE bool program_build(Program *program, const Device *device, OpenclPlan plan,
                            const Model *model, Error *error);
void program_close(Program *program);

#endif
