/* The events, in the form that the other steps take. */
#ifndef ENNRING_TUNE_SAMPLE_H
#define ENNRING_TUNE_SAMPLE_H

#include "core/tune/study.h"

/* Reads enough good events. */
MUST_USE bool load_events(Source *source, Batch *events, Error *error);

/* The hits and the truth of those events, cut into bursts if they have times. */
MUST_USE bool take_sample(const Config *config, Batch *events, Batch *sample, Error *error);

/* An empty batch for events like those, and a true ring of one batch appended to another. */
MUST_USE bool start_like(Batch *batch, const Batch *model, Error *error);
MUST_USE bool copy_true_ring(const Batch *from, size_t ring, Batch *to, Error *error);

/* Copies the hits for which `is_dropped` is 0, with their truth. */
MUST_USE bool drop_hits(const Batch *events, const uint8_t *is_dropped, Batch *kept, Error *error);

/* The same events, cut into squares of that side, each of which is mirrored in its place. Rings
 * of that radius go, even those that stay in one place. The occupancy stays, and so does most of
 * what is smaller: clusters, streaks and small rings. */
MUST_USE bool scramble_hits(const Batch *events, double side, gsl_rng *random, Batch *scrambled,
                            Error *error);

/* Events of as many hits, each drawn from any event, and then scrambled, since a beam's ring would
 * stay. Only the occupancy is left. */
MUST_USE bool make_ringless(const Config *config, const Batch *events, gsl_rng *random,
                            Batch *ringless, Error *error);

#endif
