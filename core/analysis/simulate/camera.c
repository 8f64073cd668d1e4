/* The simulated camera: its pixels, its noise, and its read-out. */
#include "core/analysis/simulate/simulator.h"

#include <stdlib.h>

/* Moves a coordinate to its pixel's centre; false in the gap between tubes. */
static bool snap_to_tube(const ToyKeys *keys, double edge, double *position) {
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

static bool falls_on_dead_area(Simulator *simulator, Point point) {
    const Map *map = &simulator->config.map;
    if (!simulator->cells[LAYER_LIVE])
        return false;
    const double column = floor((point.x - map->map_x) / map->map_cell);
    const double row = floor((point.y - map->map_y) / map->map_cell);
    if (!(column >= 0 && column < (double)map->columns && row >= 0 &&
          row < (double)map->rows[LAYER_LIVE]))
        return true;
    return gsl_ran_flat(simulator->random, 0, FULLY_LIVE) >=
           map->cells[LAYER_LIVE][(size_t)row * map->columns + (size_t)column] - '0';
}

static bool fire_pixel(Simulator *simulator, Point point, double side, int32_t label,
                       Error *error) {
    const ToyKeys *keys = simulator->keys;
    const Point middle = {(keys->camera_min_x + keys->camera_max_x) / 2,
                          (keys->camera_min_y + keys->camera_max_y) / 2};
    if (falls_on_dead_area(simulator, point))
        return true;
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

/* Crosstalk keeps its photon's label. */
bool add_photon(Simulator *simulator, Point point, double side, int32_t label, Error *error) {
    const ToyKeys *keys = simulator->keys;
    const size_t before = simulator->photons.count;
    if (!fire_pixel(simulator, point, side, label, error))
        return false;
    if (simulator->photons.count == before || keys->pixel_crosstalk == 0 ||
        gsl_rng_uniform(simulator->random) >= keys->pixel_crosstalk)
        return true;
    const Photon fired = simulator->photons.items[before];
    const unsigned long ways = keys->hexagonal != 0 ? 6 : 4;
    const double angle =
        2 * M_PI * (double)gsl_rng_uniform_int(simulator->random, ways) / (double)ways;
    return fire_pixel(simulator,
                      (Point){fired.x + keys->pixel_pitch * cos(angle),
                              side * fired.y + keys->pixel_pitch * sin(angle)},
                      side, label, error);
}

double pick_side(Simulator *simulator) {
    return gsl_rng_uniform_int(simulator->random, (unsigned long)simulator->keys->cameras) ? -1 : 1;
}

Point near(Simulator *simulator, Point centre, double spread_x, double spread_y) {
    const double x = centre.x + gsl_ran_gaussian(simulator->random, spread_x);
    return (Point){x, centre.y + gsl_ran_gaussian(simulator->random, spread_y)};
}

Point anywhere(Simulator *simulator, Layer layer) {
    const Map *map = &simulator->config.map;
    if (simulator->cells[layer]) {
        const size_t cell = gsl_ran_discrete(simulator->random, simulator->cells[layer]);
        const size_t row = cell / map->columns;
        const double x = map->map_x + map->map_cell * ((double)(cell % map->columns) +
                                                       gsl_rng_uniform(simulator->random));
        return (Point){x, map->map_y +
                              map->map_cell * ((double)row + gsl_rng_uniform(simulator->random))};
    }
    const ToyKeys *keys = simulator->keys;
    const double x = gsl_ran_flat(simulator->random, keys->camera_min_x, keys->camera_max_x);
    return (Point){x, gsl_ran_flat(simulator->random, keys->camera_min_y, keys->camera_max_y)};
}

/* A charged particle's flash on the pixels around it. */
bool add_cluster(Simulator *simulator, Point centre, double side, double mean_hits, Error *error) {
    const double size = simulator->keys->pixel_pitch;
    for (unsigned left = gsl_ran_poisson(simulator->random, mean_hits); left > 0; left--)
        if (!add_photon(simulator, near(simulator, centre, size, size), side, LABEL_NOISE, error))
            return false;
    return true;
}

/* The toy's hot pixels lie on a sequence that fills the camera evenly, whatever the seed. */
static bool add_hot_pixels(Simulator *simulator, Error *error) {
    const ToyKeys *keys = simulator->keys;
    const Config *config = &simulator->config;
    bool ok = true;
    for (int i = 1; ok && i <= (int)keys->hot_pixels; i++) {
        const Point place = {keys->camera_min_x +
                                 fmod(0.7548777 * i, 1) * (keys->camera_max_x - keys->camera_min_x),
                             keys->camera_min_y + fmod(0.5698403 * i, 1) *
                                                      (keys->camera_max_y - keys->camera_min_y)};
        ok = gsl_rng_uniform(simulator->random) >= 0.25 ||
             add_photon(simulator, place, 1, LABEL_NOISE, error);
    }
    for (const HotPixel *pixel = config->mask;
         ok && keys->measured_events != 0 && pixel < config->mask + config->n_masked; pixel++)
        ok = gsl_rng_uniform(simulator->random) >= pixel->rate ||
             ARRAY_PUSH(simulator->photons,
                        ((Photon){(float)pixel->x, (float)pixel->y, LABEL_NOISE, 0}), error);
    return ok;
}

bool add_noise(Simulator *simulator, Error *error) {
    const ToyKeys *keys = simulator->keys;
    for (int kind = 0; kind < 2; kind++) {
        for (unsigned left =
                 gsl_ran_poisson(simulator->random, kind ? keys->clusters : keys->noise_hits);
             left > 0; left--) {
            const double side = pick_side(simulator);
            const Point centre = anywhere(simulator, LAYER_BACKGROUND);
            if (!(kind ? add_cluster(simulator, centre, side, keys->cluster_hits, error)
                       : add_photon(simulator, near(simulator, centre, 0, 0), side, LABEL_NOISE,
                                    error)))
                return false;
        }
    }
    return add_hot_pixels(simulator, error);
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

double collision_time(const Simulator *simulator) {
    return simulator->beam.start_time + simulator->beam.spacing * (double)simulator->n_collisions;
}

/* One hit for each pixel that fired, in random order. */
bool read_out(Simulator *simulator, Batch *batch, Error *error) {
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
    const double time = collision_time(simulator);
    simulator->n_collisions++;
    if (!batch_resize(batch, HITS, first + count, error))
        return false;
    for (size_t i = 0; i < count; i++) {
        batch->x[first + i] = photons[i].x;
        batch->y[first + i] = photons[i].y;
        batch->label[first + i] = photons[i].label;
        if (batch->parts & PART_TIMES)
            batch->t[first + i] =
                time + gsl_ran_gaussian(simulator->clock, simulator->keys->time_spread);
    }
    return true;
}
