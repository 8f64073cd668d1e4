/* Errors, statuses, warnings and progress. */
#ifndef ENNRING_PUBLIC_COMMON_H
#define ENNRING_PUBLIC_COMMON_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
#define ENNRING_BEGIN extern "C" {
#define ENNRING_END }
#else
#define ENNRING_BEGIN
#define ENNRING_END
#endif

ENNRING_BEGIN

#define ENNRING_API __attribute__((visibility("default")))
#define ENNRING_MUST_USE __attribute__((warn_unused_result))

/* What a call returns. */
enum {
    ENNRING_OK = 0,
    ENNRING_ERROR_ARGUMENT = 1,       /* a null pointer, a bad size, offsets that fall */
    ENNRING_ERROR_CONFIG = 2,         /* a preset, setting or option that cannot be used */
    ENNRING_ERROR_DEVICE = 3,         /* the device is absent, or an OpenCL call failed */
    ENNRING_ERROR_MEMORY = 4,         /* the host or the device ran out of memory or threads */
    ENNRING_ERROR_FILE = 5,           /* a file cannot be read or written */
    ENNRING_ERROR_NO_SUB_DEVICES = 6, /* the driver cannot confine work to `cores` units */
    ENNRING_ERROR_CANCELLED = 7,      /* your listener asked to stop */
    ENNRING_ERROR_CONDITIONS = 8      /* the events contradict the configuration */
};

/* An event's status. An event that is not good has no rings, and is no error. */
enum {
    ENNRING_EVENT_GOOD = 0,
    ENNRING_EVENT_NOT_FINITE = 1,    /* a coordinate is NaN or infinite */
    ENNRING_EVENT_TOO_FAR = 2,       /* a coordinate is past the limit */
    ENNRING_EVENT_TOO_MANY_HITS = 3, /* more than 8,388,608 */
    ENNRING_EVENT_TOO_CROWDED = 4,   /* more than 16,384 hits around one hit */
    ENNRING_EVENT_BAD_TIME = 5,      /* a time is NaN or infinite */
    ENNRING_EVENT_ALL_ZERO = 6       /* several hits, and all at exactly (0, 0) */
};

/* A track's status. One that is not good has NaN for its likelihoods, and gives no light. */
enum {
    ENNRING_TRACK_GOOD = 0,
    ENNRING_TRACK_BAD_MOMENTUM = 1, /* it is not positive, or not finite */
    ENNRING_TRACK_NOT_FINITE =
        2, /* its place, time, error or shape is not finite or not possible */
    ENNRING_TRACK_OFF_CAMERA = 3,
    ENNRING_TRACK_BAD_EVENT = 4,
    ENNRING_TRACK_OFF_MAPS = 5, /* the optics were not measured at its place */
    ENNRING_TRACK_OVER_DEAD_AREA = 6
};

/* A fit's status. A fit that is not good has NaN for its values. */
enum {
    ENNRING_FIT_GOOD = 0,
    ENNRING_FIT_SKIPPED = 1,
    ENNRING_FIT_TOO_FEW_HITS = 2,
    ENNRING_FIT_DEGENERATE = 3, /* the hits do not fix the shape: a line, or too short an arc */
    ENNRING_FIT_NO_CONVERGENCE = 4
};

typedef struct ennring_error {
    int code;
    char message[2044];
} ennring_error;

/* Its layout is fixed. Either function may be NULL. They may be called from any of a call's
 * threads, but one at a time, and must not call the library. */
typedef struct ennring_listener {
    void *context;
    void (*warn)(void *context, const char *message);
    /* `share` of the work is done, from 0 to 1. Return 0 to go on, and anything else to stop. */
    int (*progress)(void *context, double share, int64_t n_events);
} ennring_listener;

/* Says who hears of the calls that this thread makes from now on. The struct is copied. At first,
 * and with NULL, nobody does. */
ENNRING_API void ennring_listen(const ennring_listener *listener);

/* Frees a text that the library has made for you. */
ENNRING_API void ennring_text_free(char *text);

/* For a process about to die of a signal: removes unfinished outputs and scratch files. Call it
 * from a thread, not from a handler. Calls that write files then block for good. */
ENNRING_API void ennring_abandon(void);

/* The library's version, as "major.minor.patch". */
ENNRING_API const char *ennring_version(void);

ENNRING_END

#endif
