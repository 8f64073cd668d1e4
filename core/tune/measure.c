#include "core/tune/measure.h"

#include "core/tune/camera.h"
#include "core/tune/classes.h"
#include "core/tune/pixels.h"
#include "core/tune/widths.h"

#include <stdlib.h>

enum { FEWEST_SURE_HITS = 7 };

/* Only sure rings set the range of radii, or ghosts would widen it from turn to turn. A found one
 * must also be hollow, as no cluster is: its radius is so many widths. */
#define SURE_SCORE 15
#define HOLLOW 4.5

/* The camera must also see this share of what it sees of a usual ring. */
#define SURE_VISIBLE 0.65

/* The background is smoothed over so many radii, or the missed rings of a fixed beam would pass for
 * it, and make the finder miss more. */
#define BACKGROUND_REACH 0.4

/* A flank is full with a third of the crest's hits. The features are roots of those. */
#define FULL_FLANK 0.58

/* The ends are not the extremes, which are too few to trust. */
static void fill_quantiles(Numbers *numbers, double *quantiles) {
    for (int i = 0; i < N_QUANTILES; i++)
        quantiles[i] = quantile(numbers, CLAMPED((double)i / (N_QUANTILES - 1), 0.012, 0.988));
}

/* From a straight line through the hits against the squared radius, as radius_factor has it. */
static double slope_of(const Numbers *radii, const Numbers *hits, double nominal) {
    double sum[5] = {0};
    for (size_t i = 0; i < LESSER(radii->count, hits->count); i++) {
        const double u = pow(radii->items[i] / nominal, 2) - 1;
        const double terms[] = {1, u, u * u, hits->items[i], u * hits->items[i]};
        for (size_t j = 0; j < LENGTH_OF(sum); j++)
            sum[j] += terms[j];
    }
    const double slope =
        2 * (sum[0] * sum[4] - sum[1] * sum[3]) / (sum[2] * sum[3] - sum[1] * sum[4]);
    return CLAMPED(slope, 0, 2);
}

static bool measure_class(Study *study, const Batch *results, size_t index, ClassMeasures *measures,
                          Error *error) {
    const Config *config = &study->config;
    const RingClass own = config_class(config, index);
    const float per_sigma = (float)(1 / config->finder.hit_sigma);
    const CameraMap *map = &study->finder->detector.map;
    Numbers radii = {0};
    Numbers hits = {0};
    Numbers sure = {0};
    bool ok = true;
    double all_visible = 0;
    for (size_t ring = 0; ok && ring < results->count[RINGS]; ring++) {
        if (class_of_ring(config, results, ring) != index)
            continue;
        const View view =
            view_of(map->columns ? map : NULL, results->ring_x[ring] * per_sigma,
                    results->ring_y[ring] * per_sigma, results->ring_r[ring] * per_sigma);
        const double r = corrected_radius(config, results, ring);
        ok = ARRAY_PUSH(radii, r, error) &&
             ARRAY_PUSH(hits,
                        (results->n_hits[ring] + gsl_ran_flat(study->random, -0.5, 0.5)) /
                            view.visible,
                        error);
        all_visible += view.visible;
        const double usual_visible = all_visible / (double)radii.count;
        const bool is_sure =
            !(results->parts & PART_FEATURES) ||
            (results->score[ring] > SURE_SCORE && view.visible > SURE_VISIBLE * usual_visible &&
             r * per_sigma > HOLLOW * own.spread);
        if (is_sure && results->n_hits[ring] >= FEWEST_SURE_HITS)
            ok = ok && ARRAY_PUSH(sure, r, error);
    }
    measures->rings = (double)radii.count / (double)results->count[EVENTS];
    measures->slope = slope_of(&radii, &hits, own.nominal_radius);
    for (size_t i = 0; ok && i < hits.count; i++)
        hits.items[i] /= radius_factor(&own, radii.items[i]);
    fill_quantiles(&radii, measures->radii);
    fill_quantiles(&hits, measures->brightness);
    const double outliers = results->parts & PART_FEATURES ? 0.004 : 0.001;
    measures->low_radius = quantile(sure.count > 20 ? &sure : &radii, outliers);
    measures->high_radius = quantile(sure.count > 20 ? &sure : &radii, 1 - outliers);
    free(sure.items);
    free(radii.items);
    free(hits.items);
    return ok;
}

