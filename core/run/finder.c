#include "core/run/finder.h"

#include "core/model/warp.h"
#include "core/run/masking.h"

#include <stdlib.h>

Unit finder_unit(const Finder *finder, Unit stated) {
    return stated ? stated : finder->unit ? finder->unit : finder->config.length_unit;
}

void finder_prepare(Finder *finder, Unit unit) {
    if (finder->detector.unit != unit)
        detector_fill(&finder->detector, &finder->config, unit);
}

unsigned finder_parts(const Finder *finder) {
    return (FOUND_PARTS & ~(PART_CLASS | PART_PROBABILITY)) |
           (finder->config.n_classes > 0 ? PART_CLASS : 0) |
           (finder->config.finder.learned_score > 0 ? PART_PROBABILITY : 0) |
           (config_warp(&finder->config)->n_patches > 0 ? PART_CORRECTED : 0) |
           (finder->wants_features ? PART_FEATURES : 0);
}

/* For the time of the search, the warped hits stand in for the batch's own. */
static bool search(const Finder *finder, Worker *worker, Batch *batch, Error *error) {
    const Chart *warp = &finder->detector.warp;
    const size_t count = batch->count[HITS];
    if (!batch_add_parts(batch, finder_parts(finder) & ~(unsigned)PART_CORRECTED, error) ||
        (warp->n_patches > 0 && !ARRAY_RESERVE(worker->warped, 2 * count + 1, error)))
        return false;
    float *const x = batch->x;
    float *const y = batch->y;
    if (warp->n_patches > 0) {
        batch->x = worker->warped.items, batch->y = batch->x + count;
        warp_points(warp, count, x, y, batch->x, batch->y);
    }
    const size_t queue = worker->is_alone ? QUEUE_ALONE : worker->queue;
    const bool ok =
        worker->backend->find(worker->backend, queue, &finder->detector.model, batch, error);
    batch->x = x, batch->y = y;
    return ok;
}

static bool unwarp_rings(const Chart *warp, Batch *batch, Error *error) {
    if (!batch_add_parts(batch, PART_CORRECTED, error))
        return false;
    for (size_t ring = 0; ring < batch->count[RINGS]; ring++) {
        const Disc disc = unwarp_disc(warp, found_disc(batch, ring));
        batch->corrected_r[ring] = batch->ring_r[ring];
        batch->ring_x[ring] = (float)disc.centre.x;
        batch->ring_y[ring] = (float)disc.centre.y;
        batch->ring_r[ring] = (float)disc.r;
    }
    return true;
}

static bool search_bursts(const Finder *finder, Worker *worker, Batch *batch, Error *error) {
    Pieces *bursts = &worker->bursts.pieces;
    return batch->parts & PART_TIMES
               ? bursts_split(&worker->bursts, batch, finder->config.finder.time_window, error) &&
                     search(finder, worker, &bursts->batch, error) &&
                     pieces_join(bursts, batch, error)
               : search(finder, worker, batch, error);
}

static bool add_ref_ids(Batch *batch, Error *error) {
    if (!batch_add_parts(batch, PART_RING_REF_IDS, error))
        return false;
    for (size_t event = 0; event < batch->count[EVENTS]; event++) {
        const int64_t *ref_id = batch->ref_id + batch->hit_offsets[event];
        const int64_t end = batch->member_offsets[batch->ring_offsets[event + 1]];
        for (int64_t i = batch->member_offsets[batch->ring_offsets[event]]; i < end; i++)
            batch->member_ref_id[i] = ref_id[batch->member[i]];
    }
    return true;
}

/* What was never written to an HDF5 file reads as zeros. */
static void flag_blank_events(Batch *batch) {
    for (size_t event = 0; event < batch->count[EVENTS]; event++) {
        const int64_t first = batch->hit_offsets[event];
        int64_t hit = batch->hit_offsets[event + 1];
        if (hit - first < 2 || batch->ring_offsets[event + 1] > batch->ring_offsets[event])
            continue;
        while (hit > first && batch->x[hit - 1] == 0 && batch->y[hit - 1] == 0)
            hit--;
        if (hit == first && batch->status[event] == ENNRING_EVENT_GOOD)
            batch->status[event] = ENNRING_EVENT_ALL_ZERO;
    }
}

bool finder_find(const Finder *finder, Worker *worker, Error *error) {
    Batch *batch = &worker->batch;
    Pieces *unmasked = &worker->unmasked;
    const bool ok = finder->detector.mask.count > 0
                        ? take_unmasked(unmasked, batch, &finder->detector.mask, error) &&
                              search_bursts(finder, worker, &unmasked->batch, error) &&
                              pieces_join(unmasked, batch, error)
                        : search_bursts(finder, worker, batch, error);
    if (ok)
        flag_blank_events(batch);
    return ok &&
           (finder->detector.warp.n_patches == 0 ||
            unwarp_rings(&finder->detector.warp, batch, error)) &&
           (!(batch->parts & PART_REF_IDS) || add_ref_ids(batch, error));
}

void finder_close(Finder *finder) {
    for (size_t i = 0; i < finder->workers.count; i++) {
        batch_free(&finder->workers.items[i].batch);
        free(finder->workers.items[i].fetches.list.items);
        pieces_free(&finder->workers.items[i].unmasked);
        free(finder->workers.items[i].warped.items);
        bursts_free(&finder->workers.items[i].bursts);
    }
    for (size_t i = 0; i < finder->backends.count; i++)
        if (finder->backends.items[i]->close)
            finder->backends.items[i]->close(finder->backends.items[i]);
    free(finder->workers.items);
    free(finder->backends.items);
    batch_free(&finder->results);
}
