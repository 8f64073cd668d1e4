/* What the tracks say of the radiators. The found rings give a first offset, error and refractive
 * index; the likelihood of identification then gives all the keys, by expectation-maximisation. */
#include "core/tune/radiators.h"

#include "core/base/listener.h"
#include "core/host/identify/identify.h"
#include "core/model/particles.h"
#include "core/run/track_watch.h"

#include <stdlib.h>

enum { FEWEST_MATCHES = 30, TURNS = 24 };

/* Momenta are in MeV/c if each ring gains so much in index_merit by that. */
#define MEV_GAIN 0.3

/* A track and a ring near it. */
typedef struct {
    double dx, dy, r, momentum;
} Pair;
typedef ARRAY(Pair) Pairs;

typedef struct {
    double x, y, spread, count;
} Peak;

static bool list_pairs(const Config *config, const Batch *events, double reach, Pairs *pairs,
                       Error *error) {
    const bool has_times = (events->parts & PART_TIMES) && (events->parts & PART_TRACK_TIMES);
    bool ok = true;
    for (size_t event = 0; event < events->count[EVENTS]; event++) {
        for (int64_t track = events->track_offsets[event]; track < events->track_offsets[event + 1];
             track++) {
            for (int64_t ring = events->ring_offsets[event];
                 ok && ring < events->ring_offsets[event + 1]; ring++) {
                const Pair pair = {events->ring_x[ring] - events->track_x[track],
                                   events->ring_y[ring] - events->track_y[track],
                                   events->ring_r[ring], events->momentum[track]};
                if (pair.dx * pair.dx + pair.dy * pair.dy < reach * reach && pair.momentum > 0 &&
                    (!has_times || fabs(events->ring_t[ring] - events->track_t[track]) <
                                       config->finder.time_window / 2))
                    ok = ARRAY_PUSH(*pairs, pair, error);
            }
        }
    }
    return ok;
}

/* The pair with the most others within `near` of it. */
static Peak densest_place(const Pairs *pairs, double near) {
    enum { PROBES = 400 };
    Peak peak = {.spread = near};
    for (size_t probe = 0; probe < pairs->count; probe += 1 + pairs->count / PROBES) {
        const Pair *own = &pairs->items[probe];
        double count = 0;
        for (const Pair *pair = pairs->items; pair < pairs->items + pairs->count; pair++)
            count += pow(pair->dx - own->dx, 2) + pow(pair->dy - own->dy, 2) < near * near;
        if (count > peak.count)
            peak = (Peak){own->dx, own->dy, near, count};
    }
    return peak;
}

/* A Gaussian over a flat background. */
static Peak fit_peak(const Pairs *pairs, double reach, double width) {
    Peak peak = densest_place(pairs, 2 * width);
    for (int turn = 0; turn < 60 && peak.count > 0; turn++) {
        const double flat = fmax((double)pairs->count - peak.count, 1) / (reach * reach);
        const double variance = peak.spread * peak.spread;
        Peak sum = {.count = 1e-9};
        for (const Pair *pair = pairs->items; pair < pairs->items + pairs->count; pair++) {
            const double square = pow(pair->dx - peak.x, 2) + pow(pair->dy - peak.y, 2);
            const double light = peak.count / (2 * variance) * exp(-square / (2 * variance));
            const double share = light / (light + flat);
            sum = (Peak){sum.x + share * pair->dx, sum.y + share * pair->dy,
                         sum.spread + share * square / 2, sum.count + share};
        }
        peak = (Peak){sum.x / sum.count, sum.y / sum.count,
                      fmax(sqrt(sum.spread / sum.count), 0.1 * width), sum.count};
    }
    return peak;
}

/* How well the rings' radii lie on the bands of the species. */
static double index_merit(const Pairs *pairs, const Radiator *radiator, double momentum_unit) {
    double merit = 0;
    for (const Pair *pair = pairs->items; pair < pairs->items + pairs->count; pair++) {
        const double tolerance = fmax(0.6 * radiator->width, 0.015 * pair->r);
        double sum = 0.01;
        for (const Species *species = ALL_SPECIES; species < ALL_SPECIES + N_SPECIES; species++) {
            const double pull =
                (cone_of(radiator, species->mass, momentum_unit * pair->momentum).r - pair->r) /
                tolerance;
            sum += species->share / pow(1 + pull * pull / 8, 4);
        }
        merit += log(sum);
    }
    return merit;
}

