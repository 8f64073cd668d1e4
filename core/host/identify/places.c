/* The hits and rings of an event, in an order in which those near an emitter are soon found. */
#include "core/host/identify/event.h"

#include <stdlib.h>

/* The order of the hits in the input then cannot change a bit. */
static bool is_before(const Place *one, const Place *other) {
    return one->key != other->key ? one->key < other->key
           : one->y != other->y   ? one->y < other->y
                                  : one->x < other->x;
}

static int by_key(const void *one, const void *other) {
    return is_before(other, one) - is_before(one, other);
}

/* Into as many buckets as there are places, and then within each. qsort alone would cost as much as
 * the likelihoods. */
static void sort_into(Event *event, Places *sorted, size_t count) {
    enum { MOST_INSERTED = 32 };
    const Place *places = event->unsorted.items;
    uint32_t *ends = memset(event->buckets.items, 0, (count + 1) * sizeof *ends);
    double low = INFINITY;
    double high = -INFINITY;
    for (size_t i = 0; i < count; i++)
        low = LESSER(low, places[i].key), high = GREATER(high, places[i].key);
    const double scale =
        high - low > 1e-30 && high - low < 1e30 ? (double)(count - 1) / (high - low) : 0;
    low = scale > 0 ? low : 0;
    for (size_t i = 0; i < count; i++)
        ends[1 + (int64_t)((places[i].key - low) * scale)]++;
    for (size_t i = 1; i < count; i++)
        ends[i] += ends[i - 1];
    for (size_t i = 0; i < count; i++)
        sorted->items[ends[(int64_t)((places[i].key - low) * scale)]++] = places[i];
    for (size_t bucket = 0, first = 0; bucket < count; first = ends[bucket++]) {
        if (ends[bucket] - first > MOST_INSERTED)
            qsort(sorted->items + first, ends[bucket] - first, sizeof(Place), by_key);
        for (size_t i = first + 1; i < ends[bucket]; i++) {
            const Place place = sorted->items[i];
            size_t at = i;
            for (; at > first && is_before(&place, &sorted->items[at - 1]); at--)
                sorted->items[at] = sorted->items[at - 1];
            sorted->items[at] = place;
        }
    }
    sorted->count = count;
}

const Place *first_near(const Event *event, const Places *places, const Emitter *emitter,
                        double reach, double *last) {
    const double middle = event->has_times ? emitter->t : emitter->x;
    const double half = event->has_times ? event->detector->time_window / 2 : reach;
    size_t low = 0;
    for (size_t high = places->count; low < high;) {
        const size_t between = (low + high) / 2;
        if (places->items[between].key < middle - half)
            low = between + 1;
        else
            high = between;
    }
    *last = middle + half;
    return places->items + low;
}

bool sort_places(Event *event, size_t index, Error *error) {
    const Batch *batch = event->batch;
    const ENNInput hits = batch_event_hits(batch, index);
    const size_t n_rings = (size_t)batch->ring_offsets[index + 1] - event->first_ring;
    const size_t most = GREATER(hits.n_hits, n_rings) + 1;
    if (!ARRAY_RESERVE(event->unsorted, most, error) ||
        !ARRAY_RESERVE(event->buckets, most, error) ||
        !ARRAY_RESERVE(event->hits, hits.n_hits + 1, error) ||
        !ARRAY_RESERVE(event->rings, n_rings + 1, error) ||
        !ARRAY_RESERVE(event->is_claimed, n_rings + 1, error) ||
        !ARRAY_RESERVE(event->light, hits.n_hits + 1, error) ||
        !ARRAY_RESERVE(event->unowned, hits.n_hits + 1, error))
        return false;
    event->spare_hit = (uint32_t)hits.n_hits;
    event->light.items[hits.n_hits] = 0;
    Place *places = event->unsorted.items;
    size_t count = 0;
    for (uint32_t hit = 0; hit < hits.n_hits; hit++) {
        event->light.items[hit] = 0;
        event->unowned.items[hit] = 1;
        if (!mask_has(&event->detector->mask, hits.x[hit], hits.y[hit]))
            places[count++] = (Place){event->has_times ? hits.t[hit] : hits.x[hit], hits.x[hit],
                                      hits.y[hit], hit};
    }
    sort_into(event, &event->hits, count);
    Place *sorted = event->hits.items;
    event->hits.count = LESSER(count, 1);
    for (size_t i = 1; i < count; i++)
        if (is_before(&sorted[event->hits.count - 1], &sorted[i]))
            sorted[event->hits.count++] = sorted[i];

    for (uint32_t ring = 0; ring < n_rings; ring++) {
        const size_t row = event->first_ring + ring;
        places[ring] = (Place){event->has_times ? batch->ring_t[row] : batch->ring_x[row],
                               batch->ring_x[row], batch->ring_y[row], ring};
        event->is_claimed.items[ring] = false;
        for (int64_t i = batch->member_offsets[row]; i < batch->member_offsets[row + 1]; i++)
            event->unowned.items[batch->member[i]] = 0;
    }
    sort_into(event, &event->rings, n_rings);
    return true;
}
