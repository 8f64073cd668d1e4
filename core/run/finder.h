/* A finder: the back ends that a job uses, and the host threads that feed them. */
#ifndef ENNRING_RUN_FINDER_H
#define ENNRING_RUN_FINDER_H

#include "core/backends/backend.h"
#include "core/model/detector.h"
#include "core/run/bursts.h"

#include <ennring/finder.h>

/* What one host thread works with. */
typedef struct {
    Backend *backend;
    size_t queue, batch_hits;
    bool is_helper; /* a CPU beside GPUs: its batches shrink, so that it never holds them up */
    bool is_alone;  /* in its present job */
    Batch batch;
    Fetches fetches;
    Pieces unmasked;
    Bursts bursts;
    ARRAY(float) warped; /* the hits' x, and then their y */
} Worker;

typedef struct ennring_finder {
    Config config;
    Unit unit;               /* of hits that name none; if unknown, the configuration's */
    ennring_options options; /* without its texts */
    Detector detector;       /* its unit is unknown after a change of the keys */
    bool wants_features;
    struct Watch *watch; /* over its calls with this configuration, or NULL */
    ennring_hardware hardware;
    ARRAY(Backend *) backends;
    ARRAY(Worker) workers;
    Batch results; /* of the last ennring_find */
    ennring_rings rings;
} Finder;

/* The unit in which the finder takes hits that name `stated`. */
Unit finder_unit(const Finder *finder, Unit stated);

/* Gets the finder ready for hits in that unit. */
void finder_prepare(Finder *finder, Unit unit);

/* The parts that its search fills. */
unsigned finder_parts(const Finder *finder);

/* Adds the rings to the worker's batch, which holds hits. */
MUST_USE bool finder_find(const Finder *finder, Worker *worker, Error *error);

/* Gives up the back ends and the workers. */
void finder_close(Finder *finder);

#endif
