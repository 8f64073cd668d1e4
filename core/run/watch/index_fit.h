/* The refractive index that some tracks' measured angles fit, whatever their species are. */
#ifndef ENNRING_RUN_WATCH_INDEX_FIT_H
#define ENNRING_RUN_WATCH_INDEX_FIT_H

#include "core/data/batch.h"
#include "core/model/particles.h"

/* The n^2 - 1 that a track's angle gives as each species, and its error. */
typedef struct {
    float squares[N_SPECIES], error;
} IndexSample;

/* Whether a track of a batch with PART_PID has a clear angle in that radiator. */
bool index_sample(const Batch *batch, size_t track, size_t radiator, IndexSample *sample);

typedef struct {
    double refractivity, error; /* of n - 1 */
    /* The log-likelihood for each track that it gains over any index that is harmlessly near the
     * radiator's. */
    double gain;
} IndexFit;

IndexFit index_fit(const IndexSample *samples, size_t count, const Radiator *radiator);

#endif
