/* Each track in turn is weighed against the light of all else, and then adds its own, each species'
 * by its probability. */
#include "core/host/identify/identify.h"

#include "core/host/identify/event.h"

#include <stdlib.h>

enum { SWEEPS = 2, FREE_STEPS = 2 };
/* The configuration's background counts as much as so many hits of the event's own. */
#define PRIOR_HITS 2.0
/* This share of the hits is added to the background, for the rings that were missed. */
#define MISSED_SHARE 0.08
#define FIRST_PION_SHARE 0.6
/* An angle needs so many photons. */
#define FEWEST_PHOTONS 1.5
/* A ring is measured if its species has this probability, and is seen with so many photons. */
#define LEAST_WEIGHT 0.03
#define CLEAR_PHOTONS 3.0
/* Some floats for each of an emitter's hits: the light of each species, and these. */
enum { ROW_RING = N_SPECIES, ROW_OTHERS, N_ROWS };

static unsigned parts_of_radiators(size_t count) {
    return PART_PID | PART_ANGLES * ((1U << count) - 1);
}

unsigned identification_parts(const Config *config, unsigned parts) {
    return (parts & PART_TRACKS) && config->n_radiators > 0
               ? parts_of_radiators(config->n_radiators)
               : 0;
}

/* One look at an emitter. */
typedef struct {
    Emitter *emitter;
    Scene around;
    float background, *rows[N_ROWS];
    double log_likelihood[N_SPECIES], dark; /* the second without any light of the track's */
    double foreign[N_SPECIES]; /* the probability that the ring is there and is not the track's */
    Circle seen[N_SPECIES];    /* the circles that these are of */
    CircleFit fits[N_SPECIES];
} Look;

static void take_light_off(Event *event, const Emitter *emitter) {
    for (size_t i = emitter->first; i < emitter->first + emitter->count; i++) {
        float *light = &event->light.items[event->nearby.hit.items[i]];
        *light = GREATER(*light - event->nearby.own.items[i], 0);
    }
}

/* The emitter's light must be off its hits. */
static void begin_look(Event *event, Emitter *emitter, float *scratch, Look *look) {
    const Nearby *nearby = &event->nearby;
    const uint32_t *hits = nearby->hit.items + emitter->first;
    look->emitter = emitter;
    for (size_t row = 0; row < N_ROWS; row++)
        look->rows[row] = scratch + row * emitter->count;
    double unowned = 0;
    for (size_t i = 0; i < emitter->n_hits; i++)
        unowned += event->unowned.items[hits[i]];
    look->background =
        (float)((PRIOR_HITS + unowned + MISSED_SHARE * (double)emitter->n_hits) /
                (emitter->area + fmin(PRIOR_HITS / emitter->noise, 4 * emitter->area)));
    for (size_t i = 0; i < emitter->count; i++)
        look->rows[ROW_OTHERS][i] = look->background + event->light.items[hits[i]];
    look->around = (Scene){emitter->count,
                           nearby->x.items + emitter->first,
                           nearby->y.items + emitter->first,
                           look->rows[ROW_OTHERS],
                           event->detector->photon_tails,
                           1 / (1.0 + event->detector->crosstalk)};
}

/* Puts back the light of the rows, each times its weight. */
static void end_look(Event *event, const Look *look, const double weights[ROW_OTHERS]) {
    const Emitter *emitter = look->emitter;
    const uint32_t *hits = event->nearby.hit.items + emitter->first;
    float *own =
        memset(event->nearby.own.items + emitter->first, 0, emitter->count * sizeof(float));
    for (size_t row = 0; row < ROW_OTHERS; row++)
        for (size_t i = 0; weights[row] > 1e-4 && i < emitter->count; i++)
            own[i] += (float)weights[row] * look->rows[row][i];
    for (size_t i = 0; i < emitter->count; i++) {
        float *light = &event->light.items[hits[i]];
        *light += own[i];
        event->unowned.items[hits[i]] = look->background / (look->background + *light);
    }
}

/* *share gets that of `other` in the sum. */
static double log_sum(double one, double other, double *share) {
    const double ratio = fabs(one - other) < 20 ? exp(-fabs(one - other)) : 0;
    *share = (other > one ? 1 : ratio) / (1 + ratio);
    return GREATER(one, other) + (ratio > 0 ? log(1 + ratio) : 0);
}