static void measure_company(const Config *config, const Batch *results, size_t index,
                            ClassMeasures *measures) {
    const double r = config_class(config, index).nominal_radius;
    const double n_events = (double)results->count[EVENTS];
    double squares = 0;
    double pairs = 0;
    for (size_t event = 0; event < results->count[EVENTS]; event++) {
        const size_t first = (size_t)results->ring_offsets[event];
        double count = 0;
        for (size_t ring = first; ring < (size_t)results->ring_offsets[event + 1]; ring++) {
            const size_t own = class_of_ring(config, results, ring);
            if (results->parts & PART_FEATURES &&
                results->feature_flank[ring] > FULL_FLANK * results->feature_crest[ring] &&
                class_of_radius(config, corrected_radius(config, results, ring)) == index)
                measures->blurred_hits += results->n_hits[ring] / n_events;
            if (own != index)
                continue;
            count++;
            for (size_t other = first; other < ring; other++)
                pairs += hypotf(results->ring_x[ring] - results->ring_x[other],
                                results->ring_y[ring] - results->ring_y[other]) < r &&
                         class_of_ring(config, results, other) == index;
        }
        squares += pow(count - measures->rings, 2);
    }
    measures->dispersion = squares / (n_events * measures->rings);
    measures->close_pairs = pairs / (n_events * measures->rings);
}

static void measure_neighbours(double pitch, const Batch *events, const uint8_t *is_listed,
                               Measures *measures) {
    enum { MOST_PROBED = 60000 };
    const int64_t stride = 1 + (int64_t)events->count[HITS] / MOST_PROBED;
    double probes = 1e-9;
    size_t event = 0;
    for (int64_t hit = 0; hit < (int64_t)events->count[HITS]; hit += stride) {
        while (events->hit_offsets[event + 1] <= hit)
            event++;
        probes += is_listed[hit];
        for (int64_t other = events->hit_offsets[event];
             is_listed[hit] && other < events->hit_offsets[event + 1]; other++) {
            const double square = pow(events->x[other] - events->x[hit], 2) +
                                  pow(events->y[other] - events->y[hit], 2);
            if (other != hit && square < pow(NEARBY_PITCHES * pitch, 2))
                ++*(square < pow(TOUCHING_PITCHES * pitch, 2) ? &measures->touching
                                                              : &measures->nearby);
        }
    }
    measures->touching /= probes;
    measures->nearby /= probes;
}

/* Counts the groups of touching hits among an event's loose ones, which it reorders. */
static void count_groups(double *x, double *y, size_t count, double touch, Measures *measures) {
    for (size_t first = 0, end = 0; first < count; first = end) {
        end = first + 1;
        for (size_t member = first; member < end; member++) {
            for (size_t other = end; other < count; other++) {
                if (pow(x[other] - x[member], 2) + pow(y[other] - y[member], 2) > touch * touch)
                    continue;
                const double place[2] = {x[other], y[other]};
                x[other] = x[end], y[other] = y[end];
                x[end] = place[0], y[end++] = place[1];
            }
        }
        measures->clusters += end - first > 3;
        measures->cluster_hits += end - first > 3 ? (double)(end - first) : 0;
    }
}

/* A particle scatters light around its ring, and may cross the camera in this share of its disc. */
#define CENTRE_SHARE 0.07

static void count_near_rings(const Config *config, const double *x, const double *y, size_t count,
                             const Batch *results, size_t event, Measures *measures) {
    for (size_t ring = (size_t)results->ring_offsets[event];
         ring < (size_t)results->ring_offsets[event + 1]; ring++) {
        const double r2 = pow(results->ring_r[ring], 2);
        const double centre2 = CENTRE_SHARE * r2;
        if (class_of_ring(config, results, ring) == MOST_CLASSES)
            continue;
        for (size_t hit = 0; hit < count; hit++) {
            const double distance2 =
                pow(x[hit] - results->ring_x[ring], 2) + pow(y[hit] - results->ring_y[ring], 2);
            measures->at_centre += (distance2 < centre2) / measures->n_rings;
            measures->around += (distance2 >= centre2 && distance2 < 2 * r2) / measures->n_rings;
        }
    }
}

