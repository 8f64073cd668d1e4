/* Take back the rings that gain too little, and note how far the others explain each hit. */
#include "core/backends/reference/steps.h"

static void explain_hits(const Search *search, const Ring *ring) {
    const float per_light = explained_per_light(radius_row(search->method, search->model, ring->r));
    EACH_NEAR (near, search, ring)
        search->hits.items[near->slot].explained += explained_steps(near->light, per_light);
}

bool prune_rings(STEP_PARAMETERS) {
    const Method *method = search->method;
    Hit *hits = search->hits.items;
    for (size_t slot = 0; slot < search->hits.count; slot++)
        hits[slot].explained = 0;

    size_t n_staying = 0;
    for (size_t i = 0; i < search->rings.count; i++) {
        const Ring ring = search->rings.items[i];
        if (gain_of(search, &ring, true) > method->keep_gain * method->usual_photons) {
            search->rings.items[n_staying++] = ring;
            explain_hits(search, &ring);
        } else if (!ARRAY_PUSH(search->candidates, ((Candidate){ring, 0}), error)) {
            return false;
        }
    }
    search->rings.count = n_staying;
    for (size_t i = 0; i < search->candidates.count; i++)
        add_light(search, &search->candidates.items[i].ring, -1);

    return true;
}