/* n - 1 is tried within a factor of 2, in ever finer steps. */
static double fit_index(const Pairs *pairs, Radiator radiator) {
    const double given = radiator.refractive_index - 1;
    double best = 0;
    double most = -INFINITY;
    for (int level = 0; level < 3; level++) {
        const double middle = best;
        for (int step = level ? -6 : -50; step <= (level ? 6 : 50); step++) {
            const double power = middle + 0.02 * step / pow(6, level);
            radiator.refractive_index = 1 + given * exp2(power);
            const double merit = index_merit(pairs, &radiator, 1);
            if (merit > most)
                most = merit, best = power;
        }
    }
    return 1 + given * exp2(best);
}

/* From the class of its largest rings. */
static void start_radiator(Config *config, Radiator *radiator, Peak peak) {
    const double r = cone_of(radiator, 0, 1).r;
    RingClass best = config_class(config, 0);
    for (size_t i = 1; i < config->n_classes; i++) {
        const RingClass own = config_class(config, i);
        best = fabs(log(own.nominal_radius / r)) < fabs(log(best.nominal_radius / r)) ? own : best;
    }
    radiator->width = best.spread * config->finder.hit_sigma;
    radiator->photons = fmax(best.photons, 5);
    radiator->track_error = 0.8 * peak.spread;
    radiator->radius_error = fmin(0.3 * radiator->width / r, 0.5);
    radiator->offset_x = peak.x;
    radiator->offset_y = peak.y;
}

/* The radius error takes twice its step, since that is short where the hits say little of it. */
static void improve_radiator(Radiator *radiator, const RadiatorSums *sums) {
    if (sums->rings < 1)
        return;
    radiator->photons = fmin(sums->photons / sums->light, 1e4);
    radiator->width = sqrt(sums->squares / sums->photons);
    radiator->offset_x += sums->shift_x / sums->rings;
    radiator->offset_y += sums->shift_y / sums->rings;
    radiator->track_error = sqrt(sums->shift_squares / sums->rings);
    if (radiator->radius_error > 0) {
        const double ratio = sums->scale_squares / sums->rings / pow(radiator->radius_error, 2);
        radiator->radius_error = fmin(radiator->radius_error * fmin(ratio, 2), 0.5);
    }
}

static bool improve_radiators(Study *study, Batch *events, RadiatorSums *sums, Error *error) {
    Config *config = &study->config;
    bool ok = keep_settings(study, config, error);
    for (int turn = 0; ok && turn < TURNS; turn++) {
        detector_fill(&study->finder->detector, config, config->length_unit);
        memset(sums, 0, MOST_RADIATORS * sizeof *sums);
        ok = identify_batch(&study->finder->detector, events, sums, error) &&
             report_progress(1, study->n_searched, error);
        for (size_t i = 0; ok && i < config->n_radiators; i++)
            improve_radiator(&config->radiators[i], &sums[i]);
        ok = ok && keep_settings(study, config, error);
    }
    return ok;
}

static void report_radiator(const Config *config, FigureList *figures, const Radiator *radiator,
                            double index, double n_rings, double n_fitting) {
    const char *name = radiator->name;
    const double r = cone_of(radiator, 0, 1).r;
    const double seen_r = radiator->focal_length * sqrt(index * index - 1);
    const double offset = hypot(radiator->offset_x, radiator->offset_y);
    const char *unit = unit_symbol(config->length_unit);
#define REPORT(key) figures_add(figures, radiator->key, "radiator_%s_" #key, name)
    REPORT(photons), REPORT(width), REPORT(track_error), REPORT(radius_error), REPORT(offset_x),
        REPORT(offset_y);
    figures_add(figures, index - 1, "radiator_%s_refractivity", name);
    if (fabs(seen_r - r) >
        fmax(0.3 * radiator->width, 0.004 * r) +
            4 * hypot(radiator->width, radiator->radius_error * r) / sqrt(n_rings))
        warn("radiator.%s: the rings contradict refractive_index = %.8g, and fit %.8g; or else the "
             "focal_length is %.4g %s. Correct it, and tune again",
             name, radiator->refractive_index, index, radiator->focal_length * seen_r / r, unit);
    else if (n_fitting < FEWEST_MATCHES)
        warn("radiator.%s: hardly any track has light that fits it, so its keys are guesses", name);
    if (offset >
        0.3 * radiator->width + 4 * hypot(radiator->width, radiator->track_error) / sqrt(n_rings))
        warn("radiator.%s: the rings are offset from the tracks by %.3g %s in x and %.3g in y; "
             "offset_x and offset_y make up for that",
             name, radiator->offset_x, unit, radiator->offset_y);
}

