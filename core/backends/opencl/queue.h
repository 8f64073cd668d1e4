/* A command queue with its kernels and buffers. It times what it runs. */
#ifndef ENNRING_OPENCL_QUEUE_H
#define ENNRING_OPENCL_QUEUE_H

#include "core/backends/opencl/program.h"

/* A CPU's only kernel, whose time counts for the first stage. */
enum { KERNEL_ALL_STEPS = 0 };

typedef struct {
    cl_event event;
    size_t stage;
} TimedCommand;

typedef struct {
    Program *program;
    cl_device_id device;
    Build build; /* whose kernels the calls below mean */
    cl_command_queue handle;
    cl_kernel kernels[N_BUILDS][KERNEL_COUNT];
    size_t largest_group[N_BUILDS][KERNEL_COUNT];
    bool is_timed;
    ARRAY(TimedCommand) pending;
    double seconds[STAGE_COUNT];
} Queue;

/* Device memory that knows its size, in 32-bit words. If it crosses to or from the host, `host` is
 * a copy in pinned memory, from which transfers overlap kernels. Zero it at first. */
typedef struct {
    cl_mem device, pinned;
    uint32_t *host;
    size_t words;
} Buffer;

/* After a failure too, a zeroed queue is ended by queue_close. */
MUST_USE bool queue_open(Queue *queue, Program *program, uint32_t part, bool is_timed,
                         Error *error);
void queue_close(Queue *queue);

MUST_USE bool queue_use_build(Queue *queue, Build build, Error *error);

/* Contents are lost when a buffer grows. */
MUST_USE bool buffer_reserve(Queue *queue, Buffer *buffer, size_t words, bool has_host,
                             Error *error);
void buffer_release(Queue *queue, Buffer *buffer);

/* Starts a copy of the first words: STAGE_UPLOAD or STAGE_DOWNLOAD. The host's copy may be touched
 * again after queue_finish. */
MUST_USE bool queue_transfer(Queue *queue, size_t direction, const Buffer *buffer, size_t words,
                             Error *error);

MUST_USE bool queue_set_buffer(Queue *queue, size_t kernel, cl_uint index, const Buffer *buffer,
                               Error *error);
MUST_USE bool queue_set_value(Queue *queue, size_t kernel, cl_uint index, const void *value,
                              size_t size, Error *error);

MUST_USE bool queue_set_shared(Queue *queue, size_t kernel, cl_uint index, size_t words,
                               Error *error);

/* The threads of a work-group: those wanted (a power of two), or as many as the device allows. */
size_t queue_group(const Queue *queue, size_t kernel, size_t wanted);

MUST_USE bool queue_launch(Queue *queue, size_t kernel, size_t stage, size_t n_groups, size_t group,
                           Error *error);

MUST_USE bool queue_finish(Queue *queue, Error *error);

/* After a failure: waits for whatever was started, and forgets it. */
void queue_abandon(Queue *queue);

#endif
