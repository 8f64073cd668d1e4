#include "core/run/watch/stuck.h"

#include <stdlib.h>

enum { TABLE_BITS = 16, TABLE_SIZE = 1 << TABLE_BITS };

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

static uint32_t slot_of(float x, float y) {
    return (uint32_t)(mixed_with(0, x, y) >> (64U - TABLE_BITS));
}

/* Pixels that share a slot vote for it (Boyer and Moore, 1981), so no count is ever too high. It
 * is arithmetic, since no branch could be predicted. */
static void count_hit(StuckWatch *watch, float x, float y) {
    const uint32_t slot = slot_of(x, y);
    PixelCount *pixel = &watch->table[slot];
    uint64_t place;
    memcpy(&place, (float[]){x, y}, sizeof place);
    watch->used.items[watch->used.count] = slot;
    watch->used.count += pixel->count == 0;
    const uint32_t is_same = pixel->place == place;
    const uint32_t is_held = pixel->count > 1;
    pixel->count = pixel->count * (is_same | is_held) + 1 - 2 * (is_held & ~is_same);
    pixel->place = is_held ? pixel->place : place;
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

static bool judge_window(StuckWatch *watch, Findings *findings, Error *error) {
    const double least = fmax(fmax(FEWEST_FIRINGS, LEAST_RATE * (double)watch->events),
                              OVER_USUAL * usual_count(watch));
    size_t count = 0;
    double share = 0;
    PixelCount worst = {0};
    for (size_t i = 0; i < watch->used.count; i++) {
        const PixelCount pixel = watch->table[watch->used.items[i]];
        if (pixel.count < least)
            continue;
        count++;
        share += pixel.count / (double)watch->hits;
        worst = pixel.count > worst.count ? pixel : worst;
    }
    watch->judged_events = watch->events;
    note_good(findings, CHECK_hot_pixels);
    const double rate = fmin(worst.count / (double)watch->events, 1);
    float place[2];
    memcpy(place, &worst.place, sizeof place);
    return (share < NOTABLE_SHARE && rate < NOTABLE_RATE) ||
           note_finding(findings, CHECK_hot_pixels,
                        share > HARMFUL_SHARE ? VERDICT_BAD : VERDICT_DOUBTFUL, watch->span,
                        MEND_BY_UPDATE, error,
                        "hot pixels that are not masked give %.1f%% of the hits. There are %zu, "
                        "and the one at (%.6g, %.6g) fires in %.0f%% of the events",
                        100 * share, count, place[0], place[1], 100 * rate);
}

static void empty_window(StuckWatch *watch) {
    for (size_t i = 0; i < watch->used.count; i++)
        watch->table[watch->used.items[i]].count = 0;
    watch->used.count = watch->events = watch->hits = watch->judged_events = 0;
}

static bool close_window(StuckWatch *watch, Findings *findings, Error *error) {
    const bool ok = judge_window(watch, findings, error);
    const size_t gap = LESSER(watch->n_windows * (watch->n_windows + 8) / 64, MOST_SKIPPED);
    watch->n_windows++;
    watch->to_skip = gap * watch->events;
    empty_window(watch);
    return ok;
}

static bool add_event(StuckWatch *watch, Findings *findings, EventAt at, Error *error) {
    const Batch *batch = at.batch;
    const Mask *mask = &findings->detector->mask;
    const ENNInput hits = batch_event_hits(batch, at.event);
    if (!ARRAY_RESERVE(watch->is_listed, hits.n_hits + 1, error) ||
        !ARRAY_RESERVE(watch->unlisted, hits.n_hits + 1, error))
        return false;
    uint8_t *is_listed = memset(watch->is_listed.items, 0, hits.n_hits);
    const int64_t end = batch->member_offsets[batch->ring_offsets[at.event + 1]];
    for (int64_t i = batch->member_offsets[batch->ring_offsets[at.event]]; i < end; i++)
        is_listed[batch->member[i]] = true;
    uint32_t *unlisted = watch->unlisted.items;
    size_t n_unlisted = 0;
    for (uint32_t hit = 0; hit < hits.n_hits; hit++)
        unlisted[n_unlisted] = hit, n_unlisted += !is_listed[hit];
    for (const uint32_t *hit = unlisted; hit < unlisted + n_unlisted; hit++)
        __builtin_prefetch(&watch->table[slot_of(hits.x[*hit], hits.y[*hit])]);
    for (const uint32_t *hit = unlisted; hit < unlisted + n_unlisted; hit++)
        if (mask->count == 0 || !mask_has(mask, hits.x[*hit], hits.y[*hit]))
            count_hit(watch, hits.x[*hit], hits.y[*hit]);
    watch->span.last = batch->entry[at.event];
    watch->span.first =
        watch->events++ == 0 ? watch->span.last : LESSER(watch->span.first, watch->span.last);
    watch->hits += hits.n_hits;
    const bool is_full =
        (watch->events >= WINDOW_EVENTS && watch->hits >= FEWEST_HITS) || watch->hits >= MOST_HITS;
    return !is_full || close_window(watch, findings, error);
}

/* A window that was too short to be judged goes on. */
void stuck_begin(StuckWatch *watch) {
    if (watch->events >= FEWEST_FIRINGS)
        empty_window(watch);
    if (watch->events == 0)
        memset(&watch->repeats, 0, sizeof watch->repeats);
    watch->to_skip = watch->n_windows = 0;
}

bool stuck_add(StuckWatch *watch, Findings *findings, Run run, Error *error) {
    bool ok =
        watch->table || (ARRAY_RESERVE(watch->used, TABLE_SIZE + 1, error) &&
                         (watch->table = memory_new(TABLE_SIZE, sizeof *watch->table, error)));
    for (size_t event = run.first; ok && event < run.end; event++) {
        const size_t skipped = LESSER(watch->to_skip, run.end - event);
        watch->to_skip -= skipped;
        event += skipped;
        if (event < run.end && run.batch->status[event] == ENNRING_EVENT_GOOD &&
            !is_repeat(&watch->repeats, run.batch, event))
            ok = add_event(watch, findings, (EventAt){run.batch, event}, error);
    }
    return ok;
}

bool stuck_end(StuckWatch *watch, Findings *findings, Error *error) {
    return watch->events < FEWEST_FIRINGS || watch->events <= 2 * watch->judged_events ||
           judge_window(watch, findings, error);
}

void stuck_free(StuckWatch *watch) {
    free(watch->table);
    free(watch->used.items);
    free(watch->is_listed.items);
    free(watch->unlisted.items);
}
