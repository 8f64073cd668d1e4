/* The OpenCL driver: calls that fail, and other drivers' habits. DRIVER names one of these:
 *
 *   no_split       it has no sub-devices         small_memory   it refuses buffers over 2 MB
 *   inexact        it rounds division loosely    bad_compiler   it cannot build the kernels
 *   empty_first    its first platform has no device
 *   broken_first   its first platform fails       fails_once     its first build fails
 *   untested       it has a name of its own       miscompiling   it does, and gives wrong bits
 *   rusticl        it has that name
 *   few_resources  as small_memory, with CL_OUT_OF_RESOURCES */
#include "core/backends/opencl/calls.h"
#include "tests/faults/fault.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool driver_is(const char *habit) {
    const char *driver = getenv("DRIVER");
    return driver && strcmp(driver, habit) == 0;
}

static const char *spoiled(const char *options) {
    static char changed[1 << 14];
    if (!driver_is("miscompiling"))
        return options;
    snprintf(changed, sizeof changed, "%s -cl-unsafe-math-optimizations", options);
    return changed;
}

#define FAILURE CL_INVALID_OPERATION
#define CALL(name, parameters, arguments)                                                          \
    WRAP("opencl", cl_int, name, parameters, arguments, FAILURE)
#define MAKER(type, name, parameters, arguments)                                                   \
    WRAP("opencl", type, name, parameters, arguments, (*status = FAILURE, NULL))

/* The parameters that end a query, and those that end a command. */
#define QUERY cl_uint what, size_t size, void *value, size_t *got
#define QUERIED what, size, value, got
#define COMMAND cl_uint n_waits, const cl_event *waits, cl_event *event
#define COMMANDED n_waits, waits, event

CALL(clGetEventProfilingInfo, (cl_event id, QUERY), (id, QUERIED))
CALL(clCreateSubDevices,
     (cl_device_id id, const cl_device_partition_property *how, cl_uint n, cl_device_id *parts,
      cl_uint *got),
     (id, how, n, parts, got))
CALL(clBuildProgram,
     (cl_program id, cl_uint n, const cl_device_id *devices, const char *options, void *call,
      void *context),
     (id, n, devices, spoiled(options), call, context))
CALL(clSetKernelArg, (cl_kernel id, cl_uint index, size_t size, const void *value),
     (id, index, size, value))
CALL(clEnqueueWriteBuffer,
     (cl_command_queue id, cl_mem to, cl_bool waited, size_t at, size_t size, const void *from,
      COMMAND),
     (id, to, waited, at, size, from, COMMANDED))
CALL(clEnqueueReadBuffer,
     (cl_command_queue id, cl_mem from, cl_bool waited, size_t at, size_t size, void *to, COMMAND),
     (id, from, waited, at, size, to, COMMANDED))
CALL(clEnqueueNDRangeKernel,
     (cl_command_queue id, cl_kernel kernel, cl_uint rank, const size_t *at, const size_t *items,
      const size_t *team, COMMAND),
     (id, kernel, rank, at, items, team, COMMANDED))
CALL(clWaitForEvents, (cl_uint n, const cl_event *events), (n, events))
MAKER(cl_context, clCreateContext,
      (const cl_context_properties *how, cl_uint n, const cl_device_id *devices, void *call,
       void *context, cl_int *status),
      (how, n, devices, call, context, status))
MAKER(cl_command_queue, clCreateCommandQueue,
      (cl_context id, cl_device_id device, cl_command_queue_properties how, cl_int *status),
      (id, device, how, status))
MAKER(cl_kernel, clCreateKernel, (cl_program id, const char *name, cl_int *status),
      (id, name, status))
MAKER(void *, clEnqueueMapBuffer,
      (cl_command_queue id, cl_mem buffer, cl_bool waited, cl_map_flags how, size_t at, size_t size,
       COMMAND, cl_int *status),
      (id, buffer, waited, how, at, size, COMMANDED, status))