/* The log of the odds that the emitter's ring is there with no track. Its photons follow its shares
 * of the hits. */
static double weigh_ring(Look *look) {
    Circle *ring = &look->emitter->ring;
    float *light = look->rows[ROW_RING];
    if (look->emitter->claimed < 0)
        return -INFINITY;
    circle_light(&look->around, ring, 0, light);
    const double gain = circle_gain(&look->around, ring, light, NULL);
    float photons = 0;
    for (size_t i = 0; i < look->around.count; i++)
        photons += light[i] / (light[i] + look->around.others[i]);
    ring->photons = photons / ring->visible;
    return gain + look->emitter->ring_log_prior;
}

/* The first step is from where the track points, with the light blurred by all that is not known.
 * If that is little, the blur itself has paid for the circle's freedom. Otherwise steps with ever
 * less blur follow. */
static CircleFit approach(const Scene *around, Circle *circle, Freedom freedom, float *light) {
    enum { MOST_STEPS = 5 };
    double blur = freedom.centre + freedom.radius;
    for (int step = 1;; step++, blur /= 5) {
        circle_light(around, circle, blur, light);
        CircleFit fit = circle_step(around, circle, freedom, light);
        fit.cost = step > 1 ? fit.cost : 0;
        if (step == MOST_STEPS || blur < 0.3 * circle->width * circle->width)
            return fit;
    }
}

static Freedom freedom_of(const Emitter *emitter, const Circle *circle) {
    return (Freedom){emitter->centre_variance,
                     pow(emitter->radiator->radius_error * circle->expected_r, 2)};
}

static void weigh_species(Look *look, bool is_first) {
    Emitter *emitter = look->emitter;
    const double ring_odds = weigh_ring(look);
    double unused;
    look->dark = log_sum(0, ring_odds, &unused);
    for (size_t species = 0; species < N_SPECIES; species++) {
        Circle *circle = &emitter->circles[species];
        float *light = look->rows[species];
        double alone = 0;
        double beside = ring_odds;
        look->seen[species] = *circle;
        look->fits[species] = (CircleFit){0};
        if (circle->photons > 0) {
            const Freedom freedom = freedom_of(emitter, circle);
            if (is_first) {
                look->fits[species] = approach(&look->around, circle, freedom, light);
            } else {
                circle_light(&look->around, circle, 0, light);
                look->fits[species] = circle_step(&look->around, circle, freedom, light);
            }
            alone = circle_gain(&look->around, circle, light, NULL) - look->fits[species].cost;
            if (emitter->claimed >= 0)
                beside += circle_gain(&look->around, circle, light, look->rows[ROW_RING]) -
                          look->fits[species].cost;
        }
        look->log_likelihood[species] = log_sum(alone, beside, &look->foreign[species]);
    }
}

static RingForm form_of(const Look *look, size_t species) {
    const Circle *circle = &look->seen[species];
    const CircleFit fit = look->fits[species];
    RingForm form = circle_form(&look->around, circle, freedom_of(look->emitter, circle), fit,
                                look->rows[species]);
    const double own = 1 - look->foreign[species];
    const double expected = circle->photons * circle->visible;
    form_weigh(&form, own);
    form.gradient[OPTIC_PHOTONS] = own * fit.photons - expected;
    form.curvature[OPTIC_PHOTONS][OPTIC_PHOTONS] = GREATER(own * fit.photons, expected);
    return form;
}

static void add_tracked_light(const Event *event, const Look *looks, const double *likelihoods,
                              size_t track, TrackedLight *light) {
    const Batch *batch = event->batch;
    double sum = DBL_MIN;
    for (size_t species = 0; species < N_SPECIES; species++)
        sum += light->shares[species] * likelihoods[species];
    for (size_t species = 0; species < N_SPECIES; species++) {
        const double weight = light->shares[species] * likelihoods[species] / sum;
        light->tracks[species] += weight;
        for (size_t i = 0; weight > LEAST_WEIGHT && i < event->detector->n_radiators; i++) {
            const Look *look = &looks[i];
            if (look->seen[species].photons == 0)
                continue;
            MeasuredRing *ring = &light->rings.items[light->rings.count++];
            *ring = (MeasuredRing){form_of(look, species),
                                   {batch->track_x[track], batch->track_y[track]},
                                   look->seen[species].expected_r / look->emitter->shape.scale,
                                   look->fits[species].photons < CLEAR_PHOTONS
                                       ? 0
                                       : weight * (1 - look->foreign[species]),
                                   event->index,
                                   i,
                                   batch->momentum[track]};
            form_weigh(&ring->form, weight);
        }
    }
}

