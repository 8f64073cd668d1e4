#include "core/tune/pixels.h"

#include "core/tune/sample.h"

#include <complex.h>
#include <stdlib.h>

enum { MOST_POOLED = 1500000 };

/* Where a pixel has fired so often, those next to it have been seen too. */
enum { WELL_SEEN = 6 };

typedef struct {
    float x, y;
    uint32_t count;
} Pixel;

typedef ARRAY(Pixel) Pixels;

static int by_place(const void *first, const void *second) {
    const Pixel *one = first;
    const Pixel *other = second;
    return one->x != other->x ? (one->x > other->x) - (one->x < other->x)
                              : (one->y > other->y) - (one->y < other->y);
}

/* The distinct places of the hits, by x. */
static bool pool_hits(const Batch *events, size_t count, Pixels *pixels, Error *error) {
    if (!ARRAY_RESERVE(*pixels, count, error))
        return false;
    Pixel *all = pixels->items;
    for (size_t hit = 0; hit < count; hit++)
        all[hit] = (Pixel){events->x[hit], events->y[hit], 1};
    qsort(all, count, sizeof *all, by_place);
    for (size_t i = 0; i < count; i++) {
        if (pixels->count > 0 && by_place(&all[i], &all[pixels->count - 1]) == 0)
            all[pixels->count - 1].count++;
        else
            all[pixels->count++] = all[i];
    }
    return true;
}

static const Pixel *nearest_pixel(const Pixels *pixels, const Pixel *own) {
    const Pixel *nearest = NULL;
    float least = INFINITY;
    for (int way = -1; way <= 1; way += 2)
        for (ptrdiff_t i = own - pixels->items + way;
             i >= 0 && i < (ptrdiff_t)pixels->count && fabsf(pixels->items[i].x - own->x) < least;
             i += way) {
            const float distance = hypotf(pixels->items[i].x - own->x, pixels->items[i].y - own->y);
            if (distance < least)
                least = distance, nearest = &pixels->items[i];
        }
    return nearest;
}

static double gap_at(const Pixels *pixels, const Pixel *own) {
    const Pixel *nearest = nearest_pixel(pixels, own);
    return hypotf(nearest->x - own->x, nearest->y - own->y);
}

/* On pixels, the distances to the nearest place have a floor. On a square grid those places lie at
 * right angles to each other, whichever way it is turned. */
static bool measure_pitch(Study *study, const Pixels *pixels, Error *error) {
    enum { PROBES = 1000 };
    double distances[PROBES];
    double square[2] = {0};
    double hexagon[2] = {0};
    if (pixels->count < 20)
        return FAIL_FILE(error, "the hits lie in only %zu places", pixels->count);
    for (size_t probe = 0; probe < PROBES; probe++) {
        const Pixel *own = &pixels->items[probe * pixels->count / PROBES];
        const Pixel *other = nearest_pixel(pixels, own);
        const double angle = atan2f(other->y - own->y, other->x - own->x);
        distances[probe] = hypotf(other->x - own->x, other->y - own->y);
        square[0] += cos(4 * angle), square[1] += sin(4 * angle);
        hexagon[0] += cos(6 * angle), hexagon[1] += sin(6 * angle);
    }
    Numbers sorted = {distances, PROBES, 0};
    const double pitch = quantile(&sorted, 0.12);
    study->pitch = quantile(&sorted, 0.02) > 0.65 * pitch ? pitch : 0;
    sorted.count = 0;
    for (size_t probe = 0; study->pitch > 0 && probe < PROBES; probe++) {
        const Pixel *own = &pixels->items[probe * pixels->count / PROBES];
        if (own->count >= WELL_SEEN)
            distances[sorted.count++] = gap_at(pixels, own);
    }
    study->widest_pitch = sorted.count > PROBES / 50 ? quantile(&sorted, 0.95) : study->pitch;
    study->config.toy.hexagonal = hypot(square[0], square[1]) < 0.8 * hypot(hexagon[0], hexagon[1]);
    return true;
}

/* It is counted against the pixels that touch, so it does not matter how many have fired. */
static double share_nearby(const Pixels *pixels, double pitch, bool is_hexagonal) {
    enum { MOST_PROBES = 20000 };
    double touching = is_hexagonal ? 6 : 8;
    double nearby = 12;
    const double whole = nearby / touching;
    for (size_t probe = 0; probe < pixels->count; probe += 1 + pixels->count / MOST_PROBES) {
        const Pixel *own = &pixels->items[probe];
        for (const Pixel *other = own + 1;
             other < pixels->items + pixels->count && other->x - own->x < NEARBY_PITCHES * pitch;
             other++) {
            const double square = pow(other->x - own->x, 2) + pow(other->y - own->y, 2);
            if (square < pow(NEARBY_PITCHES * pitch, 2))
                ++*(square < pow(TOUCHING_PITCHES * pitch, 2) ? &touching : &nearby);
        }
    }
    return fmin(nearby / touching / whole, 1);
}

/* Whether it fires far more often than that share of the pixels around it would, if they had its
 * size. Where two pitches meet, it is taken to have the wider. */
static bool outshines(const Pixels *pixels, const Pixel *own, double pitch, double share) {
    enum { MOST_AROUND = 256 };
    double densities[MOST_AROUND] = {0};
    Numbers around = {densities, 0, 0};
    const double reach = 2.5 * gap_at(pixels, own);
    double size = pitch;
    for (int way = -1; way <= 1; way += 2) {
        for (ptrdiff_t i = own - pixels->items + way;
             i >= 0 && i < (ptrdiff_t)pixels->count && fabsf(pixels->items[i].x - own->x) < reach;
             i += way) {
            const Pixel *other = &pixels->items[i];
            if (!(fabsf(other->y - own->y) < reach) || around.count == MOST_AROUND)
                continue;
            const double gap = other->count >= WELL_SEEN ? gap_at(pixels, other) : pitch;
            densities[around.count++] = other->count / (gap * gap);
            size = fmax(size, gap);
        }
    }
    const double usual = quantile(&around, share) * size * size;
    return own->count > 3 * usual + 6 * sqrt(usual + 1);
}

