#include "core/run/watch/stuck.h"

#include <stdlib.h>

enum { TABLE_BITS = 16, TABLE_SIZE = 1 << TABLE_BITS, MOST_USED = TABLE_SIZE / 4 * 3 };

/* A window has so many events and at least the first hits, or else the second. */
enum { WINDOW_EVENTS = 100, FEWEST_HITS = 3000, MOST_HITS = 150000 };

/* The gap after a window grows, up to so many windows. */
enum { MOST_SKIPPED = 64 };

/* A stuck pixel fires so often, in this share of the events, and so many times as often as nine in
 * ten of the pixels that fire at all. */
enum { FEWEST_FIRINGS = 20, OVER_USUAL = 5 };
#define LEAST_RATE 0.15

/* With the first share of the hits, stuck pixels cost rings. They are worth a word with the second,
 * or with the rate that follows. */
#define HARMFUL_SHARE 0.05
#define NOTABLE_SHARE 0.005
#define NOTABLE_RATE 0.5

static void count_hit(StuckWatch *watch, float x, float y) {
    uint32_t slot = (uint32_t)(mixed_with(0, x, y) >> (64U - TABLE_BITS));
    while (watch->table[slot].count > 0 && (watch->table[slot].x != x || watch->table[slot].y != y))
        slot = (slot + 1) % TABLE_SIZE;
    if (watch->table[slot].count > 0) {
        watch->table[slot].count++;
    } else if (watch->used.count < MOST_USED) {
        watch->table[slot] = (PixelCount){x, y, 1};
        watch->used.items[watch->used.count++] = slot;
    }
}

static uint32_t usual_count(const StuckWatch *watch) {
    enum { BINS = 256 };
    size_t pixels[BINS] = {0};
    for (size_t i = 0; i < watch->used.count; i++)
        pixels[LESSER(watch->table[watch->used.items[i]].count, BINS - 1)]++;
    uint32_t usual = 0;
    for (size_t below = 0; 10 * below < 9 * watch->used.count; below += pixels[usual])
        usual++;
    return usual;
}

static void judge_window(StuckWatch *watch) {
    const double least = fmax(fmax(FEWEST_FIRINGS, LEAST_RATE * (double)watch->events),
                              OVER_USUAL * usual_count(watch));
    Stuck stuck = {.span = watch->span, .source = watch->source};
    for (size_t i = 0; i < watch->used.count; i++) {
        const PixelCount pixel = watch->table[watch->used.items[i]];
        const double rate = pixel.count / (double)watch->events;
        if (pixel.count < least)
            continue;
        stuck.count++;
        stuck.share += pixel.count / (double)watch->hits;
        stuck.worst = rate > stuck.worst.rate ? (HotPixel){pixel.x, pixel.y, rate} : stuck.worst;
    }
    watch->found = stuck.share > watch->found.share ? stuck : watch->found;
    watch->judged_events = watch->events;
    watch->has_judged = true;
}

static void close_window(StuckWatch *watch) {
    judge_window(watch);
    for (size_t i = 0; i < watch->used.count; i++)
        watch->table[watch->used.items[i]].count = 0;
    const size_t gap = LESSER(watch->n_windows * (watch->n_windows + 8) / 64, MOST_SKIPPED);
    watch->n_windows++;
    watch->to_skip = gap * watch->events;
    watch->used.count = watch->events = watch->hits = watch->judged_events = 0;
}

static bool add_event(StuckWatch *watch, const Mask *mask, const Batch *batch, size_t event,
                      Error *error) {
    const ENNInput hits = batch_event_hits(batch, event);
    if (!ARRAY_RESERVE(watch->is_listed, hits.n_hits + 1, error))
        return false;
    memset(watch->is_listed.items, 0, hits.n_hits);
    for (int64_t i = batch->member_offsets[batch->ring_offsets[event]];
         i < batch->member_offsets[batch->ring_offsets[event + 1]]; i++)
        watch->is_listed.items[batch->member[i]] = true;
    for (size_t hit = 0; hit < hits.n_hits; hit++)
        if (!watch->is_listed.items[hit] && !mask_has(mask, hits.x[hit], hits.y[hit]))
            count_hit(watch, hits.x[hit], hits.y[hit]);
    watch->span = watch->events == 0 ? (Span){batch->entry[event], batch->entry[event]}
                                     : (Span){LESSER(watch->span.first, batch->entry[event]),
                                              GREATER(watch->span.last, batch->entry[event])};
    watch->events++;
    watch->hits += hits.n_hits;
    if ((watch->events >= WINDOW_EVENTS && watch->hits >= FEWEST_HITS) || watch->hits >= MOST_HITS)
        close_window(watch);
    return true;
}

/* Each input gets a window of its own at once, unless the last was too short to be judged. */
static void begin_input(StuckWatch *watch, int32_t source) {
    if (watch->events >= FEWEST_FIRINGS)
        close_window(watch);
    watch->source = source;
    watch->to_skip = watch->n_windows = 0;
}

bool stuck_add(StuckWatch *watch, const Detector *detector, const Batch *batch, Error *error) {
    const size_t count = batch->count[EVENTS];
    bool ok =
        watch->table || (ARRAY_RESERVE(watch->used, MOST_USED, error) &&
                         (watch->table = memory_new(TABLE_SIZE, sizeof *watch->table, error)));
    for (size_t event = 0; ok && event < count; event++) {
        size_t skipped = LESSER(watch->to_skip, count - event);
        while (skipped > 0 && batch->source[event + skipped - 1] > watch->source)
            skipped /= 2;
        watch->to_skip -= skipped;
        event += skipped;
        if (event == count)
            break;
        if (batch->source[event] > watch->source)
            begin_input(watch, batch->source[event]);
        if (watch->to_skip > 0)
            watch->to_skip--;
        else if (batch->status[event] == ENNRING_EVENT_GOOD &&
                 !is_repeat(&watch->repeats, batch, event))
            ok = add_event(watch, &detector->mask, batch, event, error);
    }
    return ok;
}

void stuck_end(StuckWatch *watch) {
    if (watch->events >= FEWEST_FIRINGS && watch->events > 2 * watch->judged_events)
        judge_window(watch);
}

bool stuck_report(Stuck found, Findings *findings, Error *error) {
    return (found.share < NOTABLE_SHARE && found.worst.rate < NOTABLE_RATE) ||
           note_finding(findings, CHECK_hot_pixels,
                        found.share > HARMFUL_SHARE ? VERDICT_BAD : VERDICT_DOUBTFUL, found.span,
                        MEND_BY_UPDATE, error,
                        "hot pixels that are not masked give %.1f%% of the hits. There are %zu, "
                        "and the one at (%.6g, "
                        "%.6g) fires in %.0f%% of the events",
                        100 * found.share, found.count, found.worst.x, found.worst.y,
                        100 * fmin(found.worst.rate, 1));
}

void stuck_free(StuckWatch *watch) {
    free(watch->table);
    free(watch->used.items);
    free(watch->is_listed.items);
}
