#include "core/backends/opencl/queue.h"

#include "kernels/layout.h"

#include <stdlib.h>

static bool add_kernel(Queue *queue, size_t index, const char *name, Error *error) {
    const Program *program = queue->program;
    cl_kernel *kernel = &queue->kernels[queue->build][index];
    size_t *largest = &queue->largest_group[queue->build][index];
    cl_int status;
    if (*largest > 0)
        return true;
    size_t threads = 1;
    const bool ok =
        (*kernel || CL_MAKE(error, *kernel, clCreateKernel, program->builds[queue->build], name)) &&
        (program->has_cpu_shape ||
         (CL_CALL(error, clGetKernelWorkGroupInfo, *kernel, queue->device,
                  CL_KERNEL_WORK_GROUP_SIZE, sizeof threads, &threads, NULL) &&
          (threads >= FEWEST_THREADS ||
           FAIL(error, ENNRING_ERROR_DEVICE,
                "the device's work-groups are too small: %d threads are needed", FEWEST_THREADS))));
    *largest = ok ? threads : 0;
    return ok;
}

#define KERNEL_NAME(name) "run_" #name,

bool queue_use_build(Queue *queue, Build build, Error *error) {
    static const char *const NAMES[KERNEL_COUNT] = {GPU_KERNELS(KERNEL_NAME)};
    queue->build = build;
    if (queue->largest_group[build][queue->program->has_cpu_shape ? KERNEL_ALL_STEPS
                                                                  : KERNEL_COUNT - 1] > 0)
        return true;
    bool ok = program_compile(queue->program, build, error);
    if (queue->program->has_cpu_shape)
        return ok && add_kernel(queue, KERNEL_ALL_STEPS, "search_events", error);
    for (size_t kernel = 0; ok && kernel < KERNEL_COUNT; kernel++)
        ok = add_kernel(queue, kernel, NAMES[kernel], error);
    return ok;
}

bool queue_open(Queue *queue, Program *program, uint32_t part, bool is_timed, Error *error) {
    cl_int status;
    queue->program = program;
    queue->device = program->parts[part];
    queue->is_timed = is_timed;
    return CL_MAKE(error, queue->handle, clCreateCommandQueue, program->context, queue->device,
                   is_timed ? CL_QUEUE_PROFILING_ENABLE : 0) &&
           queue_use_build(queue, program->fast_words > 0 ? BUILD_FAST : BUILD_PLAIN, error);
}

static void forget_pending(Queue *queue) {
    for (size_t i = 0; i < queue->pending.count; i++)
        if (queue->pending.items[i].event)
            clReleaseEvent(queue->pending.items[i].event);
    queue->pending.count = 0;
}

void queue_abandon(Queue *queue) {
    if (queue->handle)
        clFinish(queue->handle);
    forget_pending(queue);
}

void queue_close(Queue *queue) {
    queue_abandon(queue);
    for (Build build = 0; build < N_BUILDS; build++)
        for (size_t i = 0; i < KERNEL_COUNT; i++)
            if (queue->kernels[build][i])
                clReleaseKernel(queue->kernels[build][i]);
    if (queue->handle)
        clReleaseCommandQueue(queue->handle);
    free(queue->pending.items);
}

void buffer_release(Queue *queue, Buffer *buffer) {
    if (buffer->host) {
        clEnqueueUnmapMemObject(queue->handle, buffer->pinned, buffer->host, 0, NULL, NULL);
        clFinish(queue->handle);
    }
    if (buffer->pinned)
        clReleaseMemObject(buffer->pinned);
    if (buffer->device)
        clReleaseMemObject(buffer->device);
    *buffer = (Buffer){0};
}

/* PoCL allocates a plain buffer only when it is first used, and aborts if that fails. A CPU's
 * buffers are therefore asked for as host memory, which it allocates at once. */
