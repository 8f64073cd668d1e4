/* From what was measured to the keys of the detector and of its simulation. */
#include "core/analysis/tune/tuner.h"

#include <gsl/gsl_statistics_double.h>
#include <stdlib.h>

enum { MIDDLE = N_QUANTILES / 2, QUARTER = N_QUANTILES / 4, FEWEST_RINGS = 50 };

/* The measured spread of a ring's hits holds their Poisson spread, which the simulation adds again.
 */
static void adopt_brightness(RingClass *own, const double *hits) {
    const double mean = gsl_stats_mean(hits, 1, N_QUANTILES);
    const double variance = gsl_stats_variance(hits, 1, N_QUANTILES);
    const double kept = sqrt(fmax(1 - 1.4 * mean / variance, 0.02));
    own->light = fmin(mean, 1e4);
    own->photons = fmin(hits[MIDDLE + 2], 1e4);
    for (size_t i = 0; i < N_QUANTILES; i++)
        own->brightness[i] = 1 + kept * (hits[i] / mean - 1);
}

static void adopt_class(Tuner *tuner, size_t index, const Measures *all, bool is_true) {
    Config *config = &tuner->config;
    const ClassMeasures *seen = &all->classes[index];
    RingClass *own = &config->classes[index];
    const double nominal = seen->radii[MIDDLE];
    own->rings = seen->rings;
    if (seen->rings == 0)
        return;
    /* Fits scatter past the true range. */
    const double spread = (seen->radii[MIDDLE + QUARTER] - seen->radii[QUARTER]) / 1.35;
    set_radii(config, index, seen->low_radius - (is_true ? 1.5 : 0.5) * seen->width, nominal,
              1.01 * seen->high_radius + (is_true ? 1.5 : 1) * seen->width,
              hypot(spread, 0.5 * seen->width) / nominal);
    own->spread = CLAMPED(seen->width / config->finder.hit_sigma, 0.1, 10);
    own->photon_slope = seen->slope;
    own->blur = sqrt(
        fmax(pow(seen->width, 2) - pow(tuner->pitch, 2) / 12 - pow(all->ellipticity * nominal, 2),
             pow(0.2 * seen->width, 2)));
    memcpy(own->radii, seen->radii, sizeof own->radii);
    adopt_brightness(own, seen->brightness);
}

bool adopt_measures(Tuner *tuner, const Batch *events, const Batch *results, Error *error) {
    Config *config = &tuner->config;
    FinderKeys *keys = &config->finder;
    SimulationKeys *toy = &config->simulation;
    Measures seen;
    toy->pixel_pitch = tuner->pitch > 0 ? tuner->pitch : keys->hit_sigma / 4;
    if (!measure_rings(tuner, events, results, &seen, &config->map, error))
        return false;
    if (seen.n_rings < FEWEST_RINGS || seen.classes[0].rings == 0)
        return FAIL_FILE(error, "only %zu rings were seen, and at least %d are needed",
                         seen.n_rings, FEWEST_RINGS);
    if (!is_fixed(tuner, "hit_sigma"))
        keys->hit_sigma = seen.classes[0].width;
    for (size_t i = 0; i < config->n_classes; i++)
        adopt_class(tuner, i, &seen, !(results->parts & PART_FEATURES));
    keys->ellipticity = fmin(seen.ellipticity, 0.2);
    keys->noise_density = CLAMPED(
        0.7 * (seen.loose_hits + 0.2) * pow(keys->hit_sigma, 2) / live_area(&config->map), 1e-8, 1);
    toy->axis_ratio = fmax(1 - 2.6 * seen.ellipticity, 0.5);
    toy->photon_tails = seen.tail_share;
    toy->noise_hits = seen.loose_hits;
    toy->cluster_hits = fmax(seen.cluster_hits, 4);
    return keep_settings(tuner, config, error);
}

/* A ratio, held back where few events make it doubtful or the step would be wild. */
static double correction(double wanted, double got, double power) {
    const double ratio = wanted > 0 && got > 0 ? pow(wanted / got, power) : 1;
    return CLAMPED(ratio, 0.7, 1.4);
}

static void correct_class(RingClass *own, const ClassMeasures *wanted, const ClassMeasures *got) {
    if (!(wanted->rings > 0 && got->rings > 0))
        return;
    own->rings *= correction(wanted->rings, got->rings, 1);
    own->blur = sqrt(fmax(pow(own->blur, 2) + pow(wanted->width, 2) - pow(got->width, 2),
                          pow(0.5 * own->blur, 2)));
    for (size_t i = 0; i < N_QUANTILES; i++) {
        own->radii[i] *= correction(wanted->radii[i], got->radii[i], 0.8);
        own->brightness[i] *= correction(wanted->brightness[i], got->brightness[i], 1);
    }
    quantile(&(Numbers){own->radii, N_QUANTILES, 0}, 0);
    quantile(&(Numbers){own->brightness, N_QUANTILES, 0}, 0);
}

