/* Divides the rings' radii into classes, at the valleys of their spectrum. */
#include "core/tune/classes.h"

#include <gsl/gsl_sort_double.h>
#include <stdio.h>

enum { BINS = 256, FEWEST_RINGS = 30 };

/* The spectrum has bins of 4% in the radius. A valley is below this share of the peaks on both
 * sides, and a class has at least this share of the rings. */
#define BINS_AN_OCTAVE 18.0
#define VALLEY 0.12
#define LEAST_SHARE 0.02

size_t class_of_radius(const Config *config, double r) {
    for (size_t i = 0; i < config->n_classes; i++) {
        const RingClass *own = &config->classes[i];
        if (r >= (isnan(own->min_radius) ? config->finder.min_radius : own->min_radius) &&
            r <= (isnan(own->max_radius) ? config->finder.max_radius : own->max_radius))
            return i;
    }
    return MOST_CLASSES;
}

double corrected_radius(const Config *config, const Batch *results, size_t ring) {
    return results->parts & PART_CORRECTED
               ? results->corrected_r[ring]
               : warp_disc(config_warp(config), found_disc(results, ring)).r;
}

/* A ring is taken to be real from this score, and so many hits. */
enum { REAL_SCORE = 9, FEWEST_HITS = 5 };

size_t class_of_ring(const Config *config, const Batch *results, size_t ring) {
    if (results->score[ring] < REAL_SCORE || results->n_hits[ring] < FEWEST_HITS)
        return MOST_CLASSES;
    return results->parts & PART_CLASS
               ? (size_t)results->ring_class[ring]
               : class_of_radius(config, corrected_radius(config, results, ring));
}

/* The middle of the deepest valley between bins `low` and `high`, or 0. */
static int deepest_valley(const double *smooth, int low, int high, double least_count) {
    int valley = 0;
    double deepest = VALLEY;
    for (int bin = low + 1; bin < high; bin++) {
        double peak[2] = {0};
        double count[2] = {0};
        for (int other = low; other < high; other++) {
            peak[other > bin] = fmax(peak[other > bin], smooth[other]);
            count[other > bin] += smooth[other];
        }
        int end = bin;
        while (end + 1 < high && smooth[end + 1] == smooth[bin])
            end++;
        const double depth = smooth[bin] / fmin(peak[0], peak[1]);
        if (fmin(count[0], count[1]) >= least_count && depth < deepest)
            deepest = depth, valley = (bin + end + 1) / 2;
    }
    return valley;
}

/* Fills `edges` with the ascending bins at which the classes end, and returns their number. */
static size_t find_edges(const Numbers *radii, double smallest, size_t most, int *edges) {
    static const double WEIGHTS[] = {1, 2, 3, 2, 1};
    double smooth[BINS + LENGTH_OF(WEIGHTS)] = {0};
    for (size_t i = 0; i < radii->count; i++)
        for (size_t j = 0; j < LENGTH_OF(WEIGHTS); j++)
            smooth[(size_t)fmin(BINS_AN_OCTAVE * log2(radii->items[i] / smallest), BINS - 1) + j] +=
                WEIGHTS[j] / 9;
    size_t count = 1;
    edges[0] = BINS;
    for (size_t i = 0; i < count && count < most;) {
        const int valley = deepest_valley(smooth + 2, i > 0 ? edges[i - 1] : 0, edges[i],
                                          fmax(LEAST_SHARE * (double)radii->count, FEWEST_RINGS));
        if (valley > 0) {
            memmove(edges + i + 1, edges + i, (count++ - i) * sizeof *edges);
            edges[i] = valley;
        } else {
            i++;
        }
    }
    return count;
}

/* `widths` has a guess for each radius. The most common class comes first. */
bool divide_into_classes(Study *study, Numbers *radii, Numbers *widths, Error *error) {
    Config *config = &study->config;
    if (radii->count < FEWEST_RINGS)
        return FAIL_FILE(error, "only %zu rings were seen, and at least %d are needed",
                         radii->count, FEWEST_RINGS);
    gsl_sort2(radii->items, 1, widths->items, 1, radii->count);
    int edges[MOST_CLASSES];
    const bool has_range = is_fixed(study, "min_radius") || is_fixed(study, "max_radius");
    const size_t count = find_edges(radii, radii->items[0], has_range ? 1 : MOST_CLASSES, edges);
    Numbers parts[MOST_CLASSES];
    for (size_t i = 0, end = 0; i < count; i++) {
        const size_t begin = end;
        while (end < radii->count &&
               (i + 1 == count ||
                radii->items[end] < radii->items[0] * exp2(edges[i] / BINS_AN_OCTAVE)))
            end++;
        size_t place = i;
        for (; place > 0 && parts[place - 1].count < end - begin; place--)
            parts[place] = parts[place - 1];
        parts[place] = (Numbers){radii->items + begin, end - begin, 0};
    }
    config->n_classes = 0;
    for (size_t i = 0; i < count; i++) {
        char name[8];
        snprintf(name, sizeof name, "%c", (char)('0' + i));
        Numbers own_widths = {widths->items + (parts[i].items - radii->items), parts[i].count, 0};
        const double width = quantile(&own_widths, 0.5);
        config->finder.hit_sigma = i == 0 ? width : config->finder.hit_sigma;
        config_add_class(config, name)->spread = CLAMPED(width / config->finder.hit_sigma, 0.1, 10);
        set_radii(config, i, 0.85 * quantile(&parts[i], 0.005), quantile(&parts[i], 0.5),
                  1.1 * quantile(&parts[i], 0.995), 0.2);
    }
    return keep_settings(study, config, error);
}

/* Those of class 0 are the configuration's own, so that --set max_radius keeps its meaning. */
void set_radii(Config *config, size_t index, double low, double nominal, double high,
               double spread) {
    FinderKeys *keys = &config->finder;
    RingClass *own = &config->classes[index];
    low = fmax(low, 1.01 * keys->hit_sigma);
    high = fmin(fmax(high, 1.1 * low), 1999 * keys->hit_sigma);
    *(index ? &own->min_radius : &keys->min_radius) = low;
    *(index ? &own->nominal_radius : &keys->nominal_radius) = nominal;
    *(index ? &own->max_radius : &keys->max_radius) = high;
    *(index ? &own->radius_spread : &keys->radius_spread) = spread;
}