bool buffer_reserve(Queue *queue, Buffer *buffer, size_t words, bool has_host, Error *error) {
    if (words <= buffer->words && buffer->device)
        return true;
    const Program *program = queue->program;
    const size_t most = program->largest_buffer / sizeof(cl_uint);
    if (words > most)
        return FAIL(error, ENNRING_ERROR_MEMORY, "the device cannot hold a buffer of %zu MB",
                    words * sizeof(cl_uint) / 1000000);
    buffer_release(queue, buffer);
    const size_t grown = LESSER(words + words / 8 + 1, most);
    const size_t bytes = grown * sizeof(cl_uint);
    const cl_mem_flags in_host = CL_MEM_READ_WRITE | CL_MEM_ALLOC_HOST_PTR;
    cl_int status;
    if (!CL_MAKE(error, buffer->device, clCreateBuffer, program->context,
                 program->is_cpu ? in_host : CL_MEM_READ_WRITE, bytes, NULL))
        return false;
    if (has_host &&
        !(CL_MAKE(error, buffer->pinned, clCreateBuffer, program->context, in_host, bytes, NULL) &&
          CL_MAKE(error, buffer->host, clEnqueueMapBuffer, queue->handle, buffer->pinned, CL_TRUE,
                  CL_MAP_READ | CL_MAP_WRITE, 0, bytes, 0, NULL, NULL))) {
        buffer_release(queue, buffer);
        return false;
    }
    buffer->words = grown;
    return true;
}

/* Sets *event to where the next command's profiling event goes, or to NULL. */
static bool expect(Queue *queue, size_t stage, cl_event **event, Error *error) {
    *event = NULL;
    if (!queue->is_timed)
        return true;
    if (!ARRAY_PUSH(queue->pending, ((TimedCommand){NULL, stage}), error))
        return false;
    *event = &queue->pending.items[queue->pending.count - 1].event;
    return true;
}

bool queue_transfer(Queue *queue, size_t direction, const Buffer *buffer, size_t words,
                    Error *error) {
    if (words > buffer->words || !buffer->host)
        return FAIL(error, ENNRING_ERROR_DEVICE,
                    "a transfer of %zu words exceeds its buffer of %zu", words,
                    buffer->host ? buffer->words : 0);
    cl_event *event;
    if (!expect(queue, direction, &event, error))
        return false;
    const size_t bytes = words * sizeof(cl_uint);
    if (direction == STAGE_UPLOAD)
        return CL_CALL(error, clEnqueueWriteBuffer, queue->handle, buffer->device, CL_FALSE, 0,
                       bytes, buffer->host, 0, NULL, event);
    return CL_CALL(error, clEnqueueReadBuffer, queue->handle, buffer->device, CL_FALSE, 0, bytes,
                   buffer->host, 0, NULL, event);
}

bool queue_set_buffer(Queue *queue, size_t kernel, cl_uint index, const Buffer *buffer,
                      Error *error) {
    return queue_set_value(queue, kernel, index, &buffer->device, sizeof(cl_mem), error);
}

bool queue_set_value(Queue *queue, size_t kernel, cl_uint index, const void *value, size_t size,
                     Error *error) {
    return CL_CALL(error, clSetKernelArg, queue->kernels[queue->build][kernel], index, size, value);
}

bool queue_set_shared(Queue *queue, size_t kernel, cl_uint index, size_t words, Error *error) {
    return queue_set_value(queue, kernel, index, NULL, words * sizeof(cl_uint), error);
}

size_t queue_group(const Queue *queue, size_t kernel, size_t wanted) {
    while (wanted > queue->largest_group[queue->build][kernel])
        wanted /= 2;
    return wanted;
}

bool queue_launch(Queue *queue, size_t kernel, size_t stage, size_t n_groups, size_t group,
                  Error *error) {
    const size_t items = n_groups * group;
    cl_event *event;
    return expect(queue, stage, &event, error) &&
           CL_CALL(error, clEnqueueNDRangeKernel, queue->handle,
                   queue->kernels[queue->build][kernel], 1, NULL, &items, &group, 0, NULL, event);
}

bool queue_finish(Queue *queue, Error *error) {
    if (!CL_CALL(error, clFinish, queue->handle))
        return false;
    for (size_t i = 0; i < queue->pending.count; i++) {
        const TimedCommand *done = &queue->pending.items[i];
        cl_ulong start;
        cl_ulong end;
        /* NVIDIA's driver has an event's times only once the event itself was waited for. */
        if (!CL_CALL(error, clWaitForEvents, 1, &done->event) ||
            !CL_CALL(error, clGetEventProfilingInfo, done->event, CL_PROFILING_COMMAND_START,
                     sizeof start, &start, NULL) ||
            !CL_CALL(error, clGetEventProfilingInfo, done->event, CL_PROFILING_COMMAND_END,
                     sizeof end, &end, NULL))
            return false;
        queue->seconds[done->stage] += 1e-9 * (double)(end - start);
    }
    forget_pending(queue);
    return true;
}
