#include "core/run/bursts.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static uint64_t rising_key(double time) {
    uint64_t bits;
    memcpy(&bits, &time, sizeof bits);
    return bits >> 63U ? ~bits : bits | 1ULL << 63U;
}

/* A radix sort over the bytes in which the keys differ; qsort would cost half as much as the
 * search. `hits` has room for twice the count, and the result is in one of its halves. */
static TimedHit *sort_by_time(TimedHit *hits, const double *t, size_t count) {
    TimedHit *spare = hits + count;
    uint64_t differing = 0;
    for (uint32_t i = 0; i < count; i++) {
        hits[i].key = rising_key(t[hits[i].hit]);
        differing |= hits[i].key ^ hits[0].key;
    }
    for (unsigned shift = 0; shift < 64; shift += 8) {
        if (!(differing >> shift & 0xFFU))
            continue;
        uint32_t start[257] = {0};
        for (size_t i = 0; i < count; i++)
            start[1 + (hits[i].key >> shift & 0xFFU)]++;
        for (size_t digit = 1; digit < 256; digit++)
            start[digit] += start[digit - 1];
        for (size_t i = 0; i < count; i++)
            spare[start[hits[i].key >> shift & 0xFFU]++] = hits[i];
        TimedHit *sorted = spare;
        spare = hits;
        hits = sorted;
    }
    for (size_t i = 0; i < count; i++)
        hits[i].t = t[hits[i].hit];
    return hits;
}

/* The cost of a cut before each hit: the pairs of hits, close in time, that it would part. That is
 * least among the noise, whether or not times fall on a clock's ticks. Pairs within a quarter of
 * the window, as a ring's are, count far more than those within all of it. */
static void price_cuts(TimedHit *hits, size_t count, double window) {
    static const struct {
        double share;
        int64_t weight;
    } SCALES[] = {{0.25, 16}, {1, 1}};
    for (size_t scale = 0; scale < LENGTH_OF(SCALES); scale++) {
        const double span = SCALES[scale].share * window;
        int64_t pairs = 0;
        for (size_t i = 0, first = 0, end = 0; i < count; i++) {
            hits[i].cost += SCALES[scale].weight * pairs;
            while (hits[i].t - hits[first].t > span)
                first++;
            while (end < count && hits[end].t - hits[i].t <= span)
                end++;
            pairs += (int64_t)(end - 1 - i) - (int64_t)(i - first);
        }
    }
}

/* Of equal cuts the one at the wider gap is better, and then the later. */
static bool is_no_worse(const TimedHit *later, const TimedHit *earlier) {
    if (later->cost != earlier->cost)
        return later->cost < earlier->cost;
    return later->t - later[-1].t >= earlier->t - earlier[-1].t;
}

/* The cuts that may yet be a window's best, each better than those after it. */
typedef struct {
    uint32_t *cuts;
    size_t first, end;
    size_t next; /* the hit to be looked at */
} CutList;

/* Where the burst that starts at `begin` ends: at the best cut, if hits go on past the window. */
static size_t burst_end(const TimedHit *hits, size_t begin, size_t count, double window,
                        CutList *list) {
    if (hits[count - 1].t - hits[begin].t <= window)
        return count;
    for (; hits[list->next - 1].t - hits[begin].t <= window; list->next++) {
        const TimedHit *hit = &hits[list->next];
        if (hit->t == hit[-1].t)
            continue;
        while (list->end > list->first && is_no_worse(hit, &hits[list->cuts[list->end - 1]]))
            list->end--;
        list->cuts[list->end++] = (uint32_t)list->next;
    }
    return list->cuts[list->first++];
}

static bool split_event(Bursts *bursts, ENNInput event, size_t entry, double window, Error *error) {
    Batch *batch = &bursts->pieces.batch;
    if (!ARRAY_RESERVE(bursts->by_time, 2 * event.n_hits, error) ||
        !ARRAY_RESERVE(bursts->cuts, event.n_hits, error) ||
        !ARRAY_RESERVE(bursts->burst_of, event.n_hits, error))
        return false;
    const size_t count = event.n_hits;
    TimedHit *hits = bursts->by_time.items;
    for (uint32_t hit = 0; hit < count; hit++)
        hits[hit] = (TimedHit){.t = 0, .hit = hit};
    hits = sort_by_time(hits, event.t, count);
    price_cuts(hits, count, window);
    CutList list = {bursts->cuts.items, 0, 0, 1};
    const size_t first_burst = batch->count[EVENTS];
    for (size_t begin = 0; begin < count;) {
        const size_t end = burst_end(hits, begin, count, window, &list);
        batch->count[HITS] += end - begin;
        for (; begin < end; begin++)
            bursts->burst_of.items[hits[begin].hit] = batch->count[EVENTS];
        if (!batch_close_event(batch, (int64_t)entry, error))
            return false;
    }
    /* A burst's id serves as the place of its next hit. Hits keep their input order. */
    for (size_t burst = first_burst; burst < batch->count[EVENTS]; burst++)
        batch->id[burst] = batch->hit_offsets[burst];
    for (uint32_t hit = 0; hit < event.n_hits; hit++) {

        const int64_t place = batch->id[bursts->burst_of.items[hit]]++;
        batch->x[place] = event.x[hit];
        batch->y[place] = event.y[hit];
        bursts->pieces.position.items[place] = hit;
    }
    return true;
}

bool bursts_split(Bursts *bursts, Batch *events, double window, Error *error) {
    if (!pieces_reset(&bursts->pieces, events, PART_HITS, error))
        return false;
    for (size_t entry = 0; entry < events->count[EVENTS]; entry++) {
        const ENNInput event = batch_event_hits(events, entry);
        for (size_t hit = 0; hit < event.n_hits; hit++)
            if (!isfinite(event.t[hit]))
                events->status[entry] = ENNRING_EVENT_BAD_TIME;
        if (events->status[entry] == ENNRING_EVENT_GOOD &&
            !split_event(bursts, event, entry, window, error))
            return false;
    }
    return true;
}

void bursts_free(Bursts *bursts) {
    pieces_free(&bursts->pieces);
    free(bursts->by_time.items);
    free(bursts->cuts.items);
    free(bursts->burst_of.items);
}
