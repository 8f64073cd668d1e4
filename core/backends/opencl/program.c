#include "core/backends/opencl/program.h"

#include "core/base/embedded.h"
#include "kernels/layout.h"

#include <CL/cl_ext.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

/* Warps that start together share their fetches of code. */
enum { SMALL_GROUP = 4 * WARP };

/* All sub-devices come from one call: each call on the root would start again at its first unit. */
static bool split(Program *program, cl_device_id root, uint32_t units, uint32_t n_parts,
                  Error *error) {
    cl_device_partition_property *counts = memory_new(n_parts + 3, sizeof *counts, error);
    if (!counts)
        return false;
    counts[0] = CL_DEVICE_PARTITION_BY_COUNTS;
    for (uint32_t i = 0; i < n_parts; i++)
        counts[1 + i] = units / n_parts + (i < units % n_parts);
    const bool ok = CL_CALL(error, clCreateSubDevices, root, counts, n_parts, program->parts, NULL);
    program->n_sub_devices = ok ? n_parts : 0;
    free(counts);
    return ok;
}

static void add_build_log(cl_program built, cl_device_id device, Error *error) {
    size_t size = 0;
    clGetProgramBuildInfo(built, device, CL_PROGRAM_BUILD_LOG, 0, NULL, &size);
    char *log = calloc(size + 1, 1);
    if (log &&
        clGetProgramBuildInfo(built, device, CL_PROGRAM_BUILD_LOG, size, log, NULL) == CL_SUCCESS) {
        const Error cause = *error;
        error_set(error, cause.code, "%s; the build log:\n%s", cause.message, log);
    }
    free(log);
}

/* Among jobs that fill one cache of PoCL's at once, a sound build fails now and then. */
static bool build_source(Program *program, const char *options, cl_program *built, Error *error) {
    enum { TRIES = 3 };
    const char *source = program->has_cpu_shape ? EMBEDDED_CPU_KERNELS : EMBEDDED_GPU_KERNELS;
    cl_int status = CL_BUILD_PROGRAM_FAILURE;
    for (int turn = 0; turn < TRIES && status == CL_BUILD_PROGRAM_FAILURE; turn++) {
        cl_program tried;
        if (!CL_MAKE(error, tried, clCreateProgramWithSource, program->context, 1, &source, NULL))
            return false;
        status = clBuildProgram(tried, 0, NULL, options, NULL, NULL);
        if (cl_succeeded(status, "clBuildProgram", error))
            return *built = tried, true;
        add_build_log(tried, program->parts[0], error);
        clReleaseProgram(tried);
    }
    return false;
}

static bool compile(Program *program, Build build, Error *error) {
    char options[256];
    const int length = snprintf(options, sizeof options,
                                "-cl-std=CL1.2 -w -DHAS_FAST_MEMORY=%d -DTEAMS_A_GROUP=%u%s",
                                build == BUILD_FAST, program->teams_a_group,
                                program->is_exact ? " -cl-fp32-correctly-rounded-divide-sqrt" : "");
    /* NVIDIA's compiler would take twice the registers, and so halve the teams in flight. Small
     * teams need more, since a warp's teams cannot share those that hold an event's addresses. */
    const bool is_small = program->teams_a_group > 1;
    if (program->has_warps)
        snprintf(options + length, sizeof options - (size_t)length,
                 " -DIS_NVIDIA -DCREW_SIZE=%d -cl-nv-maxrregcount=%d", is_small ? 2 : 4,
                 is_small ? 80 : 64);
    return build_source(program, options, &program->builds[build], error);
}

bool program_compile(Program *program, Build build, Error *error) {
    pthread_mutex_lock(&program->building);
    const bool ok = program->builds[build] || compile(program, build, error);
    pthread_mutex_unlock(&program->building);
    return ok;
}

/* ENNRING_KERNEL_SHAPE=cpu lets a simulator such as oclgrind run the kernels as a CPU does. */
static bool wants_cpu_shape(const Device *device) {
    const char *shape = getenv("ENNRING_KERNEL_SHAPE");
    return device->facts.is_cpu || (shape && strcmp(shape, "cpu") == 0);
}

/* The parts of a warp can wait apart from compute capability 7 on. */
static bool has_warps(const Device *device) {
    cl_uint capability = 0;
    if (strcmp(device->facts.platform, "NVIDIA CUDA") == 0)
        clGetDeviceInfo(device->id, CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV, sizeof capability,
                        &capability, NULL);
    return capability >= 7;
}

static bool has_small_events(const Model *model) {
    enum { SMALL_EVENT = 64 };
    return model->method.learned_event_hits > 0 && model->method.learned_event_hits <= SMALL_EVENT;
}

/* A driver may want a little of it for itself. */
static size_t local_words(const Device *device) {
    enum { MARGIN = 256 };
    cl_ulong bytes = 0;
    clGetDeviceInfo(device->id, CL_DEVICE_LOCAL_MEM_SIZE, sizeof bytes, &bytes, NULL);
    return bytes > MARGIN ? (bytes - MARGIN) / sizeof(cl_uint) : 0;
}

bool program_build(Program *program, const Device *device, OpenclPlan plan, const Model *model,
                   Error *error) {
    const uint32_t units = plan.units;
    const uint32_t n_parts = plan.n_parts;
    const uint32_t n_devices = n_parts ? n_parts : 1;
    pthread_mutex_init(&program->building, NULL);
    program->is_cpu = device->facts.is_cpu;
    program->has_cpu_shape = wants_cpu_shape(device);
    program->is_exact = device->facts.is_exact;
    program->has_warps = !program->has_cpu_shape && has_warps(device);
    program->teams_a_group =
        program->has_warps && has_small_events(model) ? SMALL_GROUP / SMALL_TEAM : 1;
    program->fast_words = program->has_cpu_shape ? 0 : local_words(device);
    program->largest_buffer = device->facts.largest_buffer;
    program->most_teams =
        2 * (size_t)(n_parts ? (units + n_parts - 1) / n_parts : device->facts.units);
    program->parts = memory_new(n_devices, sizeof(cl_device_id), error);
    if (!program->parts)
        return false;
    program->parts[0] = device->id;
    cl_int status;
    return (n_parts == 0 || split(program, device->id, units, n_parts, error)) &&
           CL_MAKE(error, program->context, clCreateContext, NULL, n_devices, program->parts, NULL,
                   NULL) &&
           compile(program, program->fast_words > 0 ? BUILD_FAST : BUILD_PLAIN, error);
}

/* A thread of PoCL's may still hold a queue after clFinish, and reads the queue's device as it lets
 * go. Each queue holds the context until then. False if one still does after a second. */
static bool wait_for_queues(cl_context context) {
    for (int tries = 0; tries < 1000; tries++) {
        cl_uint holders = 0;
        clGetContextInfo(context, CL_CONTEXT_REFERENCE_COUNT, sizeof holders, &holders, NULL);
        if (holders == 1)
            return true;
        usleep(1000);
    }
    return false;
}

/* PoCL's contexts and queues do not retain sub-devices, so those go last. */
void program_close(Program *program) {
    for (Build build = 0; build < N_BUILDS; build++)
        if (program->builds[build])
            clReleaseProgram(program->builds[build]);
    pthread_mutex_destroy(&program->building);
    const bool is_idle =
        program->n_sub_devices == 0 || !program->context || wait_for_queues(program->context);
    if (program->context)
        clReleaseContext(program->context);
    for (uint32_t i = 0; is_idle && i < program->n_sub_devices; i++)
        clReleaseDevice(program->parts[i]);
    free(program->parts);
}
