/* What the simulator's files share. */
#ifndef ENNRING_ANALYSIS_SIMULATE_SIMULATOR_H
#define ENNRING_ANALYSIS_SIMULATE_SIMULATOR_H

#include "core/base/memory.h"
#include "core/data/stream.h"
#include "core/model/warp.h"

#include <ennring/analysis.h>
#include <gsl/gsl_randist.h>

typedef struct {
    float x, y;
    int32_t label;
    uint32_t arrival; /* random: the first photon on a pixel makes its hit */
} Photon;

typedef struct {
    Source source;
    Config config;
    const ToyKeys *keys;
    ennring_beam beam;
    gsl_rng *random, *clock, *tracker;   /* apart, so that times and tracks change no hit */
    gsl_ran_discrete_t *cells[N_LAYERS]; /* draw a cell of the map by its level; NULL without one */
    int64_t n_events, n_collisions;
    ARRAY(Photon) photons;
} Simulator;

/* camera.c. A point is on the first camera; `side` is -1 for the second. */
MUST_USE bool add_photon(Simulator *simulator, Point point, double side, int32_t label,
                         Error *error);
MUST_USE bool add_noise(Simulator *simulator, Error *error);
MUST_USE bool read_out(Simulator *simulator, Batch *batch, Error *error);
MUST_USE bool add_cluster(Simulator *simulator, Point centre, double side, double mean_hits,
                          Error *error);
double pick_side(Simulator *simulator);
Point near(Simulator *simulator, Point centre, double spread_x, double spread_y);
Point anywhere(Simulator *simulator, Layer layer);

/* The time of the present collision. */
double collision_time(const Simulator *simulator);

/* rings.c */
MUST_USE bool add_all_rings(Simulator *simulator, Batch *batch, Error *error);

#endif
