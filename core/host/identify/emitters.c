/* Lays out an event's sources of light: the tracks, the rings that they claim, and the other rings.
 */
#include "core/host/identify/event.h"
#include "core/model/warp.h"

#include <stdlib.h>

/* A ring may be a track's within so many errors of its centre and of a species' radius. */
#define MATCH_ERRORS 4.0
/* Rings without a track are counted within so many radii. */
#define CROWD_RADII 3.0
/* In log-likelihood: a found ring has also had its photons fitted, and was chosen for fitting well.
 */
#define RING_FREEDOM 4.0

enum { POINTS = 24 };

double visible_share(const Detector *detector, double x, double y, double r) {
    static const float SINES[POINTS / 4] = {0.13053F, 0.38268F, 0.60876F,
                                            0.79335F, 0.92388F, 0.99144F};
    const CameraMap *map = &detector->map;
    if (map->columns == 0)
        return 1;
    const double per_sigma = 1 / detector->model.method.hit_sigma;
    const float at[3] = {(float)(x * per_sigma), (float)(y * per_sigma), (float)(r * per_sigma)};
    /* The points share their columns and rows in pairs. */
    uint32_t columns[2][POINTS / 4];
    uint32_t rows[2][POINTS / 4];
    for (int side = 0; side < 2; side++) {
        for (int i = 0; i < POINTS / 4; i++) {
            const float offset = (side ? at[2] : -at[2]) * SINES[i];
            columns[side][i] = map_column(map, at[0] + offset);
            rows[side][i] = map_row(map, at[1] + offset);
        }
    }
    unsigned live = 0;
    for (int quadrant = 0; quadrant < 4; quadrant++)
        for (int i = 0; i < POINTS / 4; i++)
            live +=
                map_cell(map, columns[quadrant % 2][i], rows[quadrant / 2][POINTS / 4 - 1 - i]) %
                LIVE_VALUES;
    return live / ((double)POINTS * FULLY_LIVE);
}

static double distance2(const Place *place, const Emitter *emitter) {
    return (place->x - emitter->x) * (place->x - emitter->x) +
           (place->y - emitter->y) * (place->y - emitter->y);
}

static bool is_on_camera(const Detector *detector, double x, double y) {
    bool is = false;
    for (const Radiator *radiator = detector->radiators;
         !is && radiator < detector->radiators + detector->n_radiators; radiator++)
        for (int quarters = 0; !is && quarters <= 4; quarters++)
            is = visible_share(detector, x + radiator->offset_x, y + radiator->offset_y,
                               cone_of(radiator, 0, 1).r * quarters / 4) > 0;
    return is && fmax(fabs(x), fabs(y)) <= detector->model.method.max_coordinate;
}

static bool has_possible_shape(const Batch *batch, size_t track) {
    return !(batch->parts & PART_TRACK_SHAPES) ||
           (batch->track_scale[track] >= 1 / WILDEST_SCALE &&
            batch->track_scale[track] <= WILDEST_SCALE &&
            fabsf(batch->track_stretch_1[track]) <= WILDEST_STRETCH &&
            fabsf(batch->track_stretch_2[track]) <= WILDEST_STRETCH);
}

static bool is_on_maps(const Detector *detector, const Batch *batch, size_t track) {
    bool is = true;
    for (size_t i = 0; !(batch->parts & PART_TRACK_SHAPES) && i < detector->n_radiators; i++)
        is &= chart_knows(&detector->optics[i],
                          (Point){batch->track_x[track], batch->track_y[track]});
    return is;
}

/* It is if more than a quarter of the camera along its largest rings has died. */
static bool is_over_dead_area(const Detector *detector, const Batch *batch, size_t track) {
    bool is = false;
    for (size_t i = 0; detector->has_dead_cells && i < detector->n_radiators; i++) {
        const Radiator *radiator = &detector->radiators[i];
        const Outline outline = outline_of_track(radiator, &detector->optics[i], batch, track);
        const Stretch stretch = stretch_of(outline.shape);
        int n_dead = 0;
        int n_live = 0;
        for (size_t point = 0; point < 2 * (size_t)N_BEARINGS; point++) {
            const double r =
                outline.shape.scale * cone_of(radiator, 0, 1).r * (point % 2 ? 1 : 0.8);
            const Point way = stretched(stretch, BEARINGS[point / 2]);
            const uint32_t cell = cell_at_place(
                detector, (Point){outline.centre.x + r * way.x, outline.centre.y + r * way.y});
            n_dead += detector->is_dead_cell[cell];
            n_live += detector->map.cells[cell] > 0;
        }
        is |= 3 * n_dead > n_live;
    }
    return is;
}

