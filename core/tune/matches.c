#include "core/tune/matches.h"

#include "core/tune/classes.h"

#include <gsl/gsl_pow_int.h>

enum { MOST_TRACKS = 8000, MOST_PAIRS = 1500 };

/* A ring that is too large for all radiators may be any one's. */
static bool may_be_of(const Config *config, size_t radiator, double r) {
    const Radiator *likeliest = radiator_of_radius(config->radiators, config->n_radiators, r);
    return !likeliest || likeliest == &config->radiators[radiator];
}

static bool list_pairs(const Config *config, size_t index, const Batch *events, double reach,
                       Pairs *pairs, Error *error) {
    const bool has_times = (events->parts & PART_TIMES) && (events->parts & PART_TRACK_TIMES);
    const Radiator radiator = config_radiator(config, index, config->length_unit);
    const Chart *optics = config_optics(config, index);
    const bool has_scale = optics->n_patches > 0 || (events->parts & PART_TRACK_SHAPES);
    bool ok = true;
    pairs->count = 0;
    for (size_t event = 0, track = 0; track < events->count[TRACKS]; track++) {
        while (events->track_offsets[event + 1] <= (int64_t)track)
            event++;
        const Outline outline = outline_of_track(&radiator, optics, events, track);
        for (int64_t ring = events->ring_offsets[event];
             ok && ring < events->ring_offsets[event + 1]; ring++) {
            const Pair pair = {events->ring_x[ring] - outline.centre.x,
                               events->ring_y[ring] - outline.centre.y,
                               has_scale ? events->ring_r[ring] / outline.shape.scale
                                         : corrected_radius(config, events, (size_t)ring),
                               events->momentum[track]};
            if (pair.dx * pair.dx + pair.dy * pair.dy < reach * reach && pair.momentum > 0 &&
                isfinite(pair.r) && may_be_of(config, index, pair.r) &&
                (!has_times || fabs(events->ring_t[ring] - events->track_t[track]) <
                                   config->finder.time_window / 2))
                ok = ARRAY_PUSH(*pairs, pair, error);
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
            peak = (Peak){own->dx, own->dy, near, .count = count};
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
                         sum.spread + share * square / 2, .count = sum.count + share};
        }
        peak = (Peak){sum.x / sum.count, sum.y / sum.count,
                      fmax(sqrt(sum.spread / sum.count), 0.1 * width), .count = sum.count};
    }
    return peak;
}

double index_merit(const Pairs *pairs, const Radiator *radiator, double momentum_unit) {
    double merit = 0;
    for (const Pair *pair = pairs->items; pair < pairs->items + pairs->count; pair++) {
        const double tolerance = fmax(0.6 * radiator->width, 0.015 * pair->r);
        double sum = 0.01;
        for (const Species *species = ALL_SPECIES; species < ALL_SPECIES + N_SPECIES; species++) {
            const double pull =
                (cone_of(radiator, species->mass, momentum_unit * pair->momentum).r - pair->r) /
                tolerance;
            sum += species->share / gsl_pow_4(1 + pull * pull / 8);
        }
        merit += log(sum);
    }
    return merit;
}

/* n - 1 is tried within a factor of 2, and the radius of the fastest particles within one of 1.6.
 * Of equal merits, the one nearest to the given keys wins. */
Radiator scan_radiator(const Pairs *pairs, const Radiator *given, bool holds_index,
                       bool holds_length) {
    enum { INDEX_STEPS = 7, SIZE_STEPS = 30 };
    Radiator best = *given;
    double most = -INFINITY;
    for (int index = -INDEX_STEPS; index <= INDEX_STEPS; index++) {
        for (int size = -SIZE_STEPS; size <= SIZE_STEPS; size++) {
            const double moves[2] = {
                holds_index    ? 0
                : holds_length ? 0.024 * size
                               : 0.1 * index,
                holds_length ? 0 : 0.016 * size - (holds_index ? 0 : 0.05 * index)};
            if (index != 0 && (holds_index || holds_length))
                break;
            Radiator trial = *given;
            trial.refractive_index = fmin(1 + (given->refractive_index - 1) * exp(moves[0]), 3);
            trial.focal_length *= exp(moves[1]);
            const double merit =
                index_merit(pairs, &trial, 1) -
                (pow(moves[0], 2) + pow(moves[1], 2)) / (2 * GIVEN_ERROR * GIVEN_ERROR);
            if (merit > most)
                most = merit, best = trial;
        }
    }
    return best;
}

size_t nearest_class(const Config *config, const Radiator *radiator) {
    const double r = cone_of(radiator, 0, 1).r;
    size_t best = 0;
    for (size_t i = 1; i < config->n_classes; i++)
        if (fabs(log(config_class(config, i).nominal_radius / r)) <
            fabs(log(config_class(config, best).nominal_radius / r)))
            best = i;
    return best;
}

bool match_rings(const Config *config, size_t radiator, const Batch *events, Pairs *pairs,
                 Peak *peak, Error *error) {
    const Radiator own = config_radiator(config, radiator, config->length_unit);
    const double width = config->finder.hit_sigma;
    const double reach =
        fmax(config_class(config, nearest_class(config, &own)).nominal_radius, 20 * width);
    const bool ok = list_pairs(config, radiator, events, reach, pairs, error);
    *peak = fit_peak(pairs, reach, width);
    /* By chance, so many pairs would lie within twice the spread. */
    const double chance = (double)pairs->count * pow(2 * peak->spread / reach, 2);
    peak->is_clear = peak->count > FEWEST_MATCHES + 5 * sqrt(chance) && peak->spread < reach / 4;
    if (!peak->is_clear)
        *peak = (Peak){.spread = hypot(own.width, own.track_error)};
    size_t kept = 0;
    for (size_t i = 0; i < pairs->count && kept < MOST_PAIRS; i++)
        if (hypot(pairs->items[i].dx - peak->x, pairs->items[i].dy - peak->y) < 2.5 * peak->spread)
            pairs->items[kept++] = pairs->items[i];
    pairs->count = kept;
    return ok;
}

bool take_tracked(const Batch *events, Batch *tracked, Error *error) {
    return !(events->parts & PART_TRACKS) ||
           (batch_reset(tracked, events->parts & ~TRUTH_PARTS, error) &&
            batch_append(tracked, events, 0,
                         events_that_fit(events->track_offsets, events->count[EVENTS], MOST_TRACKS),
                         error));
}

Batch *find_tracked(Study *study, const Batch *tracked, Error *error) {
    Worker *worker = study->finder->workers.items;
    use_config(study, &study->config);
    finder_prepare(study->finder, study->config.length_unit);
    return batch_reset(&worker->batch, tracked->parts, error) &&
                   batch_append(&worker->batch, tracked, 0, tracked->count[EVENTS], error) &&
                   finder_find(study->finder, worker, error)
               ? &worker->batch
               : NULL;
}
