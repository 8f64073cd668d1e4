/* A toy generator of events with truth, for the camera and rings of a preset's [simulation]. */
#ifndef ENNRING_SIMULATE_H
#define ENNRING_SIMULATE_H

#include "core/data/batch.h"
#include "core/method/params.h"

typedef struct {
    uint32_t seed;
    size_t collisions;          /* in a time slice; 0: one an event, without times */
    double start_time, spacing; /* of the collisions, in ns */
} Beam;

typedef struct Simulator Simulator;

/* A seed gives the same collisions with and without slices. */
MUST_USE Simulator *simulator_new(const Params *params, Beam beam, Error *error);

unsigned simulator_parts(const Simulator *simulator);

/* Appends the next event to a batch that has the simulator's parts. */
MUST_USE bool simulator_add_event(Simulator *simulator, Batch *batch, Error *error);

void simulator_free(Simulator *simulator);

#endif