static int32_t status_of(const Event *event, size_t index, size_t track) {
    const Batch *batch = event->batch;
    const double spread = batch->parts & PART_TRACK_ERRORS ? batch->track_error[track] : 0;
    if (!(batch->momentum[track] > 0 && isfinite(batch->momentum[track])))
        return ENNRING_TRACK_BAD_MOMENTUM;
    if (spread < 0 || !has_possible_shape(batch, track) ||
        !isfinite(spread + batch->track_x[track] + batch->track_y[track] +
                  (event->has_times ? batch->track_t[track] : 0)))
        return ENNRING_TRACK_NOT_FINITE;
    if (is_over_dead_area(event->detector, batch, track))
        return ENNRING_TRACK_OVER_DEAD_AREA;
    if (!is_on_camera(event->detector, batch->track_x[track], batch->track_y[track]))
        return ENNRING_TRACK_OFF_CAMERA;
    if (!is_on_maps(event->detector, batch, track))
        return ENNRING_TRACK_OFF_MAPS;
    return batch->status[index] == ENNRING_EVENT_GOOD ? ENNRING_TRACK_GOOD
                                                      : ENNRING_TRACK_BAD_EVENT;
}

static Emitter emitter_of_track(const Event *event, size_t track, size_t index) {
    const Batch *batch = event->batch;
    const Detector *detector = event->detector;
    const Radiator *radiator = &detector->radiators[index];
    const double momentum = batch->momentum[track];
    const Outline outline = outline_of_track(radiator, &detector->optics[index], batch, track);
    const double spread = batch->parts & PART_TRACK_ERRORS ? batch->track_error[track]
                                                           : centre_error(radiator, momentum);
    Emitter emitter = {radiator,
                       outline.centre.x,
                       outline.centre.y,
                       event->has_times ? batch->track_t[track] : 0,
                       .centre_variance = pow(fmin(spread, 1e3 * radiator->width), 2),
                       .shape = outline.shape,
                       .claimed = -1,
                       .nearest = -1};
    for (size_t species = 0; species < N_SPECIES; species++) {
        const ExpectedRing ring =
            expected_ring(radiator, &outline, ALL_SPECIES[species].mass, momentum);
        emitter.circles[species] =
            (Circle){0,
                     0,
                     ring.r,
                     ring.r,
                     ring.photons,
                     ring.r > 0 ? visible_share(detector, emitter.x, emitter.y, ring.r) : 0,
                     ring.width};
    }
    emitter.width = emitter.circles[SPECIES_electron].width;
    return emitter;
}

Circle found_circle(const Event *event, const Emitter *emitter, int32_t ring) {
    const Batch *batch = event->batch;
    const size_t row = event->first_ring + (size_t)ring;
    const double r = batch->ring_r[row];
    const double visible = fmax(
        visible_share(event->detector, batch->ring_x[row], batch->ring_y[row], r), LEAST_VISIBLE);
    const Point centre =
        stretched(unstretch_of(emitter->shape),
                  (Point){batch->ring_x[row] - emitter->x, batch->ring_y[row] - emitter->y});
    return (Circle){centre.x, centre.y,      r, r, batch->n_hits[row] / visible,
                    visible,  emitter->width};
}

/* A found circle is taken to be known half as well as its hits alone would have it, since some are
 * others'. */
static bool offer_claims(Event *event, uint32_t index, Error *error) {
    Emitter *emitter = &event->emitters.items[index];
    const double width2 = emitter->width * emitter->width;
    double least = MATCH_ERRORS * MATCH_ERRORS;
    double last;
    for (const Place *ring =
             first_near(event, &event->rings, emitter,
                        MATCH_ERRORS * sqrt(emitter->centre_variance + 2 * width2), &last);
         ring < event->rings.items + event->rings.count && ring->key <= last; ring++) {
        const size_t row = event->first_ring + ring->index;
        const double variance = 4 * width2 / event->batch->n_hits[row];
        const double r = event->batch->ring_r[row];
        const double off_centre =
            distance2(ring, emitter) / (emitter->centre_variance + 2 * variance);
        if (off_centre > MATCH_ERRORS * MATCH_ERRORS)
            continue;
        double off_radius = INFINITY;
        for (const Circle *circle = emitter->circles; circle < emitter->circles + N_SPECIES;
             circle++)
            if (circle->r > 0)
                off_radius =
                    fmin(off_radius, pow(r - circle->r, 2) /
                                         (variance + pow(emitter->radiator->radius_error * r, 2)));
        if (off_centre < least &&
            radiator_of_radius(event->detector->radiators, event->detector->n_radiators, r) ==
                emitter->radiator)
            least = off_centre, emitter->nearest = (int32_t)ring->index;
        if (off_radius < MATCH_ERRORS * MATCH_ERRORS &&
            !ARRAY_PUSH(event->claims, ((Claim){off_centre + off_radius, index, ring->index}),
                        error))
            return false;
    }
    return true;
}

