/* What the tracks say of the radiators. The found rings give a first offset, error, index and focal
 * length, from which the fit of the optics starts. */
#include "core/tune/radiators.h"

#include "core/base/listener.h"
#include "core/run/track_watch.h"
#include "core/tune/classes.h"
#include "core/tune/optics_fit.h"
#include "core/tune/warp_fit.h"

#include <gsl/gsl_pow_int.h>
#include <stdlib.h>

enum { FEWEST_MATCHES = 30 };

/* Momenta are in MeV/c if each ring gains so much in index_merit by that. */
#define MEV_GAIN 0.3

/* A smaller change in the radius is not worth a word. */
#define LEAST_CHANGE 0.005

/* A track and a ring near it. */
typedef struct {
    double dx, dy, r, momentum;
} Pair;
typedef ARRAY(Pair) Pairs;

typedef struct {
    double x, y, spread, count;
} Peak;

/* A ring that is too large for all radiators may be any one's. */
static bool may_be_of(const Config *config, const Radiator *own, const Radiator *all, double r) {
    const Radiator *likeliest = radiator_of_radius(all, config->n_radiators, r);
    return !likeliest || likeliest == own;
}

static bool list_pairs(const Config *config, const Batch *events, const Radiator *own,
                       const Radiator *all, double reach, Pairs *pairs, Error *error) {
    pairs->count = 0;
    const bool has_times = (events->parts & PART_TIMES) && (events->parts & PART_TRACK_TIMES);
    bool ok = true;
    for (size_t event = 0; event < events->count[EVENTS]; event++) {
        for (int64_t track = events->track_offsets[event]; track < events->track_offsets[event + 1];
             track++) {
            for (int64_t ring = events->ring_offsets[event];
                 ok && ring < events->ring_offsets[event + 1]; ring++) {
                const Pair pair = {events->ring_x[ring] - events->track_x[track],
                                   events->ring_y[ring] - events->track_y[track],
                                   corrected_radius(config, events, (size_t)ring),
                                   events->momentum[track]};
                if (pair.dx * pair.dx + pair.dy * pair.dy < reach * reach && pair.momentum > 0 &&
                    may_be_of(config, own, all, pair.r) &&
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
            sum += species->share / gsl_pow_4(1 + pull * pull / 8);
        }
        merit += log(sum);
    }
    return merit;
}

/* n - 1 is tried within a factor of 2, and the radius of the fastest particles within one of 1.6.
 * Of equal merits, the one nearest to the given keys wins. */
static Radiator scan_radiator(const Study *study, const Pairs *pairs, const Radiator *given) {
    enum { INDEX_STEPS = 7, SIZE_STEPS = 30 };
    const bool holds_index = is_radiator_key_fixed(study, given, "refractive_index");
    const bool holds_length = is_radiator_key_fixed(study, given, "focal_length");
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

/* The class of its largest rings. */
static RingClass nearest_class(const Config *config, const Radiator *radiator) {
    const double r = cone_of(radiator, 0, 1).r;
    RingClass best = config_class(config, 0);
    for (size_t i = 1; i < config->n_classes; i++) {
        const RingClass own = config_class(config, i);
        best = fabs(log(own.nominal_radius / r)) < fabs(log(best.nominal_radius / r)) ? own : best;
    }
    return best;
}

/* `distortion` is in widths. */
static void start_radiator(Config *config, Radiator *radiator, Peak peak, double distortion) {
    const double r = cone_of(radiator, 0, 1).r;
    const RingClass best = nearest_class(config, radiator);
    radiator->width = best.spread * config->finder.hit_sigma;
    radiator->photons = fmax(best.photons, 5);
    radiator->track_error = 0.8 * peak.spread;
    radiator->radius_error = fmin((0.3 + distortion) * radiator->width / r, 0.5);
    radiator->width_slope = radiator->scattering = radiator->track_scattering = 0;
    radiator->offset_x = peak.x;
    radiator->offset_y = peak.y;
}

static void report_patches(const Config *config, size_t index, const RadiatorFindings *findings,
                           FigureList *figures) {
    const Chart *chart = &config->optics[index];
    const char *name = config->radiators[index].name;
    figures_add(figures, (double)chart->n_patches, "radiator_%s_patches", name);
    figures_add(figures, chart->n_patches > 0 ? (double)chart->degree : NAN, "radiator_%s_degree",
                name);
    for (size_t i = 0; chart->n_patches > 1 && i < chart->n_patches; i++) {
        const Patch *patch = &chart->patches[i];
        const Point offset = findings->offsets[i];
        figures_add(figures, offset.x, "radiator_%s_patch_%zu_offset_x", name, i);
        figures_add(figures, offset.y, "radiator_%s_patch_%zu_offset_y", name, i);
        warn("radiator.%s: for x from %.4g to %.4g and y from %.4g to %.4g, the rings are offset "
             "from the "
             "tracks by %.3g %s in x and %.3g in y; patch %zu of the maps makes up for that",
             name, patch->low[0], patch->high[0], patch->low[1], patch->high[1], offset.x,
             unit_symbol(config->length_unit), offset.y, i);
    }
}

static void report_constants(const Study *study, const Radiator *given, const Radiator *radiator,
                             const RadiatorFindings *findings) {
    const char *unit = unit_symbol(study->config.length_unit);
    const double index_change =
        fabs(log((radiator->refractive_index - 1) / (given->refractive_index - 1)));
    const double length_change = fabs(log(radiator->focal_length / given->focal_length));
    if (isnan(findings->index_error) && !is_radiator_key_fixed(study, given, "refractive_index"))
        warn("radiator.%s: too few tracks are slow enough to tell the index from the focal length, "
             "so "
             "refractive_index is held at %.8g, and focal_length fitted as %.4g %s. That holds "
             "only near the momenta that were seen",
             given->name, radiator->refractive_index, radiator->focal_length, unit);
    else if (fmax(index_change / 2, length_change) >
             LEAST_CHANGE + 1.5 * fmax(findings->index_error, 0))
        warn("radiator.%s: the rings fit refractive_index = %.8g and focal_length = %.4g %s, which "
             "take "
             "the place of %.8g and %.4g",
             given->name, radiator->refractive_index, radiator->focal_length, unit,
             given->refractive_index, given->focal_length);
}

static void report_radiator(const Study *study, size_t index, const Radiator *given,
                            const RadiatorFindings *findings, FigureList *figures) {
    const Config *config = &study->config;
    const Radiator *radiator = &config->radiators[index];
    const char *name = radiator->name;
#define REPORT(key) figures_add(figures, radiator->key, "radiator_%s_" #key, name)
    REPORT(photons), REPORT(width), REPORT(track_error), REPORT(radius_error), REPORT(offset_x),
        REPORT(offset_y), REPORT(focal_length);
    figures_add(figures, radiator->refractive_index - 1, "radiator_%s_refractivity", name);
    figures_add(figures, findings->index_error * (radiator->refractive_index - 1),
                "radiator_%s_refractivity_error", name);
    if (findings->rings < FEWEST_MATCHES)
        warn("radiator.%s: hardly any track has light that fits it, so its keys are guesses", name);
    else
        report_constants(study, given, radiator, findings);
    if (config->optics[index].n_patches < 2 &&
        hypot(radiator->offset_x, radiator->offset_y) >
            0.3 * radiator->width +
                4 * hypot(radiator->width, radiator->track_error) / sqrt(findings->rings))
        warn("radiator.%s: the rings are offset from the tracks by %.3g %s in x and %.3g in y; "
             "offset_x and offset_y make up for that",
             name, radiator->offset_x, unit_symbol(config->length_unit), radiator->offset_y);
    report_patches(config, index, findings, figures);
}

/* `simulate` then makes tracks, in place of the rings that have one. */
static void adopt_tracks(Config *config, const Batch *events, const OpticsFindings *findings,
                         Numbers *momenta) {
    ToyKeys *toy = &config->toy;
    if (toy->measured_events == 0 || (events->parts & PART_TIMES) || momenta->count == 0)
        return;
    double tracked = 0;
    double rings = 1e-9;
    for (size_t i = 0; i < config->n_radiators; i++)
        tracked += findings->radiators[i].rings / (double)events->count[EVENTS];
    for (size_t i = 0; i < config->n_classes; i++)
        rings += config->classes[i].rings;
    toy->tracks = fmin((double)momenta->count / (double)events->count[EVENTS], 1e5);
    toy->lowest_momentum = CLAMPED(quantile(momenta, 0.02), 1e-3, 1e6);
    toy->highest_momentum = CLAMPED(quantile(momenta, 0.98), 1e-3, 1e6);
    for (size_t i = 0; i < config->n_classes; i++)
        config->classes[i].rings *= fmax(1 - tracked / rings, 0);
}

/* Keeps the pairs of one radiator that lie in their peak, and none if there is no clear peak. */
static Peak keep_matches(Pairs *pairs, double reach, double width) {
    enum { MOST_PAIRS = 1500 };
    const Peak peak = fit_peak(pairs, reach, width);
    /* By chance, so many pairs would lie within twice the spread. */
    const double chance = (double)pairs->count * pow(2 * peak.spread / reach, 2);
    const bool is_clear = peak.count > FEWEST_MATCHES + 5 * sqrt(chance) && peak.spread < reach / 4;
    size_t kept = 0;
    for (size_t i = 0; is_clear && i < pairs->count && kept < MOST_PAIRS; i++)
        if (hypot(pairs->items[i].dx - peak.x, pairs->items[i].dy - peak.y) < 2.5 * peak.spread)
            pairs->items[kept++] = pairs->items[i];
    pairs->count = kept;
    return peak;
}

/* A radiator with no rings to match its tracks starts from those of another. */
static bool start_radiators(Study *study, const Batch *events, const Radiator *given,
                            bool *is_matched, Error *error) {
    Config *config = &study->config;
    const double width = config->finder.hit_sigma;
    const double distortion = warp_strength(config, events);
    Pairs pairs = {0};
    bool is_started[MOST_RADIATORS] = {false};
    Peak known = {0};
    double gain_in_mev = 0;
    bool ok = true;
    for (size_t i = 0; ok && i < config->n_radiators; i++) {
        Radiator *radiator = &config->radiators[i];
        const double reach = fmax(nearest_class(config, radiator).nominal_radius, 20 * width);
        ok = list_pairs(config, events, &given[i], given, reach, &pairs, error);
        const Peak peak = keep_matches(&pairs, reach, width);
        if (pairs.count == 0)
            continue;
        known = peak, is_started[i] = *is_matched = true;
        start_radiator(config, radiator, peak, distortion);
        const double in_mev = index_merit(&pairs, radiator, 1e-3);
        *radiator = scan_radiator(study, &pairs, radiator);
        gain_in_mev += (in_mev - index_merit(&pairs, radiator, 1)) / (double)pairs.count;
    }
    for (size_t i = 0; *is_matched && i < config->n_radiators; i++)
        if (!is_started[i])
            start_radiator(config, &config->radiators[i], known, distortion);
    free(pairs.items);
    return ok &&
           (gain_in_mev <= MEV_GAIN ||
            FAIL_FILE(error, "the rings' radii suit a thousandth of the momenta, " ADVICE_ON_MEV));
}

static bool measure(Study *study, Batch *events, const Radiator *given, FigureList *figures,
                    Error *error) {
    Config *config = &study->config;
    OpticsFindings findings;
    Numbers momenta = {0};
    bool ok =
        keep_settings(study, config, error) && fit_optics(study, given, events, &findings, error);
    for (size_t track = 0; ok && track < events->count[TRACKS]; track++)
        ok = events->track_status[track] != ENNRING_TRACK_GOOD ||
             ARRAY_PUSH(momenta, events->momentum[track], error);
    for (size_t i = 0; ok && i < config->n_radiators; i++)
        report_radiator(study, i, &given[i], &findings.radiators[i], figures);
    if (ok && findings.shares[SPECIES_muon] > findings.shares[SPECIES_pion] + 0.1)
        warn("the tracks seem to be muons rather than pions. If they are not, n - 1 is 43%% too "
             "low");
    if (ok)
        adopt_tracks(config, events, &findings, &momenta);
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
    Radiator given[MOST_RADIATORS];
    memcpy(given, config->radiators, sizeof given);
    bool is_matched = false;
    bool ok = batch_reset(&worker->batch, events->parts, error) &&
              batch_append(&worker->batch, events, 0, events->count[EVENTS], error) &&
              finder_find(study->finder, worker, error) &&
              start_radiators(study, &worker->batch, given, &is_matched, error);
    if (ok && is_matched)
        ok = measure(study, &worker->batch, given, figures, error);
    else if (ok)
        warn("the radiators are not measured: too few rings lie at any one offset from the tracks, "
             "which may be of other events, in another frame, or shifted in time");
    return ok;
}