__typeof__(clFinish) __real_clFinish;
__typeof__(clGetPlatformIDs) __real_clGetPlatformIDs;
__typeof__(clGetPlatformInfo) __real_clGetPlatformInfo;
__typeof__(clGetDeviceIDs) __real_clGetDeviceIDs;
__typeof__(clGetDeviceInfo) __real_clGetDeviceInfo;
__typeof__(clCreateBuffer) __real_clCreateBuffer;
__typeof__(clCreateProgramWithSource) __real_clCreateProgramWithSource;

/* A real driver's queue has stopped by the time that it reports a failure. */
cl_int __wrap_clFinish(cl_command_queue id) {
    const cl_int status = __real_clFinish(id);
    return fault_strikes("opencl", "clFinish") ? FAILURE : status;
}

cl_int __wrap_clGetPlatformIDs(cl_uint room, cl_platform_id *ids, cl_uint *count) {
    if (fault_strikes("opencl", "clGetPlatformIDs"))
        return FAILURE;
    const cl_uint n_empty = driver_is("empty_first") || driver_is("broken_first");
    ids[0] = NULL;
    const cl_int status = __real_clGetPlatformIDs(room - n_empty, ids + n_empty, count);
    *count += n_empty;
    return status;
}

cl_int __wrap_clGetPlatformInfo(cl_platform_id id, QUERY) {
    if (fault_strikes("opencl", "clGetPlatformInfo"))
        return FAILURE;
    const cl_int status = __real_clGetPlatformInfo(id, QUERIED);
    if (what == CL_PLATFORM_NAME && (driver_is("untested") || driver_is("miscompiling")))
        snprintf(value, size, "Untested");
    if (what == CL_PLATFORM_NAME && driver_is("rusticl"))
        snprintf(value, size, "rusticl");
    return status;
}

cl_int __wrap_clGetDeviceIDs(cl_platform_id id, cl_device_type type, cl_uint room,
                             cl_device_id *ids, cl_uint *count) {
    if (fault_strikes("opencl", "clGetDeviceIDs"))
        return FAILURE;
    if (!id && driver_is("broken_first"))
        return CL_OUT_OF_HOST_MEMORY;
    return id ? __real_clGetDeviceIDs(id, type, room, ids, count) : CL_DEVICE_NOT_FOUND;
}

cl_int __wrap_clGetDeviceInfo(cl_device_id id, QUERY) {
    if (fault_strikes("opencl", "clGetDeviceInfo"))
        return FAILURE;
    const cl_int status = __real_clGetDeviceInfo(id, QUERIED);
    if ((what == CL_DEVICE_PARTITION_PROPERTIES && driver_is("no_split")) ||
        (what == CL_DEVICE_SINGLE_FP_CONFIG && driver_is("inexact")))
        memset(value, 0, size);
    return status;
}

cl_mem __wrap_clCreateBuffer(cl_context id, cl_mem_flags how, size_t size, void *host,
                             cl_int *status) {
    if (fault_strikes("opencl", "clCreateBuffer"))
        *status = FAILURE;
    else if (size > 2000000 && driver_is("small_memory"))
        *status = CL_MEM_OBJECT_ALLOCATION_FAILURE;
    else if (size > 2000000 && driver_is("few_resources"))
        *status = CL_OUT_OF_RESOURCES;
    else
        return __real_clCreateBuffer(id, how, size, host, status);
    return NULL;
}

cl_program __wrap_clCreateProgramWithSource(cl_context id, cl_uint count, const char **texts,
                                            const size_t *lengths, cl_int *status) {
    static int n_programs;
    const char *broken = "__kernel void order_hits(no_such_type x) {}";
    if (!fault_strikes("opencl", "clCreateProgramWithSource"))
        return __real_clCreateProgramWithSource(
            id, count,
            driver_is("bad_compiler") || (driver_is("fails_once") && n_programs++ == 0) ? &broken
                                                                                        : texts,
            lengths, status);
    *status = FAILURE;
    return NULL;
}