/* In a crowd, the hits of missed rings pass for scattered light. This is its most, as a share of it
 * and the noise together. */
#define MOST_SCATTERED 0.42

/* Crosstalk shows as pairs among the hits of no ring, and clusters as larger groups. */
static void correct_noise(const Tuner *tuner, SimulationKeys *toy, const Measures *wanted,
                          const Measures *got) {
    double rings = 1e-3;
    for (size_t i = 0; i < MOST_CLASSES; i++)
        rings += wanted->classes[i].rings;
    /* Most of a crossing's hits lie at the centre, and half of the scattered ones around it. */
    const double crossing =
        CLAMPED(toy->crossing_share + (wanted->at_centre - got->at_centre) / 3.5, 0, 1);
    const double scattered =
        CLAMPED(toy->scattered_hits + wanted->around - got->around -
                    (wanted->loose_hits - got->loose_hits) * got->around / fmax(got->loose_hits, 1),
                0, MOST_SCATTERED * (toy->noise_hits / rings + toy->scattered_hits));
    const double by_rings =
        rings * (3 * (crossing - toy->crossing_share) + 0.8 * (scattered - toy->scattered_hits));
    const double clusters = fmax(toy->clusters + wanted->clusters - got->clusters -
                                     0.3 * rings * (crossing - toy->crossing_share),
                                 0);
    toy->crossing_share = crossing;
    toy->scattered_hits = scattered;
    const double crosstalk =
        toy->pixel_crosstalk + (wanted->doubles / fmax(wanted->loose_hits, 0.1) -
                                got->doubles / fmax(got->loose_hits, 0.1));
    toy->noise_hits =
        fmax(toy->noise_hits + 0.9 * (wanted->loose_hits - got->loose_hits - by_rings -
                                      0.8 * (clusters - toy->clusters) * toy->cluster_hits),
             0.3 * toy->noise_hits);
    toy->cluster_hits *= clusters > 0.5 * wanted->clusters
                             ? correction(wanted->cluster_hits, got->cluster_hits, 1)
                             : 1;
    toy->clusters = clusters;
    toy->pixel_crosstalk = tuner->pitch > 0 ? CLAMPED(crosstalk, 0, 0.8) : 0;
    toy->photon_tails =
        CLAMPED(toy->photon_tails + 0.6 * (wanted->tail_share - got->tail_share), 0, 0.5);
    toy->axis_ratio = CLAMPED(
        1 - (1 - toy->axis_ratio) * correction(wanted->ellipticity, got->ellipticity, 0.7), 0.5, 1);
}

bool match_simulation(Tuner *tuner, const Batch *events, int turns, Error *error) {
    Config *config = &tuner->config;
    Batch view = {0};
    Batch made = {0};
    Batch results = {0};
    Measures wanted;
    Measures got;
    const double affordable = fmin(4e5 * fmin(tuner->effort, 2) / tuner->hits_an_event,
                                   1.5 * tuner->effort / estimated_cost(tuner, config));
    /* With fewer hits, each turn would add more noise than it corrects. */
    const double count = fmax(affordable, 4e4 / tuner->hits_an_event);
    bool ok = take_events(events, 0, 3 * count, &view, error) &&
              find_with(tuner, tuner->judged ? tuner->judged : config, &view, &results, error) &&
              measure_rings(tuner, &view, &results, &wanted, NULL, error);
    /* More would be measured far better than the events that they are held against. */
    const double n_made = fmax(fmin(count, 5 * (double)events->count[EVENTS]), 50);
    for (int turn = 0; ok && turn < turns && config->simulation.measured_events != 0; turn++) {
        ok = simulate_events(tuner, config, (size_t)n_made, &made, error) &&
             find_with(tuner, tuner->judged ? tuner->judged : config, &made, &results, error) &&
             measure_rings(tuner, &made, &results, &got, NULL, error);
        for (size_t i = 0; ok && i < config->n_classes; i++)
            correct_class(&config->classes[i], &wanted.classes[i], &got.classes[i]);
        if (ok)
            correct_noise(tuner, &config->simulation, &wanted, &got);
        ok = ok && keep_settings(tuner, config, error);
    }
    batch_free(&view);
    batch_free(&made);
    batch_free(&results);
    return ok;
}
