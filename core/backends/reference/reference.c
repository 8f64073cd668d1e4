#include "core/backends/reference/reference.h"

#include "core/backends/reference/steps.h"

#include <stdlib.h>

static bool find_event(Search *search, Batch *batch, int32_t *status, Error *error) {
    const Method *method = search->method;
    order_hits(search, status);
    if (*status != EVENT_GOOD)
        return true;
    search->rings.count = 0;
    for (uint32_t number = 0; number < (uint32_t)method->rounds; number++) {
        const Round round = round_plan(method, number);
        find_candidates(search, &round);
        if (!select_rings(search, &round, error))
            return false;
        refit_rings(search);
    }
    if (method->split_distance > 0 && !split_rings(search, error))
        return false;
    for (uint32_t refit = 0; refit < (uint32_t)method->final_refits; refit++)
        refit_rings(search);
    return score_rings(search, error) && list_hits(search, batch, error);
}

static bool make_room(Search *search, Error *error) {
    const size_t slots = slot_count((uint32_t)search->input.n_hits);
    return ARRAY_RESERVE(search->hits, slots, error) &&
           ARRAY_RESERVE(search->cell_start, 2 * slots, error) &&
           ARRAY_RESERVE(search->slot_of, slots, error) &&
           ARRAY_RESERVE(search->unexplained, slots, error) &&
           ARRAY_RESERVE(search->neighbours, slots, error) &&
           ARRAY_RESERVE(search->nearby, slots, error) &&
           ARRAY_RESERVE(search->candidates, slots, error);
}

bool reference_find(const Method *method, Batch *batch, Error *error) {
    Search search = {.method = method};
    bool ok = true;
    for (size_t event = 0; ok && event < batch->count[EVENTS]; event++) {
        int32_t status = EVENT_GOOD;
        search.input = batch_event_hits(batch, event);
        ok = make_room(&search, error) && find_event(&search, batch, &status, error);
        batch->ring_offsets[event + 1] = (int64_t)batch->count[RINGS];
        if (status != EVENT_GOOD)
            batch->status[event] = status;
    }
    free(search.hits.items);
    free(search.cell_start.items);
    free(search.slot_of.items);
    free(search.unexplained.items);
    free(search.neighbours.items);
    free(search.nearby.items);
    free(search.candidates.items);
    free(search.rings.items);
    free(search.ranking.items);
    return ok;
}
