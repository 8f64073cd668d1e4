/* What the OpenCL drivers, and PoCL above all, need of the process. */
#ifndef ENNRING_BACKENDS_OPENCL_DRIVERS_H
#define ENNRING_BACKENDS_OPENCL_DRIVERS_H

#include "core/base/error.h"

/* Fails in the child of a process that had started the drivers: their threads are gone. */
MUST_USE bool drivers_check(Error *error);

/* Bracket the start of the drivers and the building of kernels. One thread does so at a time, since
 * PoCL finds no device for a thread that comes while it starts; and the signal handlers that its
 * compiler installs are taken out again. If PoCL has not started, it gets `threads` at most, and a
 * cache. */
MUST_USE bool drivers_enter(uint32_t threads, bool wants_inline, Error *error);
void drivers_leave(void);

/* Whether PoCL was asked to add its device that runs a kernel in the calling thread. Every command
 * to its usual device wakes all of its threads, which takes longer than a small event. */
bool drivers_have_inline_device(void);

/* The variable that limits PoCL's threads. */
#define THREAD_LIMIT "POCL_MAX_PTHREAD_COUNT"

/* PoCL and its compiler abort when memory runs out. So under a tight limit, `start` is first tried
 * in a process of its own, which also fills the cache. Fails if that process dies, or if `start`
 * says that it got no device: a driver that only just gives up may well abort the next time. */
MUST_USE bool drivers_rehearse(bool (*start)(void *context), void *context, Error *error);

/* For a process that is not ours to fork: fails unless the limit leaves the driver much room. */
MUST_USE bool drivers_have_room(uint32_t threads, Error *error);

/* Why there may be no device, as the end of a sentence. */
void drivers_explain_absence(char *text, size_t size);

/* Removes a cache that only this process uses. */
void drivers_clean_up(void);

#endif
