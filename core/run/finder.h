/* A finder: the devices that a job uses, and the host threads that feed them. */
#ifndef ENNRING_FINDER_H
#define ENNRING_FINDER_H

#include "core/run/bursts.h"
#include "core/backends/opencl/engine.h"
#include "core/method/params.h"

typedef struct {
    const char *device;   /* as --device; NULL is "auto" */
    uint32_t cores;       /* 0: all that the process may use */
    uint32_t sub_devices; /* 0: one */
    bool is_timed;
} FinderOptions;

/* What one host thread works with. */
typedef struct {
    Worker *worker; /* NULL: the reference finder */
    size_t batch_hits;
    bool is_helper; /* a CPU beside GPUs: its batches shrink, so that it never holds them up */
    Batch batch;
    Bursts bursts;
} Station;

typedef struct {
    Method method;
    double time_window;
    char device[1024]; /* in words */
    char driver[512];
    char warning[512]; /* what a user should hear about the choice of device, or "" */
    uint32_t cores;
    bool has_gpu;
    ARRAY(Program *) programs;
    ARRAY(Worker *) workers;
    ARRAY(Station) stations;
} Finder;

/* The number of CPUs that this process may run on. */
uint32_t allowed_cores(void);

/* For hits in `unit`. After a failure too, the finder is ended by finder_close. */
MUST_USE bool finder_open(Finder *finder, const Params *params, Unit unit,
                          const FinderOptions *options, Error *error);
void finder_close(Finder *finder);

/* Adds the rings to the station's batch, which holds hits. */
MUST_USE bool finder_find(const Finder *finder, Station *station, Error *error);

/* The device time of each stage since the last call, summed over the queues. */
void finder_take_times(Finder *finder, double seconds[STAGE_COUNT]);

#endif
