/* The width, tails and ellipticity of the brighter rings.
 *
 * A ring's listed hits were chosen for being near, so they alone give too small a width. The hits
 * of no ring are added, and a core, a tail and a flat background are fitted to their distances. */
#include "core/tune/widths.h"

#include "core/model/light.h"
#include "core/tune/classes.h"

#include <complex.h>

enum { BINS = 120, FEWEST_HITS = 8 };

/* The histogram's reach, in present widths. */
#define REACH 7.0

typedef struct {
    double counts[BINS];
    double hits, rings;
    double stretch,
        stretch_weight; /* of the squared stretch along one direction, over the radius */
} Profile;

static void add_distance(Profile *profile, double distance, double reach) {
    if (fabs(distance) < reach)
        profile->counts[(int)(fabs(distance) / reach * BINS)]++;
}

/* A ring on the camera, from which hits are seen as they are after the warp. */
typedef struct {
    Disc disc;
    Shape shape;
    Stretch unstretch;
} Seen;

static double complex offset_of(const Seen *ring, ENNInput hits, size_t hit) {
    const Point offset = stretched(ring->unstretch, (Point){hits.x[hit] - ring->disc.centre.x,
                                                            hits.y[hit] - ring->disc.centre.y});
    return (offset.x + I * offset.y) / ring->shape.scale;
}

static void add_ring(Profile *profile, double reach, ENNInput hits, const uint8_t *is_listed,
                     const Chart *warp, const Batch *results, size_t ring) {
    const Shape shape = warp_shape(warp, found_disc(results, ring));
    const Seen seen = {found_disc(results, ring), shape, unstretch_of(shape)};
    const double r = seen.disc.r / seen.shape.scale;
    const double farthest = (r + reach) * seen.shape.scale * longer_axis(seen.shape);
    const double n = results->n_hits[ring];
    double complex moment = 0;
    double squares = 0;
    for (int64_t i = results->member_offsets[ring]; i < results->member_offsets[ring + 1]; i++) {
        const double complex offset = offset_of(&seen, hits, results->member[i]);
        const double distance = cabs(offset) - r;
        add_distance(profile, distance, reach);
        moment += distance * cexp(2 * I * carg(offset));
        squares += distance * distance;
    }
    for (size_t hit = 0; hit < hits.n_hits; hit++)
        if (!is_listed[hit] && fabs(hits.x[hit] - seen.disc.centre.x) < farthest)
            add_distance(profile, cabs(offset_of(&seen, hits, hit)) - r, reach);
    profile->hits += n;
    profile->rings++;
    profile->stretch += 2 * (pow(cabs(moment), 2) - squares) / (r * r);
    profile->stretch_weight += n * (n - 1);
}

/* By expectation-maximisation. Returns the core's width, in present widths. */
static double fit_profile(const Profile *profile, double *tail_share) {
    double shares[3] = {0.7, 0.1, 0.2};
    double width = 1;
    for (int turn = 0; turn < 200; turn++) {
        double sums[3] = {1e-9, 1e-9, 1e-9};
        double squares = 0;
        const double signal = shares[0] + shares[1];
        /* A unit of length along any large ring, with its two sides folded together. */
        const Light light = light_of(4 * M_PI * REACH * signal, REACH, width, shares[1] / signal);
        for (int bin = 0; bin < BINS; bin++) {
            const float d = (float)((bin + 0.5) * REACH / BINS);
            const double parts[3] = {core_light(light, d), tail_light(light, d), shares[2] / REACH};
            const double weight = profile->counts[bin] / (parts[0] + parts[1] + parts[2]);
            for (int part = 0; part < 3; part++)
                sums[part] += weight * parts[part];
            const float narrowed = d / TAIL_WIDTHS;
            squares += weight * (parts[0] * fit_distance(light, d) * d +
                                 parts[1] * fit_distance(light, narrowed) * narrowed);
        }
        sums[1] = fmin(sums[1], 0.4 * sums[0]);
        width = CLAMPED(sqrt(squares / (sums[0] + sums[1])), 0.2, 3);
        for (int part = 0; part < 3; part++)
            shares[part] = sums[part] / (sums[0] + sums[1] + sums[2]);
    }
    *tail_share = shares[1] / (shares[0] + shares[1]);
    return width;
}

RingShapes measure_shapes(const Config *config, const Batch *events, const Batch *results,
                          const uint8_t *is_listed) {
    RingShapes shapes = {0};
    Profile profiles[MOST_CLASSES] = {0};
    for (size_t event = 0; event < results->count[EVENTS]; event++) {
        for (size_t ring = (size_t)results->ring_offsets[event];
             ring < (size_t)results->ring_offsets[event + 1]; ring++) {
            const size_t own = class_of_ring(config, results, ring);
            if (own < MOST_CLASSES && results->n_hits[ring] >= FEWEST_HITS &&
                profiles[own].rings < 20000)
                add_ring(&profiles[own],
                         REACH * config->classes[own].spread * config->finder.hit_sigma,
                         batch_event_hits(events, event), is_listed + events->hit_offsets[event],
                         config_warp(config), results, ring);
        }
    }
    for (size_t i = 0; i < config->n_classes; i++) {
        const Profile *profile = &profiles[i];
        const double present = config->classes[i].spread * config->finder.hit_sigma;
        double tail_share = 0;
        /* A fitted circle takes three degrees of freedom from its hits. */
        const double fitted = results->parts & PART_FEATURES
                                  ? sqrt(profile->hits / (profile->hits - 3 * profile->rings))
                                  : 1;
        shapes.widths[i] =
            profile->rings > 0 ? present * fitted * fit_profile(profile, &tail_share) : present;
        if (i == 0 && profile->rings > 0) {
            shapes.tail_share = tail_share;
            shapes.ellipticity = sqrt(fmax(profile->stretch / profile->stretch_weight, 0));
        }
    }
    return shapes;
}
