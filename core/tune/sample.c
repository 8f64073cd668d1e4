#include "core/tune/sample.h"

#include "core/run/bursts.h"

#include <gsl/gsl_statistics_float.h>
#include <stdlib.h>

enum { MOST_EVENTS = 200000, MOST_HITS = 8000000, FEWEST_BURST_HITS = 5 };

static bool copy_hit(const Batch *from, size_t hit, Batch *to, Error *error) {
    const size_t row = to->count[HITS];
    if (row + 1 >= to->capacity[COLUMN_x] && !batch_reserve(to, HITS, row + 2, error))
        return false;
    to->count[HITS]++;
    to->x[row] = from->x[hit];
    to->y[row] = from->y[hit];
    if (to->parts & PART_LABELS)
        to->label[row] = from->label[hit];
    return true;
}

bool copy_true_ring(const Batch *from, size_t ring, Batch *to, Error *error) {
    const size_t row = to->count[TRUE_RINGS];
    if (!batch_resize(to, TRUE_RINGS, row + 1, error))
        return false;
    for (size_t i = 0; i < COLUMN_COUNT; i++)
        if (COLUMNS[i].level == TRUE_RINGS)
            memcpy(batch_values(to, i, row), batch_values(from, i, ring), COLUMNS[i].size);
    return true;
}

bool start_like(Batch *batch, const Batch *model, Error *error) {
    return batch_reset(batch,
                       PART_ID | PART_ORIGIN |
                           (model->parts & (PART_HITS | PART_LABELS | PART_TRUTH)),
                       error) &&
           batch_reserve(batch, HITS, model->count[HITS] + 2, error);
}

static bool copy_event(const Batch *events, size_t event, const uint8_t *is_dropped, Batch *kept,
                       Error *error) {
    size_t begin[LEVEL_COUNT];
    size_t end[LEVEL_COUNT];
    batch_event_start(events, event, begin);
    batch_event_start(events, event + 1, end);
    bool ok = true;
    for (size_t hit = begin[HITS]; ok && hit < end[HITS]; hit++)
        ok = (is_dropped && is_dropped[hit]) || copy_hit(events, hit, kept, error);
    for (size_t ring = begin[TRUE_RINGS]; ok && ring < end[TRUE_RINGS]; ring++)
        ok = copy_true_ring(events, ring, kept, error);
    return ok && batch_close_event(kept, (int64_t)kept->count[EVENTS], error);
}

bool drop_hits(const Batch *events, const uint8_t *is_dropped, Batch *kept, Error *error) {
    bool ok = start_like(kept, events, error);
    for (size_t event = 0; ok && event < events->count[EVENTS]; event++)
        ok = copy_event(events, event, is_dropped, kept, error);
    return ok;
}

static bool mix_hits(const Batch *events, gsl_rng *random, Batch *mixed, Error *error) {
    if (!drop_hits(events, NULL, mixed, error))
        return false;
    mixed->parts &= ~(unsigned)(PART_LABELS | PART_TRUTH);
    for (size_t hit = 0; hit < mixed->count[HITS]; hit++) {
        const size_t other = gsl_rng_uniform_int(random, events->count[HITS]);
        mixed->x[hit] = events->x[other];
        mixed->y[hit] = events->y[other];
    }
    return true;
}

/* The place of `value` after its stretch from `low` is mirrored, as far as that lies in `range`. */
static float mirrored(float value, double low, double side, const float range[2]) {
    return (float)(fmax(low, range[0]) + fmin(low + side, range[1]) - value);
}

/* Hits that left the camera would thin out the copy, which would then have too few rings by chance.
 */
bool scramble_hits(const Batch *events, double side, gsl_rng *random, Batch *scrambled,
                   Error *error) {
    if (!drop_hits(events, NULL, scrambled, error))
        return false;
    scrambled->parts &= ~(unsigned)(PART_LABELS | PART_TRUTH);
    float range_x[2] = {0};
    float range_y[2] = {0};
    if (events->count[HITS] > 0) {
        gsl_stats_float_minmax(range_x, range_x + 1, events->x, 1, events->count[HITS]);
        gsl_stats_float_minmax(range_y, range_y + 1, events->y, 1, events->count[HITS]);
    }
    for (size_t event = 0; event < events->count[EVENTS]; event++) {
        const double start_x = gsl_rng_uniform(random);
        const double start_y = gsl_rng_uniform(random);
        for (int64_t hit = events->hit_offsets[event]; hit < events->hit_offsets[event + 1];
             hit++) {
            const double column = floor(events->x[hit] / side - start_x);
            const double row = floor(events->y[hit] / side - start_y);
            const double turn = 0.7548777 * column + 0.5698403 * row + start_x;
            const double way = turn - floor(turn);
            if (way < 2.0 / 3)
                scrambled->x[hit] =
                    mirrored(events->x[hit], (column + start_x) * side, side, range_x);
            if (way > 1.0 / 3)
                scrambled->y[hit] = mirrored(events->y[hit], (row + start_y) * side, side, range_y);
        }
    }
    return true;
}

