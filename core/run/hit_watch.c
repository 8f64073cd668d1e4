#include "core/run/hit_watch.h"

#include "core/base/memory.h"

#include <gsl/gsl_statistics_double.h>
#include <stdlib.h>

enum { SAMPLE_HITS = 4000, MOST_EVENT_HITS = 20000 };

/* Of a long time slice, the earliest hits. */
static bool add_event(Batch *sample, ENNInput hits, Error *error) {
    double latest = INFINITY;
    if (hits.t && hits.n_hits > SAMPLE_HITS) {
        double *times = memory_new(hits.n_hits, sizeof *times, error);
        if (!times)
            return false;
        latest = gsl_stats_select(memcpy(times, hits.t, hits.n_hits * sizeof *times), 1,
                                  hits.n_hits, SAMPLE_HITS);
        free(times);
    }
    const size_t most = LESSER(hits.n_hits, MOST_EVENT_HITS);
    size_t *count = &sample->count[HITS];
    const size_t end = *count + most;
    if (!batch_reserve(sample, HITS, end, error))
        return false;
    for (size_t hit = 0; hit < hits.n_hits && *count < end; hit++) {
        if (hits.t && hits.t[hit] > latest)
            continue;
        if (hits.t)
            sample->t[*count] = hits.t[hit];
        sample->x[*count] = hits.x[hit];
        sample->y[(*count)++] = hits.y[hit];
    }
    return batch_close_event(sample, 0, error);
}

bool hit_watch_add(HitWatch *watch, double min_hits, const Batch *batch, Error *error) {
    Batch *sample = &watch->sample;
    if (!sample->parts &&
        !batch_reset(sample, PART_ID | PART_ORIGIN | PART_HITS | (batch->parts & PART_TIMES),
                     error))
        return false;
    watch->n_listed += (int64_t)batch->count[MEMBERS];
    for (size_t event = 0;
         event < batch->count[EVENTS] &&
         (sample->count[HITS] < SAMPLE_HITS || watch->n_searchable < FEWEST_BARREN_EVENTS);
         event++) {
        const ENNInput hits = batch_event_hits(batch, event);
        if (batch->status[event] != ENNRING_EVENT_GOOD || (double)hits.n_hits < 2 * min_hits)
            continue;
        watch->n_searchable++;
        if (sample->count[HITS] < SAMPLE_HITS && !add_event(sample, hits, error))
            return false;
    }
    return true;
}
