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

typedef struct {
    Source source;
    SimulationKeys keys;
    ennring_beam beam;
    gsl_rng *random, *clock;
    int64_t n_events, n_collisions;
    ARRAY(Photon) photons;
} Simulator;

typedef enum { PRIMARY, SECONDARY, SLOW } Origin;

/* What sets secondaries apart: the share that comes in pairs, how much closer together they are,
 * their least light, and their most blur against a primary's. */
#define PAIR_SHARE 0.2
#define SECONDARY_SPREAD 0.75
#define DIMMEST 0.15
#define MOST_BLUR 2.3

/* Moves a coordinate to its pixel's centre; false in the gap between tubes. */
static bool snap_to_tube(const SimulationKeys *keys, double edge, double *position) {
    const double tube_pitch = keys->tube_pixels * keys->pixel_pitch + keys->tube_gap;
    const double tube = edge + floor((*position - edge) / tube_pitch) * tube_pitch;
    const double pixel = floor((*position - tube) / keys->pixel_pitch);
    *position = tube + (pixel + 0.5) * keys->pixel_pitch;
    return pixel < keys->tube_pixels;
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
    const SimulationKeys *keys = &simulator->keys;
    const Point middle = {(keys->camera_min_x + keys->camera_max_x) / 2,
                          (keys->camera_min_y + keys->camera_max_y) / 2};
    if (keys->hexagonal != 0)
        point = nearest_hexagon(keys->pixel_pitch, middle, point);
    else if (!snap_to_tube(keys, keys->camera_min_x, &point.x) ||
             !snap_to_tube(keys, keys->camera_min_y, &point.y))
        return true;
    const double across = fabs(point.x - middle.x) / (keys->camera_max_x - middle.x);
    const double up = fabs(point.y - middle.y) / (keys->camera_max_y - middle.y);
    if (!((keys->round_camera != 0 ? hypot(across, up) : fmax(across, up)) < 1))
        return true;
    const Photon photon = {(float)point.x, (float)(side * point.y), label,
                           (uint32_t)gsl_rng_get(simulator->random)};
    return ARRAY_PUSH(simulator->photons, photon, error);
}

static double pick_side(Simulator *simulator) {
    return gsl_rng_uniform_int(simulator->random, (unsigned long)simulator->keys.cameras) ? -1 : 1;
}

static Point near(Simulator *simulator, Point centre, double spread_x, double spread_y) {
    const double x = centre.x + gsl_ran_gaussian(simulator->random, spread_x);
    return (Point){x, centre.y + gsl_ran_gaussian(simulator->random, spread_y)};
}

static Point anywhere(Simulator *simulator) {
    const SimulationKeys *keys = &simulator->keys;
    const double x = gsl_ran_flat(simulator->random, keys->camera_min_x, keys->camera_max_x);
    return (Point){x, gsl_ran_flat(simulator->random, keys->camera_min_y, keys->camera_max_y)};
}

static bool add_ring(Simulator *simulator, Batch *batch, Origin origin, Point centre, double side,
                     Error *error) {
    const SimulationKeys *keys = &simulator->keys;
    gsl_rng *random = simulator->random;
    const double r = origin == SLOW ? keys->smallest_ring * gsl_ran_flat(random, 0.4, 1)
                                    : gsl_ran_flat(random, keys->smallest_ring, keys->largest_ring);
    const double light = origin == SECONDARY ? fmin(gsl_ran_flat(random, DIMMEST, 1.5), 1) : 1;
    const double blur =
        keys->photon_blur * (origin == PRIMARY ? 1 : gsl_ran_flat(random, 1, MOST_BLUR));
    const double flattening = (1 - keys->axis_ratio) * gsl_ran_flat(random, 0.25, 1.75);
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

    const double mean = keys->photons * light * pow(r / keys->largest_ring, 2);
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
    const SimulationKeys *keys = &simulator->keys;
    const double spread = origin == PRIMARY ? 1 : SECONDARY_SPREAD;
    const Point middle = {keys->centre_x, keys->centre_y};
    Point centre = middle;
    double side = 1;
    for (unsigned i = 0; i < (unsigned)count; i++) {
        if (origin == SECONDARY && i > 0 && gsl_rng_uniform(simulator->random) < PAIR_SHARE) {
            centre = near(simulator, centre, keys->largest_ring / 2, keys->largest_ring / 2);
        } else {
            side = pick_side(simulator);
            centre = near(simulator, middle, spread * keys->centre_spread_x,
                          spread * keys->centre_spread_y);
        }
        if (!add_ring(simulator, batch, origin, centre, side, error))
            return false;
    }
    return true;
}

