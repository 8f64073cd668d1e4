#include "core/tune/times.h"

#include <stdlib.h>

/* Spans go from a picosecond to a tenth of a second, in so many steps to each factor 2. */
enum { MOST_HITS = 200000, STEPS_AN_OCTAVE = 3, STEPS = 37 * STEPS_AN_OCTAVE };
#define SHORTEST_SPAN 1e-3

/* Half of the excess is reached at so many spreads of a Gaussian. */
#define HALF_SPREADS 1.58

/* The window has room for late light. */
#define WINDOW_SPREADS 14.0

static double span_at(double step) {
    return SHORTEST_SPAN * exp2(step / STEPS_AN_OCTAVE);
}

static Numbers times_of(const Batch *events, double *t, size_t event) {
    return (Numbers){t + events->hit_offsets[event], batch_event_hits(events, event).n_hits, 0};
}

/* Times on a clock's ticks are spread evenly over their tick, and each event's are sorted. */
static void smooth_times(const Batch *events, size_t n_events, gsl_rng *random, double *t) {
    double tick = INFINITY;
    for (size_t event = 0; event < n_events; event++) {
        Numbers own = times_of(events, t, event);
        quantile(&own, 0);
        for (size_t i = 1; i < own.count; i++)
            tick = own.items[i] > own.items[i - 1] ? fmin(tick, own.items[i] - own.items[i - 1])
                                                   : tick;
    }
    for (size_t event = 0; isfinite(tick) && event < n_events; event++) {
        Numbers own = times_of(events, t, event);
        for (size_t i = 0; i < own.count; i++)
            own.items[i] += gsl_ran_flat(random, 0, tick);
        quantile(&own, 0);
    }
}

/* Pairs of an event's hits that are closer in time than `span`, less the next as many, which noise
 * would give. */
static double excess_pairs(const Batch *events, const double *t, size_t n_events, double span) {
    double excess = 0;
    for (size_t event = 0; event < n_events; event++) {
        const int64_t end = events->hit_offsets[event + 1];
        for (int64_t hit = events->hit_offsets[event], near = hit, far = hit; hit < end; hit++) {
            while (near < end && t[near] - t[hit] <= span)
                near++;
            while (far < end && t[far] - t[hit] <= 2 * span)
                far++;
            excess += (double)(2 * near - hit - 1 - far);
        }
    }
    return excess;
}

/* The excess levels off once the span holds a collision's hits, and grows again as it reaches the
 * ends of the event. Returns the step at which it has half of that level, or NaN. */
static double half_step(const double *excess, double n_hits) {
    int level = 0;
    for (; level + 1 + STEPS_AN_OCTAVE < STEPS; level++) {
        const double growth = excess[level + STEPS_AN_OCTAVE] / excess[level];
        const double next = excess[level + 1 + STEPS_AN_OCTAVE] / excess[level + 1];
        if (excess[level] > n_hits && (growth < 1.03 || (growth < 2 && next > growth)))
            break;
    }
    if (level + 1 + STEPS_AN_OCTAVE == STEPS)
        return NAN;
    const double half = fmax(excess[level], excess[level + 1]) / 2;
    while (level > 0 && excess[level - 1] > half)
        level--;
    return level == 0 ? 0 : level - (excess[level] - half) / (excess[level] - excess[level - 1]);
}

bool measure_times(Study *study, const Batch *events, Error *error) {
    const size_t n_events =
        GREATER(events_that_fit(events->hit_offsets, events->count[EVENTS], MOST_HITS), 1);
    const size_t count = (size_t)events->hit_offsets[n_events];
    double *t = memory_new(count, sizeof *t, error);
    if (!t)
        return false;
    smooth_times(events, n_events, study->random, memcpy(t, events->t, count * sizeof *t));
    double excess[STEPS];
    for (int step = 0; step < STEPS; step++)
        excess[step] = excess_pairs(events, t, n_events, span_at(step));
    free(t);
    const double spread = span_at(half_step(excess, (double)count)) / HALF_SPREADS;
    if (spread > 0) {
        study->config.toy.time_spread = spread;
        study->config.finder.time_window = WINDOW_SPREADS * spread;
    }
    return keep_settings(study, &study->config, error);
}
