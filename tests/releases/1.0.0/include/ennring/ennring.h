/* libennring: finds Cherenkov rings in RICH hits.
 *
 * The library never prints, exits or installs a signal handler. It touches two process-wide
 * settings, both in ennring_finder_create:
 *  - With validation on, it turns off GSL's error handler, whose default is to abort.
 *  - PoCL installs signal handlers while it starts and compiles. The library puts yours back before
 *    it returns, so another thread must not change a handler meanwhile.
 * It sets no environment variable. PoCL finds no device unless it can write to POCL_CACHE_DIR, or
 * else to ~/.cache, and it starts a thread for each CPU unless POCL_MAX_PTHREAD_COUNT limits them.
 *
 * Structs that you fill begin with `size`, which their _INIT macro sets. Later releases add fields
 * only at the end, and read no further than `size`. A field left at zero has its default. */
#ifndef ENNRING_ENNRING_H
#define ENNRING_ENNRING_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define ENNRING_API __attribute__((visibility("default")))
#define ENNRING_MUST_USE __attribute__((warn_unused_result))

/* What a call returns. */
enum {
    ENNRING_OK = 0,
    ENNRING_ERROR_ARGUMENT = 1,      /* a null pointer, a bad size, offsets that fall */
    ENNRING_ERROR_CONFIG = 2,        /* a preset, setting or option that cannot be used */
    ENNRING_ERROR_DEVICE = 3,        /* the device is absent, or an OpenCL call failed */
    ENNRING_ERROR_MEMORY = 4,        /* the host or the device ran out of memory or threads */
    ENNRING_ERROR_FILE = 5,          /* a file cannot be read or written */
    ENNRING_ERROR_NO_SUB_DEVICES = 6 /* the driver cannot confine work to `cores` units */
};

/* An event's status. An event that is not good has no rings, and is no error. */
enum {
    ENNRING_EVENT_GOOD = 0,
    ENNRING_EVENT_NOT_FINITE = 1,    /* a coordinate is NaN or infinite */
    ENNRING_EVENT_TOO_FAR = 2,       /* a coordinate is past the limit */
    ENNRING_EVENT_TOO_MANY_HITS = 3, /* more than 8,388,608 */
    ENNRING_EVENT_TOO_CROWDED = 4,   /* more than 16,384 hits around one hit */
    ENNRING_EVENT_BAD_TIME = 5       /* a time is NaN or infinite */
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

typedef struct ennring_options {
    size_t size;
    const char *config;          /* "cbm" (the default), "mrich", "na62", or an INI file's path */
    const char *const *settings; /* n_settings strings "key=value" that override it */
    size_t n_settings;
    const char *length_unit; /* of hits and rings: "um", "mm", "cm" or "m"; default: the preset's */
    const char *device;      /* "auto" (the default), "cpu", "gpu", "all", "reference", an index */
    uint32_t cores;          /* default: all that the process may use */
    uint32_t sub_devices;    /* parts that a CPU's cores are split into; default: 1 */
    uint32_t validate;       /* not 0: fill the fit_ columns */
    uint32_t ellipse;        /* not 0: fill the fit_ and ellipse_ columns */
} ennring_options;

#define ENNRING_OPTIONS_INIT                                                                       \
    { sizeof(ennring_options), NULL, NULL, 0, NULL, NULL, 0, 0, 0, 0 }

/* Your events. Event i has the hits offsets[i] to offsets[i + 1] - 1 of each column. */
typedef struct ennring_hits {
    size_t size;
    size_t n_events;
    const int64_t *offsets; /* n_events + 1 entries that never fall; the first need not be 0 */
    const float *x, *y;
    const double *t; /* in ns, or NULL */
} ennring_hits;

#define ENNRING_HITS_INIT                                                                          \
    { sizeof(ennring_hits), 0, NULL, NULL, NULL, NULL }

/* The rings of all events, each event's best first. The library owns it, and may add fields at the
 * end. The columns are those of a result file; a column that was not asked for is NULL. */
typedef struct ennring_rings {
    size_t n_events, n_rings;
    const int32_t *status;  /* by event */
    const int64_t *offsets; /* event i has the rings offsets[i] to offsets[i + 1] - 1 */
    const float *x, *y, *r, *chi2, *score;
    const int32_t *n_hits, *n_own;
    const double *t;
    const int64_t *hit_offsets; /* ring j's hits start at hit_index[hit_offsets[j]] */
    const uint32_t *hit_index;  /* positions within the event, ascending */
    const float *fit_x, *fit_y, *fit_r, *fit_x_err, *fit_y_err, *fit_r_err, *fit_chi2, *fit_prob;
    const int32_t *fit_status;
    const float *ellipse_x, *ellipse_y, *ellipse_a, *ellipse_b, *ellipse_phi, *ellipse_chi2;
    const int32_t *ellipse_status;
} ennring_rings;

/* One event's hits: a view into the columns. Its layout is fixed. */
typedef struct ENNInput {
    size_t n_hits;
    const float *x, *y;
    const double *t;
} ENNInput;

/* One event's rings: a view into the columns. Its layout is fixed; for any other column of
 * ennring_rings, ring j of the event is row first_ring + j. */
typedef struct ENNOutput {
    size_t n_rings, first_ring;
    int32_t status;
    const float *x, *y, *r, *chi2, *score;
    const int32_t *n_hits, *n_own;
    const int64_t *hit_offsets; /* ring j's hits start at hit_index[hit_offsets[j]] */
    const uint32_t *hit_index;
} ENNOutput;

/* One thread at a time may use a finder. Different finders may run in different threads. */
typedef struct ennring_finder ennring_finder;

/* Makes a finder, which you free with ennring_finder_free. `options` may be NULL for the defaults,
 * and is not kept. On failure *finder is NULL. Here and below, `error` may be NULL; if not, it gets
 * the returned code and a message. */
ENNRING_API ENNRING_MUST_USE int ennring_finder_create(const ennring_options *options,
                                                       ennring_finder **finder,
                                                       ennring_error *error);

/* Finds the rings of `hits`, which it only reads and does not keep. *rings belongs to the finder
 * and lasts until its next ennring_find or ennring_finder_free; on failure it is NULL. */
ENNRING_API ENNRING_MUST_USE int ennring_find(ennring_finder *finder, const ennring_hits *hits,
                                              const ennring_rings **rings, ennring_error *error);

/* The device in use, in words; "auto" may have come down to "reference finder". The text lasts as
 * long as the finder. */
ENNRING_API const char *ennring_finder_device(const ennring_finder *finder);

/* Frees a finder and its rings. NULL is allowed. */
ENNRING_API void ennring_finder_free(ennring_finder *finder);

/* Views of one event, which last as long as the columns. They are empty for NULL or an event out
 * of range. Any thread may call these. */
ENNRING_API ENNInput ennring_event_hits(const ennring_hits *hits, size_t event);
ENNRING_API ENNOutput ennring_event_rings(const ennring_rings *rings, size_t event);

/* The library's version, as "major.minor.patch". */
ENNRING_API const char *ennring_version(void);

#ifdef __cplusplus
}
#endif

#endif
