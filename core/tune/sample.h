/* The events, in the form that the other steps take. */
#ifndef ENNRING_TUNE_SAMPLE_H
#define ENNRING_TUNE_SAMPLE_H

#include "core/tune/study.h"

/* Reads enough good events. */
MUST_USE bool load_events(Source *source, Batch *events, Error *error);

/* Sets time_window, and the toy's spread, from events with times. */
MUST_USE bool measure_times(Study *study, const Batch *events, Error *error);

/* The hits and the truth of those events, cut into bursts if they have times. */
MUST_USE bool take_sample(const Config *config, Batch *events, Batch *sample, Error *error);

/* An empty batch for events like those, and a true ring of one batch appended to another. */
MUST_USE bool start_like(Batch *batch, const Batch *model, Error *error);
MUST_USE bool copy_true_ring(const Batch *from, size_t ring, Batch *to, Error *error);

/* Copies the hits for which `is_dropped` is 0, with their truth. */
MUST_USE bool drop_hits(const Batch *events, const uint8_t *is_dropped, Batch *kept, Error *error);

/* Events of as many hits, each drawn from any event: the occupancy stays, and the rings go. */
MUST_USE bool mix_hits(const Batch *events, gsl_rng *random, Batch *mixed, Error *error);

/* Draws for each hit one of the true circles that may have made it, or noise. */
MUST_USE bool label_by_circles(const Study *study, Batch *events, Error *error);

/* The true rings, as results with the highest score. */
MUST_USE bool rings_of_truth(const Batch *events, Batch *results, Error *error);

#endif