/* The radius is free. It starts from the likeliest species' or, if that has too little light, from
 * a found ring's. */
static void measure_angle(Event *event, const Look *look, size_t best, size_t track) {
    const Emitter *emitter = look->emitter;
    const Radiator *radiator = emitter->radiator;
    const size_t index = (size_t)(radiator - event->detector->radiators);
    const bool is_seen =
        look->fits[best].photons >
        fmax(FEWEST_PHOTONS, 0.4 * look->seen[best].photons * look->seen[best].visible);
    Circle circle = is_seen || emitter->nearest < 0
                        ? emitter->circles[best]
                        : found_circle(event, emitter, emitter->nearest);
    CircleFit fit = {0};
    for (int step = 0; step < FREE_STEPS && circle.photons > 0; step++) {
        circle_light(&look->around, &circle, 0, look->rows[0]);
        fit = circle_step(&look->around, &circle,
                          (Freedom){emitter->centre_variance, pow(100 * emitter->width, 2)},
                          look->rows[0]);
    }
    const double focal_length = radiator->focal_length * emitter->shape.scale;
    const double slope = circle.r / focal_length;
    const double error = sqrt(fit.left.radius + pow(radiator->radius_error * circle.r, 2));
    const bool has_angle = fit.photons >= FEWEST_PHOTONS;
    batch_floats(event->batch, radiator_column(COLUMN_angle_0, index))[track] =
        has_angle ? (float)atan(slope) : NAN;
    batch_floats(event->batch, radiator_column(COLUMN_angle_err_0, index))[track] =
        has_angle ? (float)(error / (focal_length * (1 + slope * slope))) : NAN;
    batch_floats(event->batch, radiator_column(COLUMN_photons_0, index))[track] =
        (float)fit.photons;
}

/* Of the rings that a track has claimed, the nearest. */
static void report_ring(Event *event, const Look *looks, size_t track) {
    Batch *batch = event->batch;
    for (const Look *look = looks; look < looks + event->detector->n_radiators; look++) {
        const Circle *ring = &look->emitter->ring;
        const Point offset = stretched(stretch_of(look->emitter->shape), (Point){ring->x, ring->y});
        const float distance = (float)sqrt(offset.x * offset.x + offset.y * offset.y);
        if (look->emitter->claimed >= 0 && !(batch->ring_distance[track] <= distance)) {
            batch->matched_ring[track] = look->emitter->claimed;
            batch->ring_distance[track] = distance;
        }
    }
}

/* Of equal likelihoods, as below threshold, the commoner species is the best. */
static size_t likeliest(const double *log_likelihood, double *probabilities) {
    size_t best = 0;
    for (size_t species = 1; species < N_SPECIES; species++)
        if (log_likelihood[species] > log_likelihood[best] ||
            (log_likelihood[species] == log_likelihood[best] &&
             ALL_SPECIES[species].share > ALL_SPECIES[best].share))
            best = species;
    double sum = 0;
    for (size_t species = 0; species < N_SPECIES; species++)
        sum += probabilities[species] = exp(log_likelihood[species] - log_likelihood[best]);
    for (size_t species = 0; species < N_SPECIES; species++)
        probabilities[species] /= sum;
    return best;
}

static void weigh_track(Event *event, size_t number, int sweep, TrackedLight *light) {
    const size_t n_radiators = event->detector->n_radiators;
    Look looks[MOST_RADIATORS];
    double log_likelihood[N_SPECIES] = {0};
    double probabilities[N_SPECIES];
    Emitter *emitters = &event->emitters.items[number * n_radiators];
    float *scratch = event->scratch.items;
    for (size_t i = 0; i < n_radiators; i++)
        take_light_off(event, &emitters[i]);
    for (size_t i = 0; i < n_radiators; scratch += N_ROWS * looks[i++].around.count)
        begin_look(event, &emitters[i], scratch, &looks[i]);
    for (Look *look = looks; look < looks + n_radiators; look++) {
        weigh_species(look, sweep == 0);
        for (size_t species = 0; species < N_SPECIES; species++)
            log_likelihood[species] += look->log_likelihood[species] - look->dark;
    }
    const size_t best = likeliest(log_likelihood, probabilities);
    for (const Look *look = looks; look < looks + n_radiators; look++) {
        double weights[ROW_OTHERS] = {0};
        for (size_t species = 0; species < N_SPECIES; species++) {
            weights[species] = look->seen[species].photons > 0 ? probabilities[species] : 0;
            weights[ROW_RING] += probabilities[species] * look->foreign[species];
        }
        end_look(event, look, weights);
    }
    if (sweep + 1 < SWEEPS)
        return;

    const size_t track = event->first_track + event->tracks.items[number];
    for (size_t species = 0; species < N_SPECIES; species++)
        batch_floats(event->batch, COLUMN_electron + species)[track] =
            (float)log_likelihood[species];
    event->batch->best[track] = ALL_SPECIES[best].pdg;
    report_ring(event, looks, track);
    if (light)
        add_tracked_light(event, looks, probabilities, track, light);
    for (size_t i = 0; i < n_radiators; i++)
        measure_angle(event, &looks[i], best, track);
}

