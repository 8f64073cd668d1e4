#include "core/run/pieces.h"

#include <stdlib.h>

bool pieces_reset(Pieces *pieces, const Batch *events, unsigned parts, Error *error) {
    return batch_reset(&pieces->batch, PART_ID | PART_ORIGIN | parts, error) &&
           batch_reserve(&pieces->batch, HITS, events->count[HITS], error) &&
           ARRAY_RESERVE(pieces->position, events->count[HITS], error);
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

static void append_ring(const Pieces *pieces, PieceRing found, Batch *events, size_t entry) {
    const Batch *from = &pieces->batch;
    const size_t row = events->count[RINGS]++;
    const size_t length = (size_t)from->n_hits[found.ring];
    const uint32_t *position = pieces->position.items + from->hit_offsets[found.piece];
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
    const PieceRing *one = first;
    const PieceRing *other = second;
    if (one->score != other->score)
        return one->score > other->score ? -1 : 1;
    return one->ring < other->ring ? -1 : 1;
}

bool pieces_join(Pieces *pieces, Batch *events, Error *error) {
    const Batch *found = &pieces->batch;
    if (!batch_add_parts(events,
                         (found->parts & (FOUND_PARTS | PART_FEATURES)) |
                             (events->parts & PART_TIMES ? PART_RING_TIMES : 0),
                         error) ||
        !batch_reserve(events, RINGS, found->count[RINGS], error) ||
        !batch_reserve(events, MEMBERS, found->count[MEMBERS], error) ||
        !ARRAY_RESERVE(pieces->ranking, found->count[RINGS], error))
        return false;
    PieceRing *ranking = pieces->ranking.items;
    size_t piece = 0;
    for (size_t entry = 0; entry < events->count[EVENTS]; entry++) {
        size_t count = 0;
        for (; piece < found->count[EVENTS] && (size_t)found->entry[piece] == entry; piece++) {
            if (found->status[piece] > events->status[entry])
                events->status[entry] = found->status[piece];
            for (int64_t i = found->ring_offsets[piece]; i < found->ring_offsets[piece + 1]; i++)
                ranking[count++] = (PieceRing){found->score[i], (size_t)i, piece};
        }
        qsort(ranking, count, sizeof *ranking, best_then_earliest);
        for (size_t i = 0; i < count && events->status[entry] == ENNRING_EVENT_GOOD; i++)
            append_ring(pieces, ranking[i], events, entry);
        events->ring_offsets[entry + 1] = (int64_t)events->count[RINGS];
    }
    return true;
}

void pieces_free(Pieces *pieces) {
    batch_free(&pieces->batch);
    free(pieces->position.items);
    free(pieces->ranking.items);
}