static int best_first(const void *first, const void *second) {
    const Claim *one = first;
    const Claim *other = second;
    if (one->chi2 != other->chi2)
        return one->chi2 < other->chi2 ? -1 : 1;
    if (one->emitter != other->emitter)
        return one->emitter < other->emitter ? -1 : 1;
    return (one->ring > other->ring) - (one->ring < other->ring);
}

/* Each emitter gets one ring at most, and each ring one emitter. */
static bool claim_rings(Event *event, Error *error) {
    event->claims.count = 0;
    for (uint32_t i = 0; i < event->emitters.count; i++)
        if (!offer_claims(event, i, error))
            return false;
    if (event->claims.count > 1)
        qsort(event->claims.items, event->claims.count, sizeof *event->claims.items, best_first);
    for (size_t i = 0; i < event->claims.count; i++) {
        const Claim *claim = &event->claims.items[i];
        Emitter *emitter = &event->emitters.items[claim->emitter];
        if (emitter->claimed < 0 && !event->is_claimed.items[claim->ring]) {
            emitter->claimed = (int32_t)claim->ring;
            event->is_claimed.items[claim->ring] = true;
        }
    }
    const Model *model = &event->detector->model;
    for (const Place *ring = event->rings.items; ring < event->rings.items + event->rings.count;
         ring++) {
        const Batch *batch = event->batch;
        const int32_t own =
            batch->parts & PART_CLASS ? batch->ring_class[event->first_ring + ring->index] : 0;
        if (!event->is_claimed.items[ring->index] &&
            !ARRAY_PUSH(
                event->emitters,
                ((Emitter){NULL, ring->x, ring->y, ring->key,
                           model->method.hit_sigma * model->classes[own].spread,
                           .shape = warp_shape(&event->detector->warp,
                                               found_disc(batch, event->first_ring + ring->index)),
                           .claimed = (int32_t)ring->index}),
                error))
            return false;
    }
    return true;
}

/* The chance that a ring without a track lies just there, and has just that radius, within the
 * errors of its fit. */
static double log_prior_of_ring(const Event *event, const Emitter *emitter) {
    const Circle *ring = &emitter->ring;
    const double reach = CROWD_RADII * ring->r;
    double crowd = 0.5;
    double last;
    for (const Place *other = first_near(event, &event->rings, emitter, reach, &last);
         other < event->rings.items + event->rings.count && other->key <= last; other++)
        crowd +=
            !event->is_claimed.items[other->index] && distance2(other, emitter) < reach * reach;
    const Model *model = &event->detector->model;
    const ClassLimits *own =
        model->classes +
        (event->batch->parts & PART_CLASS
             ? event->batch->ring_class[event->first_ring + (size_t)emitter->claimed]
             : 0);
    const double variance = emitter->width * emitter->width / (ring->photons * ring->visible);
    return -RING_FREEDOM +
           log(crowd * 4 * variance / (reach * reach) *
               fmin(sqrt(variance) / (own->radius_spread * model->method.hit_sigma), 1));
}

/* Returns their number. Most hits fail the test, so the loop does nothing else. */
static size_t places_within_reach(const Event *event, const Emitter *emitter, uint32_t *places) {
    const Place *hits = event->hits.items;
    size_t count = 0;
    double last;
    for (size_t i = first_near(event, &event->hits, emitter, emitter->reach, &last) - hits;
         i < event->hits.count && hits[i].key <= last; i++) {
        places[count] = (uint32_t)i;
        count += distance2(&hits[i], emitter) < emitter->reach * emitter->reach;
    }
    return count;
}

