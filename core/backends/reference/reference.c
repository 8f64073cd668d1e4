#include "core/backends/reference/reference.h"

#include "core/backends/reference/steps.h"

#include <stdlib.h>

#define RUN_STEP(name, kernel, columns, condition)                                                 \
    if (search->status == EVENT_GOOD && (condition) && !name(search, round, error))                \
        return false;

static bool find_event(Search *search, Error *error) {
    const Method *method = search->method;
    search->status = EVENT_GOOD;
    search->rings.count = search->near.count = 0;
    for (uint32_t round = 0; round < (uint32_t)method->rounds; round++) {
        STEPS(RUN_STEP)
    }
    return true;
}

static bool make_room(Search *search, Error *error) {
    const size_t slots = slot_count((uint32_t)search->input.n_hits);
    return ARRAY_RESERVE(search->hits, slots, error) &&
           ARRAY_RESERVE(search->cell_start, 2 * slots, error) &&
           ARRAY_RESERVE(search->slot_of, slots, error) &&
           ARRAY_RESERVE(search->open, slots, error) &&
           ARRAY_RESERVE(search->neighbours, slots, error) &&
           ARRAY_RESERVE(search->nearby, slots, error);
}

static bool find(Backend *backend, size_t queue, const Model *model, Batch *batch, Error *error) {
    (void)backend, (void)queue;
    Search search = {.model = model, .method = &model->method, .batch = batch};
    bool ok = true;
    for (size_t event = 0; ok && event < batch->count[EVENTS]; event++) {
        search.input = batch_event_hits(batch, event);
        ok = make_room(&search, error) && find_event(&search, error);
        batch->ring_offsets[event + 1] = (int64_t)batch->count[RINGS];
        if (search.status != EVENT_GOOD)
            batch->status[event] = search.status;
    }
    free(search.hits.items);
    free(search.cell_start.items);
    free(search.slot_of.items);
    free(search.open.items);
    free(search.near.items);
    free(search.neighbours.items);
    free(search.nearby.items);
    free(search.candidates.items);
    free(search.proposals.items);
    free(search.rings.items);
    free(search.ranking.items);
    return ok;
}

Backend REFERENCE_BACKEND = {.find = find};
