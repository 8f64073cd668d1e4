/* What the engine's files share about a built program. */
#ifndef ENNRING_OPENCL_PROGRAM_H
#define ENNRING_OPENCL_PROGRAM_H

#include "core/backends/opencl/calls.h"
#include "core/backends/opencl/engine.h"

struct Program {
    cl_context context;
    cl_program program;
    cl_device_id *parts; /* the sub-devices, or the device alone */
    uint32_t n_sub_devices;
    bool is_cpu;
    bool is_solo; /* one work-item an event, with vector types; else a team of scalar ones */
    uint64_t largest_buffer;
    size_t widest_launch; /* in events; see worker_prime */
};

#endif
