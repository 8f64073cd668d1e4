/* A scaling study: what is to be measured, and what was. */
#ifndef ENNRING_APP_BENCH_STUDY_H
#define ENNRING_APP_BENCH_STUDY_H

#include "app/setup.h"

enum { MOST_STAGES = 32 };

typedef struct Point {
    const char *device; /* as for --device */
    uint32_t cores, sub_devices;
    bool is_split_each;
    const struct Point *base; /* the first of its series, which differs only in cores */

    ennring_hardware hardware;
    bool is_reference;
    int64_t n_events, n_hits;               /* of one run */
    double rate, lowest_rate, highest_rate; /* in events per second; `rate` is the median */
    double stage_seconds[MOST_STAGES];      /* per event, summed over the queues */
    uint64_t checksum;                      /* of the rings and hit lists of the loaded events */
} Point;

typedef struct {
    const Options *options;
    const Context *context;
    ennring_options finding; /* without the hardware */
    bool is_weak, is_file_to_file;
    int64_t repeats, count; /* count is 0 unless --count gives it */
    uint32_t most_cores;
    char processor[256];
    ennring_batch *events; /* those that were loaded, repeated if they are few */
    size_t n_loaded;
    ARRAY(Point) points;
} Study;

/* Measures a point in a process of its own, so that each starts the driver afresh. */
MUST_USE bool measure_point(const Study *study, Point *point, Error *error);

#endif
