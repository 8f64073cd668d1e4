/* After the warp all rings are to be round. Those in the commonest peak of the radii,
 * which are the fastest particles', are also to be equal. */
#include "core/tune/warp_fit.h"

#include "core/model/light.h"
#include "core/tune/chart_fit.h"
#include "core/tune/classes.h"

#include <stdlib.h>

enum { FEWEST_HITS = 8, MOST_RINGS = 8000, FEWEST_RINGS = 200, STEPS = 3, DEGREE_STEP = 3 };

/* A higher degree must gain so much log-likelihood for each ring. */
#define LEAST_GAIN 0.02

/* A weaker warp would cost the finder time, and buy it nothing. */
#define LEAST_STRENGTH 0.3

/* For each ring of the first class. */
#define MOST_OTHER_RINGS 0.05

/* The logarithms of the radii: a Gaussian peak over a flat rest. */
typedef struct {
    double middle, spread, share;
} Peak;

#define FLAT_RANGE 0.6
#define LEAST_PEAK_SPREAD 0.01

static bool is_usable(const Config *config, const Batch *results, size_t ring) {
    return class_of_ring(config, results, ring) == 0 && results->n_hits[ring] >= FEWEST_HITS;
}

static double share_in_peak(Peak peak, double log_r) {
    const double light = peak.share * gsl_ran_gaussian_pdf(log_r - peak.middle, peak.spread);
    return light / (light + (1 - peak.share) / FLAT_RANGE);
}

static Peak fit_peak(Numbers *values) {
    const Interval densest = densest_third(values);
    Peak peak = {(densest.low + densest.high) / 2, densest.high - densest.low, 0.5};
    for (int turn = 0; turn < 20; turn++) {
        double sums[3] = {1e-9, 0, 0};
        peak.spread = fmax(peak.spread, LEAST_PEAK_SPREAD);
        for (size_t i = 0; i < values->count; i++) {
            const double share = share_in_peak(peak, values->items[i]);
            const double off = values->items[i] - peak.middle;
            sums[0] += share, sums[1] += share * off, sums[2] += share * off * off;
        }
        peak = (Peak){peak.middle + sums[1] / sums[0],
                      fmax(sqrt(sums[2] / sums[0]), LEAST_PEAK_SPREAD),
                      CLAMPED(sums[0] / ((double)values->count + 1), 0.01, 0.99)};
    }
    return peak;
}

static bool find_peak(const Config *config, const Batch *results, Peak *peak, Error *error) {
    Numbers values = {0};
    bool ok = true;
    for (size_t ring = 0; ok && ring < results->count[RINGS]; ring++)
        if (is_usable(config, results, ring))
            ok = ARRAY_PUSH(values, log(warp_disc(&config->warp, found_disc(results, ring)).r),
                            error);
    *peak = fit_peak(&values);
    free(values.items);
    return ok;
}

/* The form is of the ring after the warp, about a circle of its peak's radius. */
static MeasuredRing measure_ring(const Config *config, Peak peak, ENNInput hits,
                                 const Batch *results, size_t ring) {
    const Disc found = found_disc(results, ring);
    const Disc disc = warp_disc(&config->warp, found);
    const double width = config->finder.hit_sigma;
    /* A listed hit counts even if the ring is still far from round. */
    const Light light = light_of(1, 1, 2 * width, 0);
    MeasuredRing own = {.place = found.centre, .r = found.r, .weight = 1};
    for (int64_t i = results->member_offsets[ring]; i < results->member_offsets[ring + 1]; i++) {
        float x = hits.x[results->member[i]];
        float y = hits.y[results->member[i]];
        if (config->warp.n_patches > 0)
            warp_points(&config->warp, 1, &x, &y, &x, &y);
        const Point offset = {x - disc.centre.x, y - disc.centre.y};
        const double distance = hypot(offset.x, offset.y) - disc.r;
        const double pull = fit_weight(light, (float)distance) / (width * width);
        form_add_hit(&own.form, offset, disc.r, pull * distance, pull);
    }
    form_move(&own.form, (double[FORM_SIZE]){[OPTIC_SCALE] = log(disc.r) - peak.middle});
    form_free(&own.form, disc.r * disc.r,
              peak.spread * peak.spread / fmax(share_in_peak(peak, log(disc.r)), 1e-4));
    return own;
}