static void weigh_lone_ring(Event *event, Emitter *emitter) {
    take_light_off(event, emitter);
    Look look;
    begin_look(event, emitter, event->scratch.items, &look);
    end_look(event, &look, (double[ROW_OTHERS]){[ROW_RING] = 1 / (1 + exp(-weigh_ring(&look)))});
}

/* At first the light is that of the found rings, and some of a pion's for each track without one.
 */
static void light_rings(Event *event) {
    const Nearby *nearby = &event->nearby;
    for (const Emitter *emitter = event->emitters.items;
         emitter < event->emitters.items + event->emitters.count; emitter++) {
        const Scene around = {
            emitter->count, nearby->x.items + emitter->first, nearby->y.items + emitter->first,
            NULL,           event->detector->photon_tails,    1};
        float *own = nearby->own.items + emitter->first;
        Circle pion = emitter->circles[SPECIES_pion];
        pion.photons *= FIRST_PION_SHARE;
        if (emitter->claimed < 0)
            circle_light(&around, &pion, emitter->centre_variance, own);
        else
            circle_light(&around, &emitter->ring, 0, own);
        for (size_t i = 0; i < emitter->count; i++)
            event->light.items[nearby->hit.items[emitter->first + i]] += own[i];
    }
}

static bool identify_event(Event *event, size_t index, TrackedLight *light, Error *error) {
    if (!event_lay_out(event, index, error))
        return false;
    if (event->tracks.count == 0)
        return true;
    if (light &&
        !ARRAY_RESERVE(light->rings, light->rings.count + N_SPECIES * event->emitters.count, error))
        return false;
    if (!ARRAY_RESERVE(event->scratch,
                       N_ROWS * event->detector->n_radiators * (event->hits.count + LANES), error))
        return false;
    light_rings(event);
    for (int sweep = 0; sweep < SWEEPS; sweep++) {
        for (size_t i = event->tracks.count * event->detector->n_radiators;
             sweep > 0 && i < event->emitters.count; i++)
            weigh_lone_ring(event, &event->emitters.items[i]);
        for (size_t number = 0; number < event->tracks.count; number++)
            weigh_track(event, number, sweep, light);
    }
    return true;
}

static void clear_results(Batch *batch, unsigned parts) {
    for (size_t column = 0; column < COLUMN_COUNT; column++) {
        if (!(COLUMNS[column].part & parts))
            continue;
        void *values = batch_values(batch, column, 0);
        for (size_t track = 0; track < batch->count[TRACKS]; track++) {
            if (COLUMNS[column].type == TYPE_float)
                ((float *)values)[track] = NAN;
            else
                ((int32_t *)values)[track] = column == COLUMN_matched_ring ? -1 : 0;
        }
    }
}

bool identify_batch(const Detector *detector, Batch *batch, TrackedLight *light, Error *error) {
    if (!(batch->parts & PART_TRACKS) || detector->n_radiators == 0)
        return true;
    const unsigned parts = parts_of_radiators(detector->n_radiators);
    Event event = {detector, batch,
                   .has_times = (batch->parts & PART_TIMES) && (batch->parts & PART_TRACK_TIMES)};
    bool ok = batch_add_parts(batch, parts, error);
    if (ok)
        clear_results(batch, parts);
    for (size_t index = 0; ok && index < batch->count[EVENTS]; index++)
        ok = identify_event(&event, index, light, error);
    event_free(&event);
    return ok;
}