static bool measure_background(Study *study, const Batch *events, const Batch *results,
                               const uint8_t *is_listed, Measures *measures, Map *map,
                               Error *error) {
    const double touch = TOUCHING_PITCHES * study->config.toy.pixel_pitch;
    const double n_events = (double)events->count[EVENTS];
    const Mask *mask = &study->finder->detector.mask;
    Numbers x = {0};
    Numbers y = {0};
    bool ok = ARRAY_RESERVE(x, events->count[HITS], error) &&
              ARRAY_RESERVE(y, events->count[HITS], error);
    for (size_t event = 0; ok && event < events->count[EVENTS]; event++) {
        const size_t first = x.count;
        for (int64_t hit = events->hit_offsets[event]; hit < events->hit_offsets[event + 1]; hit++)
            if (!is_listed[hit] && !mask_has(mask, events->x[hit], events->y[hit]))
                x.items[x.count++] = events->x[hit], y.items[y.count++] = events->y[hit];
        count_near_rings(&study->config, x.items + first, y.items + first, x.count - first, results,
                         event, measures);
        count_groups(x.items + first, y.items + first, LESSER(x.count - first, 5000), touch,
                     measures);
    }
    measures->cluster_hits /= fmax(measures->clusters, 1);
    measures->loose_hits = (double)x.count / n_events;
    measures->quiet_hits =
        (double)count_quiet_hits(&study->noise, &study->config.map, x.items, y.items, x.count) /
        n_events;
    measures->clusters /= n_events;
    ok = ok && (!map || map_points(map, LAYER_BACKGROUND, &x, &y,
                                   BACKGROUND_REACH * study->config.finder.nominal_radius, error));
    free(x.items);
    free(y.items);
    return ok;
}

bool measure_rings(Study *study, const Batch *events, const Batch *results, Measures *measures,
                   Map *map, Error *error) {
    const Config *config = &study->config;
    uint8_t *is_listed = memory_new(events->count[HITS], 1, error);
    Numbers x = {0};
    Numbers y = {0};
    bool ok = is_listed;
    *measures = (Measures){0};
    detector_fill(&study->finder->detector, config, config->length_unit);
    for (size_t event = 0; ok && event < results->count[EVENTS]; event++) {
        for (size_t ring = (size_t)results->ring_offsets[event];
             ok && ring < (size_t)results->ring_offsets[event + 1]; ring++) {
            if (class_of_ring(config, results, ring) == MOST_CLASSES)
                continue;
            ok = ARRAY_PUSH(x, results->ring_x[ring], error) &&
                 ARRAY_PUSH(y, results->ring_y[ring], error);
            for (int64_t i = results->member_offsets[ring]; i < results->member_offsets[ring + 1];
                 i++)
                is_listed[events->hit_offsets[event] + results->member[i]] = true;
        }
    }
    measures->n_rings = (double)x.count;
    for (size_t i = 0; ok && i < config->n_classes; i++) {
        ok = measure_class(study, results, i, &measures->classes[i], error);
        measure_company(config, results, i, &measures->classes[i]);
    }
    if (ok)
        measure_neighbours(study->pitch, events, is_listed, measures);
    const RingShapes shapes =
        ok ? measure_shapes(config, events, results, is_listed) : (RingShapes){0};
    for (size_t i = 0; i < config->n_classes; i++)
        measures->classes[i].width = shapes.widths[i];
    measures->tail_share = shapes.tail_share;
    measures->ellipticity = shapes.ellipticity;
    ok = ok && measure_background(study, events, results, is_listed, measures, map, error) &&
         (!map || map_points(map, LAYER_CENTRES, &x, &y, 0, error));
    free(is_listed);
    free(x.items);
    free(y.items);
    return ok;
}

bool measure_loose_hits(Study *study, const Batch *events, double *loose_hits, Error *error) {
    enum { HITS_NEEDED = 50000 };
    Batch view = {0};
    Batch results = {0};
    const bool ok = take_events(events, 0, HITS_NEEDED / study->hits_an_event, &view, error) &&
                    find_with(study, &study->config, &view, &results, error);
    *loose_hits = (double)(view.count[HITS] - results.count[MEMBERS]) / (double)view.count[EVENTS];
    batch_free(&results);
    batch_free(&view);
    return ok;
}