bool make_ringless(const Config *config, const Batch *events, gsl_rng *random, Batch *ringless,
                   Error *error) {
    double smallest = config_class(config, 0).nominal_radius;
    for (size_t i = 1; i < config->n_classes; i++)
        smallest = fmin(smallest, config_class(config, i).nominal_radius);
    Batch mixed = {0};
    const bool ok = mix_hits(events, random, &mixed, error) &&
                    scramble_hits(&mixed, smallest, random, ringless, error);
    batch_free(&mixed);
    return ok;
}

/* A burst gets the true rings that its hits name. */
static bool copy_burst(const Batch *all, const Bursts *bursts, size_t burst, Batch *kept,
                       Error *error) {
    const size_t event = (size_t)bursts->pieces.batch.entry[burst];
    const size_t first = kept->count[HITS];
    const size_t first_ring = kept->count[TRUE_RINGS];
    ARRAY(int32_t) labels = {0};
    bool ok = true;
    for (int64_t i = bursts->pieces.batch.hit_offsets[burst];
         ok && i < bursts->pieces.batch.hit_offsets[burst + 1]; i++)
        ok = copy_hit(all, (size_t)all->hit_offsets[event] + bursts->pieces.position.items[i], kept,
                      error);
    for (size_t hit = first; ok && (kept->parts & PART_LABELS) && hit < kept->count[HITS]; hit++) {
        size_t own = 0;
        while (own < labels.count && labels.items[own] != kept->label[hit])
            own++;
        if (kept->label[hit] < 0)
            continue;
        ok = own < kept->count[TRUE_RINGS] - first_ring ||
             (ARRAY_PUSH(labels, kept->label[hit], error) &&
              copy_true_ring(all, (size_t)(all->truth_offsets[event] + kept->label[hit]), kept,
                             error));
        kept->label[hit] = (int32_t)own;
    }
    free(labels.items);
    return ok && batch_close_event(kept, (int64_t)kept->count[EVENTS], error);
}

/* True circles without labels cannot be told to a burst, so they serve only if no event has
 * several. */
static bool cut_into_bursts(const Config *config, Batch *all, Batch *events, Error *error) {
    Bursts bursts = {0};
    bool ok = bursts_split(&bursts, all, config->finder.time_window, error);
    const int64_t *offsets = bursts.pieces.batch.hit_offsets;
    size_t n_full = 0;
    for (size_t burst = 0; ok && burst < bursts.pieces.batch.count[EVENTS]; burst++)
        n_full += offsets[burst + 1] - offsets[burst] >= FEWEST_BURST_HITS;
    const bool has_circles_only = (all->parts & (PART_TRUTH | PART_LABELS)) == PART_TRUTH;
    if (ok && has_circles_only && n_full <= all->count[EVENTS] * 11 / 10) {
        bursts_free(&bursts);
        return drop_hits(all, NULL, events, error);
    }
    all->parts &= has_circles_only ? ~(unsigned)PART_TRUTH : ~0U;
    ok = ok && start_like(events, all, error);
    for (size_t burst = 0; ok && burst < bursts.pieces.batch.count[EVENTS]; burst++)
        ok = offsets[burst + 1] - offsets[burst] < FEWEST_BURST_HITS ||
             copy_burst(all, &bursts, burst, events, error);
    bursts_free(&bursts);
    return ok;
}

/* Truth that leaves out some hits cannot say what a ghost is, and is not used. */
static bool keep_good(Batch *all, Batch *good, Error *error) {
    bool ok = batch_reset(good, all->parts, error);
    bool is_whole = all->parts & PART_TRUTH;
    for (size_t event = 0; ok && event < all->count[EVENTS]; event++) {
        bool is_good = all->status[event] == ENNRING_EVENT_GOOD;
        for (int64_t hit = all->hit_offsets[event]; hit < all->hit_offsets[event + 1]; hit++) {
            is_good &= isfinite(all->x[hit] + all->y[hit]) &&
                       (!(all->parts & PART_TIMES) || isfinite(all->t[hit]));
            is_whole =
                is_whole &&
                (!(all->parts & PART_LABELS) ||
                 (all->label[hit] >= LABEL_NOISE &&
                  all->label[hit] < all->truth_offsets[event + 1] - all->truth_offsets[event]));
        }
        ok = !is_good || batch_append(good, all, event, 1, error);
    }
    for (size_t ring = 0; ring < good->count[TRUE_RINGS]; ring++)
        is_whole &= isfinite(good->true_x[ring] + good->true_y[ring] + good->true_r[ring]);
    if (!is_whole || good->count[TRUE_RINGS] == 0)
        good->parts &= ~(unsigned)(PART_LABELS | PART_TRUTH);
    return ok;
}

bool load_events(Source *source, Batch *events, Error *error) {
    Batch all = {0};
    const bool ok =
        ((source->parts & PART_HITS) ||
         FAIL_ARGUMENT(error, "%s holds results, not events", source->name)) &&
        batch_reset(&all, source->parts, error) &&
        source_gather(source, &all, (BatchLimit){MOST_EVENTS, MOST_HITS, NULL}, error) &&
        keep_good(&all, events, error);
    batch_free(&all);
    return ok;
}

bool take_sample(const Config *config, Batch *events, Batch *sample, Error *error) {
    return events->parts & PART_TIMES && events->count[HITS] > 0
               ? cut_into_bursts(config, events, sample, error)
               : drop_hits(events, NULL, sample, error);
}
