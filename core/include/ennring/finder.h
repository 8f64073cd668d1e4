/* The ring finder, and the devices that it runs on. */
#ifndef ENNRING_PUBLIC_FINDER_H
#define ENNRING_PUBLIC_FINDER_H

#include <ennring/config.h>
#include <ennring/stream.h>

ENNRING_BEGIN

typedef struct ennring_options {
    size_t size;
    const char *config;          /* a preset's name, "cbm" by default, or an INI file's path */
    const char *const *settings; /* n_settings strings "key=value" that override it */
    size_t n_settings;
    const char *length_unit; /* of hits and rings: "um", "mm", "cm" or "m"; default: the preset's */
    const char *device;      /* "auto" (the default), "cpu", "gpu", "all", "reference", an index */
    uint32_t cores;          /* default: all that the process may use */
    uint32_t sub_devices;    /* parts that a CPU's cores are split into; default: 1 */
    uint32_t validate;       /* not 0: fill the fit_ columns */
    uint32_t ellipse;        /* not 0: fill the fit_ and ellipse_ columns */
    const ennring_config *configuration; /* takes the place of `config` */
    uint32_t validate_every; /* validate only events whose position is a multiple of this */
    uint32_t batch_size;     /* the most events that are searched together */
    uint32_t strict;         /* not 0: a bad event is an error */
    uint32_t timed;          /* not 0: keep times for ennring_finder_take_times; it slows a GPU */
    /* Not 0: no other finder of this process will use more cores. The driver then starts no more
     * threads than `cores`, which makes small calls faster and needs no sub-devices. Under a tight
     * limit on memory, it is first tried in a forked process. */
    uint64_t owns_process;
    uint64_t
        lenient; /* not 0: events that contradict the configuration give a warning, and no error */
} ennring_options;

#define ENNRING_OPTIONS_INIT                                                                       \
    { sizeof(ennring_options), NULL, NULL, 0, NULL, NULL, 0, 0, 0, 0, NULL, 0, 0, 0, 0, 0, 0 }

/* Different finders may run in different threads. In the child of a fork, a finder that uses OpenCL
 * gives ENNRING_ERROR_DEVICE, and "auto" makes a reference finder, once the parent has started the
 * drivers. */
typedef struct ennring_finder ennring_finder;

/* It builds the kernels, so keep it. `options` is not kept. */
ENNRING_API ENNRING_MUST_USE int ennring_finder_create(const ennring_options *options,
                                                       ennring_finder **finder,
                                                       ennring_error *error);

/* Changes the keys for later calls, and builds nothing. The finder takes a copy of `config`, if
 * that is not NULL, and then the settings, each "key=value". After a failure it is as it was. */
ENNRING_API ENNRING_MUST_USE int ennring_finder_configure(ennring_finder *finder,
                                                          const ennring_config *config,
                                                          const char *const *settings,
                                                          size_t n_settings, ennring_error *error);

/* It lasts until the finder is configured or freed. */
ENNRING_API const ennring_config *ennring_finder_config(const ennring_finder *finder);

/* Finds the rings of `hits`, which it only reads and does not keep. *rings belongs to the finder
 * and lasts until its next ennring_find or ennring_finder_free; on failure it is NULL. */
ENNRING_API ENNRING_MUST_USE int ennring_find(ennring_finder *finder, const ennring_hits *hits,
                                              const ennring_rings **rings, ennring_error *error);

/* The same, with results that are yours. Events that name their unit get results in that unit. */
ENNRING_API ENNRING_MUST_USE int ennring_find_batch(ennring_finder *finder,
                                                    const ennring_batch *events,
                                                    ennring_batch **results, ennring_error *error);

/* Finds the rings of all that is left to read, in bounded memory, and does not commit. `writer` and
 * `totals` may be NULL. */
ENNRING_API ENNRING_MUST_USE int ennring_find_stream(ennring_finder *finder, ennring_reader *events,
                                                     ennring_writer *writer, ennring_totals *totals,
                                                     ennring_error *error);

/* The device in use, in words; "auto" may have come down to "reference finder". The text lasts as
 * long as the finder. */
ENNRING_API const char *ennring_finder_device(const ennring_finder *finder);

/* The library owns it, and may add fields at the end. */
typedef struct ennring_hardware {
    char device[1024], driver[512];
    uint32_t cores, has_gpu, has_cpu; /* the reference finder has neither */
} ennring_hardware;

ENNRING_API const ennring_hardware *ennring_finder_hardware(const ennring_finder *finder);

/* The name of a kernel or transfer that a timed finder times, or NULL past the last. */
ENNRING_API const char *ennring_stage_name(size_t stage);

/* The device's time in the first `n_stages` stages since the last call, summed over the queues. A
 * time that cannot be measured is NaN. */
ENNRING_API void ennring_finder_take_times(ennring_finder *finder, double *seconds,
                                           size_t n_stages);

/* Frees a finder, and the rings of its last ennring_find. */
ENNRING_API void ennring_finder_free(ennring_finder *finder);

/* Set `size`; the library fills the rest. */
typedef struct ennring_device {
    size_t size;
    char name[256], platform[256], driver[256];
    uint32_t is_cpu;    /* all others are used as GPUs are */
    uint32_t is_exact;  /* it rounds as IEEE 754 asks, so it gives the reference finder's bits */
    uint32_t can_split; /* into sub-devices */
    uint32_t units;
    uint64_t memory, largest_buffer;
} ennring_device;

/* Counts the OpenCL devices, and describes the first `room` of them. The first gives the size of
 * all. */
ENNRING_API ENNRING_MUST_USE int ennring_list_devices(ennring_device *devices, size_t room,
                                                      size_t *count, ennring_error *error);

/* The number of CPUs that this process may run on. */
ENNRING_API uint32_t ennring_allowed_cores(void);

ENNRING_END

#endif
