/* Watches for pixels that stick. It counts the hits that no ring lists, in windows of events that
 * lie ever further apart. So the pixels under a beam's ring are never taken for hot. */
#ifndef ENNRING_RUN_WATCH_STUCK_H
#define ENNRING_RUN_WATCH_STUCK_H

#include "core/base/memory.h"
#include "core/run/watch/findings.h"
#include "core/run/watch/repeats.h"

typedef struct {
    float x, y;
    uint32_t count;
} PixelCount;

/* Of a window: its stuck pixels, their share of its hits, and the worst of them. */
typedef struct {
    Span span;
    int32_t source;
    size_t count;
    double share;
    HotPixel worst;
} Stuck;

/* Zero it at first, and end it by stuck_free. */
typedef struct {
    PixelCount *table;
    ARRAY(uint32_t) used;
    ARRAY(uint8_t) is_listed;
    Span span;
    size_t events, hits, judged_events; /* of the present window */
    size_t n_windows, to_skip;
    int32_t source;
    Repeats repeats;
    bool has_judged;
    Stuck found; /* the worst that is not yet reported */
} StuckWatch;

/* It reports nothing, so batches may come out of turn, one at a time. */
MUST_USE bool stuck_add(StuckWatch *watch, const Detector *detector, const Batch *batch,
                        Error *error);

/* Judges a window that is not yet full. */
void stuck_end(StuckWatch *watch);

MUST_USE bool stuck_report(Stuck found, Findings *findings, Error *error);
void stuck_free(StuckWatch *watch);

#endif
