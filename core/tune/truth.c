#include "core/tune/truth.h"

#include "core/model/light.h"
#include "core/tune/classes.h"

#include <stdlib.h>

/* A ring's hits lie within this share of its radius from it, however it is distorted. */
#define MOST_OFF 0.25

static double distance_to(const Batch *events, int64_t hit, size_t ring) {
    return hypotf(events->x[hit] - events->true_x[ring], events->y[hit] - events->true_y[ring]);
}

/* How far the hits lie from the nearest true circle, which needs no labels. */
static double guess_width(const Batch *events, size_t event, size_t ring) {
    enum { NEAREST = 6 };
    double nearest[NEAREST + 1];
    size_t count = 0;
    for (int64_t hit = events->hit_offsets[event]; hit < events->hit_offsets[event + 1]; hit++) {
        size_t place = count;
        const double distance = fabsf((float)distance_to(events, hit, ring) - events->true_r[ring]);
        for (; place > 0 && nearest[place - 1] > distance; place--)
            nearest[place] = nearest[place - 1];
        nearest[place] = distance;
        count = LESSER(count + 1, NEAREST);
    }
    return count == NEAREST ? 2 * nearest[NEAREST - 1] : INFINITY;
}

/* `distances` has room for the event's hits. Returns whether the circle is borne out now. */
static bool mend_by_labels(Batch *events, size_t event, size_t ring, Numbers *distances) {
    distances->count = 0;
    for (int64_t hit = events->hit_offsets[event]; hit < events->hit_offsets[event + 1]; hit++)
        if (events->label[hit] == (int64_t)ring - events->truth_offsets[event])
            distances->items[distances->count++] = distance_to(events, hit, ring);
    const double r = quantile(distances, 0.5);
    if (fabs(events->true_r[ring] - r) > MOST_OFF * r)
        events->true_r[ring] = (float)r;
    return distances->count > 0;
}

/* Whether clearly more hits lie on the circle than beside it. */
static bool stands_out(const Batch *events, size_t event, size_t ring, double band) {
    double on = 0;
    double beside = 0;
    for (int64_t hit = events->hit_offsets[event]; hit < events->hit_offsets[event + 1]; hit++) {
        const double off = fabs(distance_to(events, hit, ring) - events->true_r[ring]);
        on += off < band;
        beside += off >= band && off < 3 * band;
    }
    return on - beside / 2 > 2.5 * sqrt(beside + 1);
}

/* Circles that the hits do not bear out would only widen the range. */
bool classes_from_truth(Study *study, Batch *events, Error *error) {
    enum { ENOUGH = 20000 };
    const bool has_labels = events->parts & PART_LABELS;
    Numbers radii = {0};
    Numbers widths = {0};
    Numbers distances = {0};
    bool ok = true;
    for (size_t event = 0; ok && event < events->count[EVENTS]; event++) {
        ok = ARRAY_RESERVE(distances, batch_event_hits(events, event).n_hits, error);
        for (size_t ring = (size_t)events->truth_offsets[event];
             ok && ring < (size_t)events->truth_offsets[event + 1]; ring++) {
            if ((has_labels && !mend_by_labels(events, event, ring, &distances)) ||
                radii.count >= ENOUGH)
                continue;
            const double r = events->true_r[ring];
            const double width =
                fmax(fmax(guess_width(events, event, ring), 0.3 * study->pitch), r / 1000);
            if (width < r / 3 &&
                (has_labels || stands_out(events, event, ring, fmin(2 * width, MOST_OFF * r))))
                ok = ARRAY_PUSH(radii, r, error) && ARRAY_PUSH(widths, width, error);
        }
    }
    ok = ok && divide_into_classes(study, &radii, &widths, error);
    free(distances.items);
    free(radii.items);
    free(widths.items);
    return ok;
}

/* Adds a ring's light to the hits' densities, and gives it each hit by its share so far. */
static void draw_labels(const Study *study, Batch *events, size_t event, size_t ring,
                        double *densities) {
    const Config *config = &study->config;
    const Disc disc = true_disc(events, ring);
    const Shape shape = warp_shape(config_warp(config), disc);
    const Stretch unstretch = unstretch_of(shape);
    const double r = disc.r / shape.scale;
    const RingClass own = config_class(config, class_of_radius(config, r) % MOST_CLASSES);
    const double width = own.spread * config->finder.hit_sigma * shape.scale;
    const Light light = light_of(fmax(own.light, 10) * radius_factor(&own, r), disc.r, width, 0);
    for (int64_t hit = events->hit_offsets[event]; hit < events->hit_offsets[event + 1]; hit++) {
        const Point offset = stretched(
            unstretch, (Point){events->x[hit] - disc.centre.x, events->y[hit] - disc.centre.y});
        const double distance = sqrt(offset.x * offset.x + offset.y * offset.y) - disc.r;
        if (!(fabs(distance) <= 5 * width))
            continue;
        const double added = light_at(light, (float)distance);
        densities[hit] += added;
        if (gsl_rng_uniform(study->random) * densities[hit] < added)
            events->label[hit] = (int32_t)((int64_t)ring - events->truth_offsets[event]);
    }
}

/* Each circle is taken to have the photons and the width of its class, and each label is drawn by
 * the rings' shares of the hit. The likeliest ring would agree with the finder more often than the
 * true one does, and so hide ghosts. */
bool label_by_circles(const Study *study, Batch *events, Error *error) {
    const Config *config = &study->config;
    Numbers densities = {0};
    const double noise = config->finder.noise_density / pow(config->finder.hit_sigma, 2);
    if (!batch_add_parts(events, PART_LABELS, error) ||
        !ARRAY_RESERVE(densities, events->count[HITS], error))
        return false;
    for (size_t hit = 0; hit < events->count[HITS]; hit++)
        densities.items[hit] = noise, events->label[hit] = LABEL_NOISE;
    for (size_t event = 0; event < events->count[EVENTS]; event++)
        for (int64_t ring = events->truth_offsets[event]; ring < events->truth_offsets[event + 1];
             ring++)
            draw_labels(study, events, event, (size_t)ring, densities.items);
    free(densities.items);
    return true;
}

bool rings_of_truth(const Batch *events, Batch *results, Error *error) {
    if (!batch_reset(results, PART_RINGS, error) ||
        !batch_resize(results, EVENTS, events->count[EVENTS], error) ||
        !batch_resize(results, RINGS, events->count[TRUE_RINGS], error) ||
        !batch_reserve(results, MEMBERS, events->count[HITS], error))
        return false;
    for (size_t event = 0; event < events->count[EVENTS]; event++) {
        const int64_t first = events->truth_offsets[event];
        const int64_t *hits = events->hit_offsets + event;
        results->ring_offsets[event + 1] = events->truth_offsets[event + 1];
        for (int64_t ring = first; ring < events->truth_offsets[event + 1]; ring++) {
            for (int64_t hit = hits[0]; hit < hits[1]; hit++)
                if (events->label[hit] == ring - first)
                    results->member[results->count[MEMBERS]++] = (uint32_t)(hit - hits[0]);
            results->member_offsets[ring + 1] = (int64_t)results->count[MEMBERS];
            results->n_hits[ring] =
                (int32_t)(results->member_offsets[ring + 1] - results->member_offsets[ring]);
            results->ring_x[ring] = events->true_x[ring];
            results->ring_y[ring] = events->true_y[ring];
            results->ring_r[ring] = events->true_r[ring];
            results->score[ring] = FLT_MAX;
        }
    }
    return true;
}