static bool gather_hits(Event *event, Emitter *emitter, Error *error) {
    const Circle *ring = &emitter->ring;
    const double fastest = emitter->circles[0].r;
    const double loose =
        emitter->radiator
            ? 3 * (sqrt(emitter->centre_variance) + emitter->radiator->radius_error * fastest)
            : 0;
    emitter->reach = fmax(fastest + loose, ring->r + sqrt(ring->x * ring->x + ring->y * ring->y)) +
                     TAIL_WIDTHS * CORE_WIDTHS * emitter->width;
    emitter->reach *= longer_axis(emitter->shape);
    const Stretch unstretch = unstretch_of(emitter->shape);
    Nearby *nearby = &event->nearby;
    const size_t most = nearby->hit.count + event->hits.count + LANES;
    if (!ARRAY_RESERVE(nearby->hit, most, error) || !ARRAY_RESERVE(nearby->x, most, error) ||
        !ARRAY_RESERVE(nearby->y, most, error) || !ARRAY_RESERVE(nearby->own, most, error))
        return false;
    size_t row = emitter->first = nearby->hit.count;
    emitter->n_hits = places_within_reach(event, emitter, nearby->hit.items + row);
    for (; row < emitter->first + emitter->n_hits; row++) {
        const Place *hit = &event->hits.items[nearby->hit.items[row]];
        nearby->hit.items[row] = hit->index;
        const Point place = stretched(unstretch, (Point){hit->x - emitter->x, hit->y - emitter->y});
        nearby->x.items[row] = (float)place.x;
        nearby->y.items[row] = (float)place.y;
    }
    for (; row % LANES; row++) {
        nearby->hit.items[row] = event->spare_hit;
        nearby->x.items[row] = (float)(16 * emitter->reach);
        nearby->y.items[row] = 0;
    }
    emitter->count = row - emitter->first;
    nearby->hit.count = row;
    return true;
}

static void look_at_camera(const Detector *detector, Emitter *emitter) {
    const Method *method = &detector->model.method;
    const double sigma = method->hit_sigma;
    const View view =
        view_of(detector->map.columns ? &detector->map : NULL, (float)(emitter->x / sigma),
                (float)(emitter->y / sigma), (float)(0.7 * emitter->reach / sigma));
    emitter->area = M_PI * emitter->reach * emitter->reach * view.visible;
    emitter->noise =
        detector->noise_factor * method->noise_density * view.background / (sigma * sigma);
}

bool event_lay_out(Event *event, size_t index, Error *error) {
    Batch *batch = event->batch;
    const Detector *detector = event->detector;
    event->index = index;
    event->first_ring = (size_t)batch->ring_offsets[index];
    event->first_track = (size_t)batch->track_offsets[index];
    event->tracks.count = event->emitters.count = event->nearby.hit.count = 0;
    bool ok = true;
    for (size_t track = event->first_track; ok && track < (size_t)batch->track_offsets[index + 1];
         track++) {
        batch->track_status[track] = status_of(event, index, track);
        if (batch->track_status[track] != ENNRING_TRACK_GOOD)
            continue;
        ok = ARRAY_PUSH(event->tracks, (uint32_t)(track - event->first_track), error);
        for (size_t i = 0; ok && i < detector->n_radiators; i++)
            ok = ARRAY_PUSH(event->emitters, emitter_of_track(event, track, i), error);
    }
    ok = ok && (event->tracks.count == 0 ||
                (sort_places(event, index, error) && claim_rings(event, error)));
    for (size_t i = 0; ok && i < event->emitters.count; i++) {
        Emitter *emitter = &event->emitters.items[i];
        if (emitter->claimed >= 0) {
            emitter->ring = found_circle(event, emitter, emitter->claimed);
            emitter->ring_log_prior = log_prior_of_ring(event, emitter);
        }
        ok = gather_hits(event, emitter, error);
        look_at_camera(detector, emitter);
    }
    return ok;
}

void event_free(Event *event) {
    void *const arrays[] = {event->hits.items,       event->rings.items,      event->unsorted.items,
                            event->buckets.items,    event->tracks.items,     event->emitters.items,
                            event->nearby.hit.items, event->nearby.x.items,   event->nearby.y.items,
                            event->nearby.own.items, event->light.items,      event->unowned.items,
                            event->scratch.items,    event->is_claimed.items, event->claims.items};
    for (size_t i = 0; i < LENGTH_OF(arrays); i++)
        free(arrays[i]);
}
