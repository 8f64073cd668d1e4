/* Append the kept rings to the batch, best first, and each one's hits in input order. */
#include "core/backends/reference/steps.h"

#include <stdlib.h>

static uint32_t owner_of(const Search *search, size_t input_position) {
    return search->hits.items[search->slot_of.items[input_position]].owner;
}

static void write_ring(const Search *search, Rank rank, Batch *batch, size_t ring) {
    const int64_t *offsets = batch->member_offsets + ring;
    const RingRow row =
        ring_row(search->method, search->rings.items[rank.ring], rank.rating, search->input.x,
                 search->input.y, batch->member + offsets[0], (uint32_t)(offsets[1] - offsets[0]));
    batch_store_ring(batch, ring, &row, &rank.features);
}

/* A ring's list in the batch's member column. */
typedef struct {
    size_t length, next;
    bool is_kept;
} List;

bool list_hits(STEP_PARAMETERS) {
    Batch *batch = search->batch;
    const size_t first_row = batch->count[RINGS];
    const size_t n_kept = search->ranking.count;
    if (!batch_resize(batch, RINGS, first_row + n_kept, error) ||
        !batch_reserve(batch, MEMBERS, batch->count[MEMBERS] + search->input.n_hits, error))
        return false;
    List *lists = memory_new(search->rings.count, sizeof *lists, error);
    if (!lists)
        return false;
    for (size_t hit = 0; hit < search->input.n_hits; hit++)
        if (owner_of(search, hit) != NO_INDEX)
            lists[owner_of(search, hit)].length++;
    for (size_t rank = 0; rank < n_kept; rank++) {
        List *list = &lists[search->ranking.items[rank].ring];
        list->is_kept = true;
        list->next = batch->count[MEMBERS];
        batch->count[MEMBERS] += list->length;

        batch->member_offsets[first_row + rank + 1] = (int64_t)batch->count[MEMBERS];
    }
    for (uint32_t hit = 0; hit < search->input.n_hits; hit++) {
        const uint32_t owner = owner_of(search, hit);
        if (owner != NO_INDEX && lists[owner].is_kept)
            batch->member[lists[owner].next++] = hit;
    }
    for (size_t rank = 0; rank < n_kept; rank++)
        write_ring(search, search->ranking.items[rank], batch, first_row + rank);
    free(lists);
    return true;
}