/* `simulate` then makes tracks, in place of the rings that have one. */
static void adopt_tracks(Config *config, const Batch *events, const RadiatorSums *sums,
                         Numbers *momenta) {
    ToyKeys *toy = &config->toy;
    if (toy->measured_events == 0 || (events->parts & PART_TIMES) || momenta->count == 0)
        return;
    double tracked = 0;
    double rings = 1e-9;
    for (size_t i = 0; i < config->n_radiators; i++)
        tracked += sums[i].rings / (double)events->count[EVENTS];
    for (size_t i = 0; i < config->n_classes; i++)
        rings += config->classes[i].rings;
    toy->tracks = fmin((double)momenta->count / (double)events->count[EVENTS], 1e5);
    toy->lowest_momentum = CLAMPED(quantile(momenta, 0.02), 1e-3, 1e6);
    toy->highest_momentum = CLAMPED(quantile(momenta, 0.98), 1e-3, 1e6);
    for (size_t i = 0; i < config->n_classes; i++)
        config->classes[i].rings *= fmax(1 - tracked / rings, 0);
}

static bool measure(Study *study, Batch *events, Pairs *pairs, Peak peak, FigureList *figures,
                    Error *error) {
    enum { MOST_PAIRS = 3000 };
    Config *config = &study->config;
    size_t kept = 0;
    for (size_t i = 0; i < pairs->count && kept < MOST_PAIRS; i++)
        if (hypot(pairs->items[i].dx - peak.x, pairs->items[i].dy - peak.y) < 2.5 * peak.spread)
            pairs->items[kept++] = pairs->items[i];
    pairs->count = kept;
    double indices[MOST_RADIATORS] = {0};
    double gain_in_mev = 0;
    for (size_t i = 0; i < config->n_radiators; i++) {
        start_radiator(config, &config->radiators[i], peak);
        indices[i] = fit_index(pairs, config->radiators[i]);
        Radiator fitted = config->radiators[i];
        fitted.refractive_index = indices[i];
        gain_in_mev +=
            index_merit(pairs, &config->radiators[i], 1e-3) - index_merit(pairs, &fitted, 1);
    }
    if (gain_in_mev > MEV_GAIN * (double)kept)
        return FAIL_FILE(error,
                         "the rings' radii suit a thousandth of the momenta, " ADVICE_ON_MEV);
    RadiatorSums sums[MOST_RADIATORS];
    Numbers momenta = {0};
    bool ok = improve_radiators(study, events, sums, error);
    for (size_t track = 0; ok && track < events->count[TRACKS]; track++)
        ok = events->track_status[track] != ENNRING_TRACK_GOOD ||
             ARRAY_PUSH(momenta, events->momentum[track], error);
    for (size_t i = 0; ok && i < config->n_radiators; i++)
        report_radiator(config, figures, &config->radiators[i], indices[i],
                        (double)kept / (double)config->n_radiators, sums[i].rings);
    if (ok)
        adopt_tracks(config, events, sums, &momenta);
    free(momenta.items);
    return ok && keep_settings(study, config, error);
}

bool check_momenta(const Config *config, const Batch *events, Error *error) {
    int64_t n_huge = 0;
    for (size_t track = 0; track < events->count[TRACKS]; track++)
        n_huge += events->momentum[track] > HUGE_MOMENTUM;
    return config->n_radiators == 0 || judge_momenta(n_huge, (int64_t)events->count[TRACKS], error);
}

bool measure_radiators(Study *study, const Batch *events, FigureList *figures, Error *error) {
    Config *config = &study->config;
    Worker *worker = study->finder->workers.items;
    if (events->count[TRACKS] > 0 && config->n_radiators == 0)
        warn_of_radiators(config, "the sample");
    if (events->count[TRACKS] == 0 || config->n_radiators == 0)
        return true;
    study->finder->config = *config;
    study->finder->detector.unit = UNIT_UNKNOWN;
    finder_prepare(study->finder, config->length_unit);
    const double width = config->finder.hit_sigma;
    const double reach = fmax(config->finder.nominal_radius, 20 * width);
    Pairs pairs = {0};
    bool ok = batch_reset(&worker->batch, events->parts, error) &&
              batch_append(&worker->batch, events, 0, events->count[EVENTS], error) &&
              finder_find(study->finder, worker, error) &&
              list_pairs(config, &worker->batch, reach, &pairs, error);
    const Peak peak = fit_peak(&pairs, reach, width);
    /* By chance, so many pairs would lie within twice the spread. */
    const double chance = (double)pairs.count * pow(2 * peak.spread / reach, 2);
    if (ok && peak.count > FEWEST_MATCHES + 5 * sqrt(chance) && peak.spread < reach / 4)
        ok = measure(study, &worker->batch, &pairs, peak, figures, error);
    else if (ok)
        warn("the radiators are not measured: too few rings lie at any one offset from the tracks, "
             "which may be of other events, in another frame, or shifted in time");
    free(pairs.items);
    return ok;
}
