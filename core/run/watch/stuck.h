/* Watches for pixels that stick. It counts the hits that no ring lists, in windows of events that
 * lie ever further apart. So the pixels under a beam's ring are never taken for hot. */
#ifndef ENNRING_RUN_WATCH_STUCK_H
#define ENNRING_RUN_WATCH_STUCK_H

#include "core/base/memory.h"
#include "core/run/watch/findings.h"
#include "core/run/watch/repeats.h"

typedef struct {
    uint64_t place; /* the bits of x and y */
    uint32_t count;
} PixelCount;

/* Zero it at first, and end it by stuck_free. */
typedef struct {
    PixelCount *table;
    ARRAY(uint32_t) used;
    ARRAY(uint8_t) is_listed;
    ARRAY(uint32_t) unlisted;
    Span span;
    size_t events, hits, judged_events; /* of the present window */
    size_t n_windows, to_skip;
    Repeats repeats;
} StuckWatch;

/* Before each file. */
void stuck_begin(StuckWatch *watch);

MUST_USE bool stuck_add(StuckWatch *watch, Findings *findings, Run run, Error *error);

/* Judges a window that is not yet full. */
MUST_USE bool stuck_end(StuckWatch *watch, Findings *findings, Error *error);

void stuck_free(StuckWatch *watch);

#endif
