#include "core/analysis/simulate.h"

#include "core/base/memory.h"

#include <gsl/gsl_errno.h>
#include <gsl/gsl_randist.h>
#include <stdlib.h>

typedef struct {
    float x, y;
    int32_t label;
    uint32_t arrival; /* random: the first photon on a pixel makes its hit */
} Photon;

typedef struct {
    double x, y;
} Point;

struct Simulator {
    Params params;
    Beam beam;
    gsl_rng *random, *clock;
    int64_t n_events, n_collisions;
    ARRAY(Photon) photons;
};

typedef enum { PRIMARY, SECONDARY, SLOW } Origin;

/* What sets secondaries apart: the share that comes in pairs, how much closer together they are,
 * their least light, and their most blur against a primary's. */
#define PAIR_SHARE 0.2
#define SECONDARY_SPREAD 0.75
#define DIMMEST 0.15
#define MOST_BLUR 2.3

Simulator *simulator_new(const Params *params, Beam beam, Error *error) {
    Simulator *simulator = memory_new(1, sizeof *simulator, error);
    if (!simulator)
        return NULL;
    gsl_set_error_handler_off();
    *simulator = (Simulator){.params = *params, .beam = beam};
    simulator->random = gsl_rng_alloc(gsl_rng_mt19937);
    simulator->clock = gsl_rng_alloc(gsl_rng_taus2);
    if (!simulator->random || !simulator->clock) {
        FAIL_MEMORY(error);
        simulator_free(simulator);
        return NULL;
    }
    /* GSL takes 0 for "the default seed", which is also another number's. */
    gsl_rng_set(simulator->random, beam.seed + 1UL);
    gsl_rng_set(simulator->clock, beam.seed + 1UL);
    return simulator;
}

void simulator_free(Simulator *simulator) {
    if (!simulator)
        return;
    gsl_rng_free(simulator->random);
    gsl_rng_free(simulator->clock);
    free(simulator->photons.items);
    free(simulator);
}

unsigned simulator_parts(const Simulator *simulator) {
    return PART_ID | PART_ORIGIN | PART_HITS | PART_LABELS | PART_TRUTH |
           (simulator->beam.collisions ? PART_TIMES : 0);
}

/* Moves a coordinate to its pixel's centre; false in the gap between tubes. */
static bool snap_to_tube(const Params *params, double edge, double *position) {
    const double tube_pitch = params->tube_pixels * params->pixel_pitch + params->tube_gap;
    const double tube = edge + floor((*position - edge) / tube_pitch) * tube_pitch;
    const double pixel = floor((*position - tube) / params->pixel_pitch);
    *position = tube + (pixel + 0.5) * params->pixel_pitch;
    return pixel < params->tube_pixels;
}

/* A hexagonal lattice is two rectangular ones, half a cell apart. */
static Point nearest_hexagon(double pitch, Point middle, Point point) {
    const Point cell = {pitch, pitch * sqrt(3)};
    const Point at = {(point.x - middle.x) / cell.x, (point.y - middle.y) / cell.y};
    const Point even = {round(at.x), round(at.y)};
    const Point odd = {floor(at.x) + 0.5, floor(at.y) + 0.5};
    const bool is_even = hypot((at.x - even.x) * cell.x, (at.y - even.y) * cell.y) <
                         hypot((at.x - odd.x) * cell.x, (at.y - odd.y) * cell.y);
    const Point best = is_even ? even : odd;
    return (Point){middle.x + best.x * cell.x, middle.y + best.y * cell.y};
}

