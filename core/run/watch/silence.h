/* Watches for live cells of the map that have no hits although they should. */
#ifndef ENNRING_RUN_WATCH_SILENCE_H
#define ENNRING_RUN_WATCH_SILENCE_H

#include "core/run/watch/findings.h"

/* Zero it at first. */
typedef struct {
    float due[OUTSIDE_CELL + 1]; /* the tracks' photons that a cell has missed since its last hit */
    int64_t since[OUTSIDE_CELL + 1]; /* the events that were taken up to that hit */
    int64_t n_events;
    double seen, as_pions; /* the photons of the recent tracks, and those that pions would give */
    double blinded;        /* of the recent tracks, those whose rings fall on silent cells */
} SilenceWatch;

/* Whether it has missed so many photons. */
bool is_silent(const SilenceWatch *watch, size_t cell, double photons);

/* Takes an event with PART_PID. */
MUST_USE bool silence_add(SilenceWatch *watch, Findings *findings, EventAt at, Error *error);

#endif