static bool measure_all(const Config *config, const Batch *events, const Batch *results,
                        MeasuredRings *rings, Error *error) {
    Peak peak;
    bool ok = find_peak(config, results, &peak, error);
    rings->count = 0;
    for (size_t event = 0; ok && event < results->count[EVENTS] && rings->count < MOST_RINGS;
         event++) {
        for (size_t ring = (size_t)results->ring_offsets[event];
             ok && ring < (size_t)results->ring_offsets[event + 1]; ring++) {
            if (!is_usable(config, results, ring))
                continue;
            MeasuredRing own =
                measure_ring(config, peak, batch_event_hits(events, event), results, ring);
            own.event = event;
            ok = ARRAY_PUSH(*rings, own, error);
        }
    }
    return ok;
}

/* The one constant moves the peak. A term must undo what the ring has, so its slopes are the
 * negative ones along the ring. */
static size_t list_effects(const ChartFit *fit, const Chart *chart, const MeasuredRing *ring,
                           Effect *effects) {
    size_t count = 0;
    effects[count++] = (Effect){0, OPTIC_SCALE, 1};
    if (chart->n_patches == 0)
        return count;
    const size_t patch = patch_at(chart, ring->place);
    const size_t n_terms = terms_up_to(chart->degree);
    Point slopes[MOST_TERMS] = {0};
    for (const Point *way = BEARINGS; way < BEARINGS + N_BEARINGS; way++) {
        double terms[MOST_TERMS] = {0};
        chart_terms(&chart->patches[patch], chart->degree,
                    (Point){ring->place.x + ring->r * way->x, ring->place.y + ring->r * way->y},
                    terms);
        for (size_t term = 0; term < n_terms; term++) {
            slopes[term].x -= terms[term] * way->x / (N_BEARINGS * ring->r);
            slopes[term].y -= terms[term] * way->y / (N_BEARINGS * ring->r);
        }
    }
    for (size_t term = 1; term < n_terms; term++) {
        const uint32_t unknown = unknown_of(chart, fit->n_maps, patch, term, OPTIC_SHIFT_X);
        effects[count++] = (Effect){unknown, OPTIC_SCALE, slopes[term].x};
        effects[count++] = (Effect){unknown, OPTIC_STRETCH_1, slopes[term].x};
        effects[count++] = (Effect){unknown, OPTIC_STRETCH_2, slopes[term].y};
        effects[count++] = (Effect){unknown + 1, OPTIC_SCALE, slopes[term].y};
        effects[count++] = (Effect){unknown + 1, OPTIC_STRETCH_1, -slopes[term].y};
        effects[count++] = (Effect){unknown + 1, OPTIC_STRETCH_2, slopes[term].x};
    }
    return count;
}

static double term_spread(const ChartFit *fit, const Patch *patch, size_t degree, size_t map) {
    (void)fit;
    return degree == 0 ? 0
                       : 0.05 * (patch->high[map] - patch->low[map]) * pow(0.6, (double)degree) /
                             (double)degree;
}

static bool is_dead_line(const Map *map, size_t axis, size_t line) {
    const size_t length = axis ? map->columns : map->rows[LAYER_LIVE];
    for (size_t i = 0; i < length; i++)
        if (map->cells[LAYER_LIVE][axis ? line * map->columns + i : i * map->columns + line] > '0')
            return false;
    return true;
}

/* Cameras have patches of their own if they lie so far apart that the warp cannot make them meet.
 */
static Chart cameras_of(const Map *map) {
    const size_t lines[2] = {map->columns, map->rows[LAYER_LIVE]};
    const double corner[2] = {map->map_x, map->map_y};
    Chart chart = {.n_patches = 1};
    for (size_t axis = 0; axis < 2; axis++) {
        size_t gap = 0;
        size_t end = 0;
        for (size_t line = 0, run = 0; line + 1 < lines[axis]; line++) {
            run = is_dead_line(map, axis, line) ? run + 1 : 0;
            if (run > gap && run <= line)
                gap = run, end = line + 1;
        }
        const size_t before = chart.n_patches;
        for (Patch *patch = chart.patches; patch < chart.patches + before; patch++) {
            patch->low[axis] = corner[axis];
            patch->high[axis] = corner[axis] + map->map_cell * (double)lines[axis];
            if (6 * gap < lines[axis])
                continue;
            chart.patches[chart.n_patches] = *patch;
            chart.patches[chart.n_patches++].low[axis] = corner[axis] + map->map_cell * (double)end;
            patch->high[axis] = corner[axis] + map->map_cell * (double)(end - gap);
        }
    }
    return chart;
}