static double complex place_of(const Pixel *pixel) {
    return pixel->x + I * pixel->y;
}

/* The pixels of a circle that fire at least `least` times, and all of them. */
static void count_along(const Pixels *pixels, double complex centre, double r, double pitch,
                        double least, size_t *n_busy, size_t *n_all) {
    const double inner2 = pow(r - 0.6 * pitch, 2);
    const double outer2 = pow(r + 0.6 * pitch, 2);
    *n_busy = *n_all = 0;
    for (const Pixel *pixel = pixels->items; pixel < pixels->items + pixels->count; pixel++) {
        const double square = pow(pixel->x - creal(centre), 2) + pow(pixel->y - cimag(centre), 2);
        const bool is_on = square > inner2 && square < outer2;
        *n_all += is_on;
        *n_busy += is_on && pixel->count >= least;
    }
}

/* A beam's ring stays in one place, so most pixels of some circle through this one are about as
 * busy. A circle that is far larger than the camera would follow a hot row. */
static bool lies_on_standing_ring(const Pixels *pixels, const Pixel *own, double pitch,
                                  Pixels *busy) {
    enum { TRIALS = 300, FEWEST_PIXELS = 16 };
    const double least = own->count / 4.0;
    double extent = 0;
    busy->count = 0;
    for (const Pixel *pixel = pixels->items; pixel < pixels->items + pixels->count; pixel++) {
        extent = fmax(extent, fmaxf(fabsf(pixel->x - own->x), fabsf(pixel->y - own->y)));
        if (pixel->count >= least)
            busy->items[busy->count++] = *pixel;
    }
    for (int trial = 1; busy->count >= FEWEST_PIXELS && trial <= TRIALS; trial++) {
        const double count = (double)busy->count;
        const double complex a =
            place_of(&busy->items[(size_t)(fmod(0.7548777 * trial, 1) * count)]) - place_of(own);
        const double complex b =
            place_of(&busy->items[(size_t)(fmod(0.5698403 * trial, 1) * count)]) - place_of(own);
        const double complex way = a * b * conj(a - b) / (2 * I * cimag(conj(a) * b));
        const double r = cabs(way);
        size_t n_busy = 0;
        size_t n_all = 0;
        if (r > 3 * pitch && r < extent)
            count_along(busy, place_of(own) + way, r, pitch, least, &n_busy, &n_all);
        if (n_busy >= FEWEST_PIXELS)
            count_along(pixels, place_of(own) + way, r, pitch, least, &n_busy, &n_all);
        if (n_busy >= FEWEST_PIXELS && 2 * n_busy > n_all)
            return true;
    }
    return false;
}

/* It fires often, and far more often than most around it. On a ring that stays in place, those
 * along the ring must be outshone too. `busy` is room for all pixels. */
static bool is_hot(const Pixels *pixels, const Pixel *own, double pitch, double n_events,
                   Pixels *busy) {
    return own->count >= fmax(0.02 * n_events, 10) && outshines(pixels, own, pitch, 0.6) &&
           (outshines(pixels, own, pitch, 1) || !lies_on_standing_ring(pixels, own, pitch, busy));
}

static bool mask_hot_pixels(Study *study, const Pixels *pixels, double n_events, Batch *events,
                            Error *error) {
    Config *config = &study->config;
    Mask *mask = &study->finder->detector.mask;
    Pixels busy = {0};
    if (!ARRAY_RESERVE(busy, pixels->count, error))
        return false;
    if (study->pitch > 0 && config->n_masked == 0)
        config->finder.mask_radius = 0.45 * study->pitch;
    mask_fill(mask, config, config->length_unit);
    for (const Pixel *pixel = pixels->items;
         study->pitch > 0 && pixel < pixels->items + pixels->count; pixel++)
        if (config->n_masked < MOST_MASKED &&
            is_hot(pixels, pixel, study->pitch, n_events, &busy) &&
            !mask_has(mask, pixel->x, pixel->y))
            config->mask[config->n_masked++] =
                (HotPixel){pixel->x, pixel->y, fmin(pixel->count / n_events, 1)};
    free(busy.items);
    mask_fill(mask, config, config->length_unit);
    uint8_t *is_masked = memory_new(events->count[HITS], 1, error);
    for (size_t hit = 0; is_masked && hit < events->count[HITS]; hit++)
        is_masked[hit] = mask_has(mask, events->x[hit], events->y[hit]);
    Batch kept = {0};
    const bool ok = is_masked && drop_hits(events, is_masked, &kept, error);
    batch_free(events);
    *events = kept;
    free(is_masked);
    return ok;
}

bool measure_pixels(Study *study, Batch *events, Error *error) {
    const size_t n_events =
        GREATER(events_that_fit(events->hit_offsets, events->count[EVENTS], MOST_POOLED), 1);
    Pixels pixels = {0};
    const bool ok =
        pool_hits(events, (size_t)events->hit_offsets[n_events], &pixels, error) &&
        measure_pitch(study, &pixels, error) &&
        mask_hot_pixels(study, &pixels, (double)n_events, events, error) &&
        (events->count[HITS] > 0 || FAIL_FILE(error, "all the hits are those of hot pixels"));
    study->nearby_share = share_nearby(&pixels, study->pitch, study->config.toy.hexagonal != 0);
    free(pixels.items);
    return ok;
}