/* A cluster is a charged particle's flash on the pixels around it; a noise hit is one of size 0. */
static bool add_flashes(Simulator *simulator, double mean_count, bool are_clusters, Error *error) {
    const double size = are_clusters ? simulator->keys.pixel_pitch : 0;
    for (unsigned left = gsl_ran_poisson(simulator->random, mean_count); left > 0; left--) {
        const double side = pick_side(simulator);
        const Point centre = anywhere(simulator);
        unsigned photons =
            are_clusters ? gsl_ran_poisson(simulator->random, simulator->keys.cluster_hits) : 1;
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
                time + gsl_ran_gaussian(simulator->clock, simulator->keys.time_spread);
    }
    return true;
}

static bool add_collision(Simulator *simulator, Batch *batch, Error *error) {
    const SimulationKeys *keys = &simulator->keys;
    gsl_rng *random = simulator->random;
    const double primaries =
        fmin(fmax(gsl_ran_poisson(random, keys->primary_rings), keys->fewest_primaries),
             keys->most_primaries);
    simulator->photons.count = 0;
    return ARRAY_RESERVE(simulator->photons, 1, error) &&
           add_rings(simulator, batch, PRIMARY, primaries, error) &&
           add_rings(simulator, batch, SECONDARY, gsl_ran_poisson(random, keys->secondary_rings),
                     error) &&
           add_rings(simulator, batch, SLOW, gsl_ran_poisson(random, keys->slow_rings), error) &&
           add_flashes(simulator, keys->noise_hits, false, error) &&
           add_flashes(simulator, keys->clusters, true, error) && read_out(simulator, batch, error);
}

static bool add_event(Simulator *simulator, Batch *batch, Error *error) {
    for (size_t i = 0; i < GREATER(simulator->beam.slice, 1); i++)
        if (!add_collision(simulator, batch, error))
            return false;
    return batch_close_event(batch, simulator->n_events++, error);
}

static bool read_simulator(Source *source, Batch *batch, BatchLimit limit, Error *error) {
    Simulator *simulator = (Simulator *)source;
    bool ok = batch_reset(batch, source->parts, error);
    batch->first_position = simulator->n_events;
    while (ok && simulator->n_events < simulator->beam.n_events && !batch_is_full(batch, limit))
        ok = add_event(simulator, batch, error);
    source->progress = (double)simulator->n_events / (double)GREATER(simulator->beam.n_events, 1);
    return ok;
}

static void close_simulator(Source *source) {
    Simulator *simulator = (Simulator *)source;
    gsl_rng_free(simulator->random);
    gsl_rng_free(simulator->clock);
    free(simulator->photons.items);
}

Source *simulator_open(const Config *config, ennring_beam beam, Error *error) {
    Simulator *simulator = memory_new(1, sizeof *simulator, error);
    if (!simulator)
        return NULL;
    gsl_set_error_handler_off();
    *simulator = (Simulator){{.read = read_simulator,
                              .close = close_simulator,
                              .name = "the simulation",
                              .provenance.unit = config->length_unit,
                              .parts = PART_ID | PART_ORIGIN | PART_HITS | PART_LABELS |
                                       PART_TRUTH | (beam.slice ? PART_TIMES : 0)},
                             config->simulation,
                             .beam = beam};
    simulator->random = gsl_rng_alloc(gsl_rng_mt19937);
    simulator->clock = gsl_rng_alloc(gsl_rng_taus2);
    Provenance *provenance = &simulator->source.provenance;
    char options[160];
    snprintf(options, sizeof options, "seed=%u slice=%u spacing=%.15g start_time=%.15g", beam.seed,
             beam.slice, beam.spacing, beam.start_time);
    if (!((simulator->random && simulator->clock) || FAIL_MEMORY(error)) ||
        !config_text(config, &provenance->configuration, error) ||
        !text_copy(&provenance->options, options, error)) {
        source_free(&simulator->source);
        return NULL;
    }
    /* GSL takes 0 for "the default seed", which is also another number's. */
    gsl_rng_set(simulator->random, beam.seed + 1UL);
    gsl_rng_set(simulator->clock, beam.seed + 1UL);
    return &simulator->source;
}
