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

static bool split_event(Bursts *bursts, ENNInput event, size_t entry, double window,
                        const Mask *mask, Error *error) {
    Batch *batch = &bursts->batch;
    if (!ARRAY_RESERVE(bursts->by_time, 2 * event.n_hits, error) ||
        !ARRAY_RESERVE(bursts->cuts, event.n_hits, error) ||
        !ARRAY_RESERVE(bursts->burst_of, event.n_hits, error))
        return false;
    TimedHit *hits = bursts->by_time.items;
    size_t count = 0;
    for (uint32_t hit = 0; hit < event.n_hits; hit++) {
        bursts->burst_of.items[hit] = SIZE_MAX;
        if (!mask_has(mask, event.x[hit], event.y[hit]))
            hits[count++] = (TimedHit){.t = 0, .hit = hit};
    }
    if (event.t) {
        hits = sort_by_time(hits, event.t, count);
        price_cuts(hits, count, window);
    }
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
        if (bursts->burst_of.items[hit] == SIZE_MAX)
            continue;
        const int64_t place = batch->id[bursts->burst_of.items[hit]]++;
        batch->x[place] = event.x[hit];
        batch->y[place] = event.y[hit];
        bursts->position.items[place] = hit;
    }
    return true;
}

bool bursts_split(Bursts *bursts, Batch *events, double window, const Mask *mask, Error *error) {
    if (!batch_reset(&bursts->batch, PART_ID | PART_ORIGIN | PART_HITS, error) ||
        !batch_reserve(&bursts->batch, HITS, events->count[HITS], error) ||
        !ARRAY_RESERVE(bursts->position, events->count[HITS], error))
        return false;
    for (size_t entry = 0; entry < events->count[EVENTS]; entry++) {
        const ENNInput event = batch_event_hits(events, entry);
        for (size_t hit = 0; event.t && hit < event.n_hits; hit++)
            if (!isfinite(event.t[hit]))
                events->status[entry] = ENNRING_EVENT_BAD_TIME;
        if (events->status[entry] == ENNRING_EVENT_GOOD &&
            !split_event(bursts, event, entry, window, mask, error))
            return false;
    }
    return true;
}

/* Summed in whole steps from the earliest, so that the order of the hits cannot change a bit. */
static double mean_time(const double *t, const uint32_t *hits, size_t count) {
    double earliest = INFINITY;
    double latest = -INFINITY;
    for (size_t i = 0; i < count; i++) {
        earliest = t[hits[i]] < earliest ? t[hits[i]] : earliest;
        latest = t[hits[i]] > latest ? t[hits[i]] : latest;
    }
    const double step = (latest - earliest) * 0x1p-38;
    int64_t steps = 0;
    for (size_t i = 0; i < count && step >= 0x1p-1000; i++)
        steps += (int64_t)((t[hits[i]] - earliest) / step);
    return earliest + step * ((double)steps / (double)count);
}

#define COPY_FIELD(field, type, level, into, part, path, quantity)                                 \
    if (from->parts & (part))                                                                      \
        events->field[row] = from->field[found.ring];

static void append_ring(const Bursts *bursts, BurstRing found, Batch *events, size_t entry) {
    const Batch *from = &bursts->batch;
    const size_t row = events->count[RINGS]++;
    const size_t length = (size_t)from->n_hits[found.ring];
    const uint32_t *position = bursts->position.items + from->hit_offsets[found.burst];
    const uint32_t *members = from->member + from->member_offsets[found.ring];
    uint32_t *list = events->member + events->count[MEMBERS];
    for (size_t i = 0; i < length; i++)
        list[i] = position[members[i]];
    events->count[MEMBERS] += length;
    events->member_offsets[row + 1] = (int64_t)events->count[MEMBERS];
    RING_COLUMNS(COPY_FIELD)
    FEATURE_COLUMNS(COPY_FIELD)
    if (events->parts & PART_RING_TIMES)
        events->ring_t[row] = mean_time(events->t + events->hit_offsets[entry], list, length);
}

static int best_then_earliest(const void *first, const void *second) {
    const BurstRing *one = first;
    const BurstRing *other = second;
    if (one->score != other->score)
        return one->score > other->score ? -1 : 1;
    return one->ring < other->ring ? -1 : 1;
}

bool bursts_join(Bursts *bursts, Batch *events, Error *error) {
    const Batch *found = &bursts->batch;
    if (!batch_add_parts(events,
                         (found->parts & (FOUND_PARTS | PART_FEATURES)) |
                             (events->parts & PART_TIMES ? PART_RING_TIMES : 0),
                         error) ||
        !batch_reserve(events, RINGS, found->count[RINGS], error) ||
        !batch_reserve(events, MEMBERS, found->count[MEMBERS], error) ||
        !ARRAY_RESERVE(bursts->ranking, found->count[RINGS], error))
        return false;
    BurstRing *ranking = bursts->ranking.items;
    size_t burst = 0;
    for (size_t entry = 0; entry < events->count[EVENTS]; entry++) {
        size_t count = 0;
        for (; burst < found->count[EVENTS] && (size_t)found->entry[burst] == entry; burst++) {
            if (found->status[burst] > events->status[entry])
                events->status[entry] = found->status[burst];
            for (int64_t i = found->ring_offsets[burst]; i < found->ring_offsets[burst + 1]; i++)
                ranking[count++] = (BurstRing){found->score[i], (size_t)i, burst};
        }
        qsort(ranking, count, sizeof *ranking, best_then_earliest);
        for (size_t i = 0; i < count && events->status[entry] == ENNRING_EVENT_GOOD; i++)
            append_ring(bursts, ranking[i], events, entry);
        events->ring_offsets[entry + 1] = (int64_t)events->count[RINGS];
    }
    return true;
}

void bursts_free(Bursts *bursts) {
    batch_free(&bursts->batch);
    free(bursts->position.items);
    free(bursts->by_time.items);
    free(bursts->cuts.items);
    free(bursts->burst_of.items);
    free(bursts->ranking.items);
}