/* `point` is on the first camera; `side` is -1 for the second. */
static bool add_photon(Simulator *simulator, Point point, double side, int32_t label,
                       Error *error) {
    const Params *params = &simulator->params;
    const Point middle = {(params->camera_min_x + params->camera_max_x) / 2,
                          (params->camera_min_y + params->camera_max_y) / 2};
    if (params->hexagonal != 0)
        point = nearest_hexagon(params->pixel_pitch, middle, point);
    else if (!snap_to_tube(params, params->camera_min_x, &point.x) ||
             !snap_to_tube(params, params->camera_min_y, &point.y))
        return true;
    const double across = fabs(point.x - middle.x) / (params->camera_max_x - middle.x);
    const double up = fabs(point.y - middle.y) / (params->camera_max_y - middle.y);
    if (!((params->round_camera != 0 ? hypot(across, up) : fmax(across, up)) < 1))
        return true;
    const Photon photon = {(float)point.x, (float)(side * point.y), label,
                           (uint32_t)gsl_rng_get(simulator->random)};
    return ARRAY_PUSH(simulator->photons, photon, error);
}

static double pick_side(Simulator *simulator) {
    return gsl_rng_uniform_int(simulator->random, (unsigned long)simulator->params.cameras) ? -1
                                                                                            : 1;
}

static Point near(Simulator *simulator, Point centre, double spread_x, double spread_y) {
    const double x = centre.x + gsl_ran_gaussian(simulator->random, spread_x);
    return (Point){x, centre.y + gsl_ran_gaussian(simulator->random, spread_y)};
}

static Point anywhere(Simulator *simulator) {
    const Params *params = &simulator->params;
    const double x = gsl_ran_flat(simulator->random, params->camera_min_x, params->camera_max_x);
    return (Point){x, gsl_ran_flat(simulator->random, params->camera_min_y, params->camera_max_y)};
}

static bool add_ring(Simulator *simulator, Batch *batch, Origin origin, Point centre, double side,
                     Error *error) {
    const Params *params = &simulator->params;
    gsl_rng *random = simulator->random;
    const double r = origin == SLOW
                         ? params->smallest_ring * gsl_ran_flat(random, 0.4, 1)
                         : gsl_ran_flat(random, params->smallest_ring, params->largest_ring);
    const double light = origin == SECONDARY ? fmin(gsl_ran_flat(random, DIMMEST, 1.5), 1) : 1;
    const double blur =
        params->photon_blur * (origin == PRIMARY ? 1 : gsl_ran_flat(random, 1, MOST_BLUR));
    const double flattening = (1 - params->axis_ratio) * gsl_ran_flat(random, 0.25, 1.75);
    const double a = 2 * r / (2 - flattening);
    const double tilt = gsl_ran_flat(random, 0, M_PI);

    const size_t row = batch->count[TRUE_RINGS];
    if (!batch_resize(batch, TRUE_RINGS, row + 1, error))
        return false;
    batch->true_x[row] = (float)centre.x;
    batch->true_y[row] = (float)(side * centre.y);
    batch->true_r[row] = (float)r;
    batch->primary[row] = origin == PRIMARY;
    const int32_t label = (int32_t)((int64_t)row - batch->truth_offsets[batch->count[EVENTS]]);

    const double mean = params->photons * light * pow(r / params->largest_ring, 2);
    for (unsigned left = gsl_ran_poisson(random, mean); left > 0; left--) {
        const double angle = gsl_ran_flat(random, 0, 2 * M_PI);
        const double u = a * cos(angle);
        const double v = (2 * r - a) * sin(angle);
        const Point aim = {centre.x + u * cos(tilt) - v * sin(tilt),
                           centre.y + u * sin(tilt) + v * cos(tilt)};
        if (!add_photon(simulator, near(simulator, aim, blur, blur), side, label, error))
            return false;
    }
    return true;
}

static bool add_rings(Simulator *simulator, Batch *batch, Origin origin, double count,
                      Error *error) {
    const Params *params = &simulator->params;
    const double spread = origin == PRIMARY ? 1 : SECONDARY_SPREAD;
    const Point middle = {params->centre_x, params->centre_y};
    Point centre = middle;
    double side = 1;
    for (unsigned i = 0; i < (unsigned)count; i++) {
        if (origin == SECONDARY && i > 0 && gsl_rng_uniform(simulator->random) < PAIR_SHARE) {
            centre = near(simulator, centre, params->largest_ring / 2, params->largest_ring / 2);
        } else {
            side = pick_side(simulator);
            centre = near(simulator, middle, spread * params->centre_spread_x,
                          spread * params->centre_spread_y);
        }
        if (!add_ring(simulator, batch, origin, centre, side, error))
            return false;
    }
    return true;
}

