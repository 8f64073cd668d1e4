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
static const TimedHit *sort_by_time(TimedHit *hits, const double *t, size_t count) {
    TimedHit *spare = hits + count;
    uint64_t differing = 0;
    for (uint32_t i = 0; i < count; i++) {
        hits[i] = (TimedHit){rising_key(t[i]), i};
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
    return hits;
}

/* Where the burst that starts at `begin` ends. If hits go on past the window, that is at the widest
 * gap, which lies among the noise and not among the close hits of a collision. */
static size_t burst_end(const TimedHit *hits, const double *t, size_t begin, size_t count,
                        double window) {
    size_t cut = count;
    double widest = 0;
    for (size_t next = begin + 1; next < count; next++) {
        const double gap = t[hits[next].hit] - t[hits[next - 1].hit];
        if (gap >= widest) {
            widest = gap;
            cut = next;
        }
        if (t[hits[next].hit] - t[hits[begin].hit] > window)
            return cut;
    }
    return count;
}

static bool split_event(Bursts *bursts, ENNInput event, size_t entry, double window, Error *error) {
    Batch *batch = &bursts->batch;
    if (!ARRAY_RESERVE(bursts->by_time, 2 * event.n_hits, error) ||
        !ARRAY_RESERVE(bursts->burst_of, event.n_hits, error))
        return false;
    const TimedHit *hits = sort_by_time(bursts->by_time.items, event.t, event.n_hits);
    const size_t first_burst = batch->count[EVENTS];
    for (size_t begin = 0; begin < event.n_hits;) {
        const size_t end = burst_end(hits, event.t, begin, event.n_hits, window);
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
        bursts->position.items[place] = hit;
    }
    return true;
}

bool bursts_split(Bursts *bursts, Batch *events, double window, Error *error) {
    if (!batch_reset(&bursts->batch, PART_ID | PART_ORIGIN | PART_HITS, error) ||
        !batch_reserve(&bursts->batch, HITS, events->count[HITS], error) ||
        !ARRAY_RESERVE(bursts->position, events->count[HITS], error))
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
    events->ring_x[row] = from->ring_x[found.ring];
    events->ring_y[row] = from->ring_y[found.ring];
    events->ring_r[row] = from->ring_r[found.ring];
    events->chi2[row] = from->chi2[found.ring];
    events->score[row] = found.score;
    events->n_hits[row] = from->n_hits[found.ring];
    events->n_own[row] = from->n_own[found.ring];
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
    if (!batch_add_parts(events, PART_RINGS | PART_RING_TIMES, error) ||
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
    free(bursts->burst_of.items);
    free(bursts->ranking.items);
}