static bool raise_degree(const Config *config, const ChartFit *fit, Chart *chart, Error *error) {
    Chart charts[DEGREE_STEP + 1] = {*chart};
    size_t count = 1;
    for (; count <= DEGREE_STEP && chart->degree + count <= MOST_DEGREE; count++) {
        charts[count] = cameras_of(&config->map);
        charts[count].degree = chart->degree + count;
    }
    size_t best;
    const bool ok = chart_fit_choose(fit, charts, count, LEAST_GAIN, &best, error);
    *chart = charts[best];
    return ok;
}

/* Of the rings' shapes: the mean logarithm of the scale, and the RMS of the outline about that. */
typedef struct {
    double log_scale, spread;
} Distortion;

static Distortion distortion_of(const Config *config, const Batch *results) {
    double count = 1e-9;
    double scales = 0;
    double squares = 0;
    for (size_t ring = 0; ring < results->count[RINGS]; ring++) {
        if (!is_usable(config, results, ring))
            continue;
        const Shape shape = warp_shape(&config->warp, found_disc(results, ring));
        count++, scales += log(shape.scale);
        squares +=
            pow(log(shape.scale), 2) + (pow(shape.stretch_1, 2) + pow(shape.stretch_2, 2)) / 2;
    }
    return (Distortion){scales / count, sqrt(fmax(squares / count - pow(scales / count, 2), 0))};
}

double warp_strength(const Config *config, const Batch *results) {
    return distortion_of(config, results).spread * config->finder.nominal_radius /
           config->finder.hit_sigma;
}

/* Magnifies each patch about its middle. */
static void magnify(Chart *warp, double factor) {
    for (Patch *patch = warp->patches; patch < warp->patches + warp->n_patches; patch++) {
        for (size_t axis = 0; axis < N_SHIFTS; axis++) {
            for (size_t term = 0; term < MOST_TERMS; term++)
                patch->terms[term][axis] *= (float)factor;
            patch->terms[1 + axis][axis] +=
                (float)((factor - 1) * (patch->high[axis] - patch->low[axis]) / 2);
        }
    }
}

/* A fixed beam's rings say nothing of the rest of the camera. Half of the rings must lie over half
 * a radius from the one before. */
static bool is_spread_out(const MeasuredRings *rings) {
    size_t n_far = 0;
    for (const MeasuredRing *ring = rings->items + 1; ring < rings->items + rings->count; ring++)
        n_far +=
            hypot(ring->place.x - ring[-1].place.x, ring->place.y - ring[-1].place.y) > ring->r / 2;
    return 2 * n_far > rings->count;
}

/* The rings of two radiators are distorted differently, and a warp between the two loses more of
 * one kind than it gains of the other. */
static bool may_have_warp(const Config *config) {
    double others = 0;
    for (size_t i = 1; i < config->n_classes; i++)
        others += config->classes[i].rings;
    return config->finder.optics > 0 && others <= MOST_OTHER_RINGS * config->classes[0].rings;
}

bool improve_warp(Study *study, const Batch *events, const Batch *results, Error *error) {
    Config *config = &study->config;
    ChartFit fit = {.n_maps = N_SHIFTS,
                    .priors = {{0, 1}},
                    .term_spread = term_spread,
                    .list_effects = list_effects};
    bool ok = true;
    for (int step = 0; ok && step < STEPS && may_have_warp(config); step++) {
        Solution solution = {.chart = config->warp};
        ok = measure_all(config, events, results, &fit.rings, error);
        if (!ok || fit.rings.count < FEWEST_RINGS || !is_spread_out(&fit.rings))
            break;
        chart_fit_begin(&fit, &solution);
        ok = (step > 0 || raise_degree(config, &fit, &solution.chart, error)) &&
             chart_fit_solve(&fit, &solution, error);
        config->warp = solution.chart;
        magnify(&config->warp, exp(distortion_of(config, results).log_scale));
        if (config->warp.n_patches == 0)
            break;
    }
    if (warp_strength(config, results) < LEAST_STRENGTH)
        config->warp = (Chart){0};
    free(fit.rings.items);
    return ok;
}