/* A cluster is a charged particle's flash on the pixels around it; a noise hit is one of size 0. */
static bool add_flashes(Simulator *simulator, double mean_count, bool are_clusters, Error *error) {
    const double size = are_clusters ? simulator->params.pixel_pitch : 0;
    for (unsigned left = gsl_ran_poisson(simulator->random, mean_count); left > 0; left--) {
        const double side = pick_side(simulator);
        const Point centre = anywhere(simulator);
        unsigned photons =
            are_clusters ? gsl_ran_poisson(simulator->random, simulator->params.cluster_hits) : 1;
        for (; photons > 0; photons--)
            if (!add_photon(simulator, near(simulator, centre, size, size), side, LABEL_NOISE,
                            error))
                return false;
    }
    return true;
}

static int by_pixel(const void *first, const void *second) {
    const Photon *one = first;
    const Photon *other = second;
    if (one->x != other->x)
        return one->x < other->x ? -1 : 1;
    if (one->y != other->y)
        return one->y < other->y ? -1 : 1;
    return (one->arrival > other->arrival) - (one->arrival < other->arrival);
}

/* One hit for each pixel that fired, in random order. */
static bool read_out(Simulator *simulator, Batch *batch, Error *error) {
    Photon *photons = simulator->photons.items;
    qsort(photons, simulator->photons.count, sizeof *photons, by_pixel);
    size_t count = 0;
    for (size_t i = 0; i < simulator->photons.count; i++)
        if (count == 0 || photons[i].x != photons[count - 1].x ||
            photons[i].y != photons[count - 1].y)
            photons[count++] = photons[i];
    if (count > 1)
        gsl_ran_shuffle(simulator->random, photons, count, sizeof *photons);

    const size_t first = batch->count[HITS];
    const double time =
        simulator->beam.start_time + simulator->beam.spacing * (double)simulator->n_collisions++;
    if (!batch_resize(batch, HITS, first + count, error))
        return false;
    for (size_t i = 0; i < count; i++) {
        batch->x[first + i] = photons[i].x;
        batch->y[first + i] = photons[i].y;
        batch->label[first + i] = photons[i].label;
        if (batch->parts & PART_TIMES)
            batch->t[first + i] =
                time + gsl_ran_gaussian(simulator->clock, simulator->params.time_spread);
    }
    return true;
}

static bool add_collision(Simulator *simulator, Batch *batch, Error *error) {
    const Params *params = &simulator->params;
    gsl_rng *random = simulator->random;
    const double primaries =
        fmin(fmax(gsl_ran_poisson(random, params->primary_rings), params->fewest_primaries),
             params->most_primaries);
    simulator->photons.count = 0;
    return ARRAY_RESERVE(simulator->photons, 1, error) &&
           add_rings(simulator, batch, PRIMARY, primaries, error) &&
           add_rings(simulator, batch, SECONDARY, gsl_ran_poisson(random, params->secondary_rings),
                     error) &&
           add_rings(simulator, batch, SLOW, gsl_ran_poisson(random, params->slow_rings), error) &&
           add_flashes(simulator, params->noise_hits, false, error) &&
           add_flashes(simulator, params->clusters, true, error) &&
           read_out(simulator, batch, error);
}

bool simulator_add_event(Simulator *simulator, Batch *batch, Error *error) {
    for (size_t i = 0; i < GREATER(simulator->beam.collisions, 1); i++)
        if (!add_collision(simulator, batch, error))
            return false;
    return batch_close_event(batch, simulator->n_events++, error);
}
