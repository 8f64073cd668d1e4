#include "core/tune/imitation.h"

#include "core/tune/camera.h"
#include "core/tune/classes.h"
#include "core/tune/measure.h"

#include <gsl/gsl_statistics_double.h>
#include <stdlib.h>

enum { MIDDLE = N_QUANTILES / 2, QUARTER = N_QUANTILES / 4, FEWEST_RINGS = 50 };

/* A Gaussian's quartiles lie so many standard deviations apart. */
#define QUARTILE_SIGMAS 1.35

/* The variance that chance alone gives a ring's count of hits, over its mean. It is above Poisson's
 * 1, since counts are scaled up for dead areas and small radii. */
#define CHANCE_VARIANCE 1.4

/* The simulation adds the chance variance again, so it is taken out here. A usual ring is a little
 * brighter than the median, which dim secondaries lower. */
static void adopt_brightness(RingClass *own, const double *hits) {
    const double mean = gsl_stats_mean(hits, 1, N_QUANTILES);
    const double variance = gsl_stats_variance(hits, 1, N_QUANTILES);
    const double kept = sqrt(fmax(1 - CHANCE_VARIANCE * mean / variance, 0.02));
    own->light = fmin(mean, 1e4);
    own->photons = fmin(hits[MIDDLE + 2], 1e4);
    for (size_t i = 0; i < N_QUANTILES; i++)
        own->brightness[i] = 1 + kept * (hits[i] / mean - 1);
}

#define LEAST_UNSTRETCHED 0.3

/* A measured width includes the rings' stretch, which the finder follows. The keys make up for that
 * in the first class, and a class of larger rings must be narrower beside it. */
static double unstretched_share(const Measures *all, size_t index) {
    const ClassMeasures *seen = &all->classes[index];
    return fmax(sqrt(fmax(1 - pow(all->ellipticity * seen->radii[MIDDLE] / seen->width, 2), 0)),
                LEAST_UNSTRETCHED);
}

static void adopt_class(Study *study, size_t index, const Measures *all, bool is_true) {
    Config *config = &study->config;
    const ClassMeasures *seen = &all->classes[index];
    RingClass *own = &config->classes[index];
    const double nominal = seen->radii[MIDDLE];
    own->rings = seen->rings;
    if (seen->rings == 0)
        return;
    /* Fits scatter past the true range, so that gets a wider margin than the found one. */
    const double spread = (seen->radii[MIDDLE + QUARTER] - seen->radii[QUARTER]) / QUARTILE_SIGMAS;
    set_radii(config, index, seen->low_radius - (is_true ? 1.5 : 0.5) * seen->width, nominal,
              1.01 * seen->high_radius + (is_true ? 1.5 : 1) * seen->width,
              hypot(spread, 0.5 * seen->width) / nominal);
    const double as_seen = seen->width / config->finder.hit_sigma;
    const double unstretched = as_seen * unstretched_share(all, index) / unstretched_share(all, 0);
    own->spread = CLAMPED(fmax(unstretched, fmin(as_seen, 1)), 0.1, 10);
    own->photon_slope = seen->slope;
    own->count_scatter = seen->dispersion < 0.5 ? 0 : fmin(seen->dispersion, 1e4);
    own->companions = own->smeared = 0;
    /* The pixels and the stretch make up part of the width. */
    own->blur = sqrt(
        fmax(pow(seen->width, 2) - pow(study->pitch, 2) / 12 - pow(all->ellipticity * nominal, 2),
             pow(0.2 * seen->width, 2)));
    memcpy(own->radii, seen->radii, sizeof own->radii);
    adopt_brightness(own, seen->brightness);
}

/* The share of the hits in no ring that is noise; the rest is light that no ring has listed. */
#define NOISE_SHARE 0.7

/* A toy ring's 1 - b / a, for each unit of the ellipticity that is measured on such rings. */
#define FLATTENING 2.2

/* Fewer touching hits are no cluster. */
#define LEAST_CLUSTER_HITS 4

bool adopt_measures(Study *study, const Batch *events, const Batch *results, Error *error) {
    Config *config = &study->config;
    FinderKeys *keys = &config->finder;
    ToyKeys *toy = &config->toy;
    Measures seen;
    toy->pixel_pitch = study->pitch > 0 ? study->pitch : keys->hit_sigma / 4;
    if (!measure_rings(study, events, results, &seen, &config->map, error))
        return false;
    if (seen.n_rings < FEWEST_RINGS || seen.classes[0].rings == 0)
        return FAIL_FILE(error, "only %.0f rings were seen, and at least %d are needed",
                         seen.n_rings, FEWEST_RINGS);
    if (!is_fixed(study, "hit_sigma"))
        keys->hit_sigma = seen.classes[0].width;
    for (size_t i = 0; i < config->n_classes; i++)
        adopt_class(study, i, &seen, !(results->parts & PART_FEATURES));
    keys->ellipticity = fmin(seen.ellipticity, 0.2);
    keys->noise_density = CLAMPED(NOISE_SHARE * (seen.loose_hits + 0.2) * pow(keys->hit_sigma, 2) /
                                      live_area(&config->map),
                                  1e-8, 1);
    toy->axis_ratio = fmax(1 - FLATTENING * seen.ellipticity, 0.5);
    keys->photon_tails = seen.tail_share;
    toy->noise_hits = seen.loose_hits;
    toy->cluster_hits = fmax(seen.cluster_hits, LEAST_CLUSTER_HITS);
    return keep_settings(study, config, error);
}

#define RADIUS_STEP 0.8 /* the power of a correction that is made in one turn */

/* A ratio, held back where few events make it doubtful or the step would be wild. */
static double correction(double wanted, double got, double power) {
    const double ratio = wanted > 0 && got > 0 ? pow(wanted / got, power) : 1;
    return CLAMPED(ratio, 0.7, 1.4);
}

/* So few of the companions are seen as close pairs, where rings are hard to divide. */
#define PAIRS_A_COMPANION 0.7
#define MOST_COMPANIONS 0.5

/* A radiator gives each particle so much light and no more. Where companions are many, a ring that
 * is much brighter than the usual is two, which the score must not learn as one. */
#define MANY_COMPANIONS 0.1
#define MOST_BRIGHTNESS 1.2

/* The toy's radii keep this share of the spread that is seen. Poor fits would often explain all of
 * it, and the search would then be tuned for one radius. */
#define LEAST_RADIUS_SPREAD 0.7

/* What the hits of candidates with full flanks gain by each hit of a smeared ring. */
#define BLURRED_A_SMEARED 1.1
#define MOST_SMEARED 0.7

static void correct_class(RingClass *own, const ClassMeasures *wanted, const ClassMeasures *got) {
    if (!(wanted->rings > 0 && got->rings > 0))
        return;
    own->rings *= correction(wanted->rings, got->rings, 1);
    own->photon_slope = CLAMPED(own->photon_slope + wanted->slope - got->slope, 0, 2);
    own->smeared = CLAMPED(own->smeared + (wanted->blurred_hits - got->blurred_hits) /
                                              (BLURRED_A_SMEARED * own->rings * own->light),
                           0, MOST_SMEARED);
    own->count_scatter = CLAMPED(own->count_scatter + wanted->dispersion - got->dispersion, 0, 1e4);
    own->companions =
        CLAMPED(own->companions + (wanted->close_pairs - got->close_pairs) / PAIRS_A_COMPANION, 0,
                MOST_COMPANIONS);
    own->blur = sqrt(fmax(pow(own->blur, 2) + pow(wanted->width, 2) - pow(got->width, 2),
                          pow(0.5 * own->blur, 2)));
    for (size_t i = 0; i < N_QUANTILES; i++) {
        own->radii[i] *= correction(wanted->radii[i], got->radii[i], RADIUS_STEP);
        own->brightness[i] *= correction(wanted->brightness[i], got->brightness[i], 1);
    }
    quantile(&(Numbers){own->radii, N_QUANTILES, 0}, 0);
    for (size_t i = 0; i < N_QUANTILES; i++) {
        const double nearest =
            own->radii[MIDDLE] + LEAST_RADIUS_SPREAD * (wanted->radii[i] - wanted->radii[MIDDLE]);
        own->radii[i] = i < MIDDLE ? fmin(own->radii[i], nearest) : fmax(own->radii[i], nearest);
    }
    quantile(&(Numbers){own->brightness, N_QUANTILES, 0}, 0);
    for (size_t i = MIDDLE; own->companions > MANY_COMPANIONS && i < N_QUANTILES; i++)
        own->brightness[i] = fmin(own->brightness[i], MOST_BRIGHTNESS * own->brightness[MIDDLE]);
}

/* In a crowd, the hits of missed rings pass for scattered light. This is its most, as a share of it
 * and the noise together. */
#define MOST_SCATTERED 0.42

/* What the measures gain by each thing that the toy adds. Each turn corrects by the difference over
 * its gain, so these need only be rough: they set how fast the turns settle, and not where. */
#define CLUSTERS_A_CROSSING 0.5
#define TOUCHING_A_CROSSTALK 1.3
#define LOOSE_SHARE 0.8 /* of scattered and clustered hits */

/* The share of a correction that is made in one turn, where all of it would overshoot. */
#define NOISE_STEP 0.9
#define TAIL_STEP 0.6
#define STRETCH_STEP 0.7

/* Crosstalk shows as hits that touch those of rings, and clusters as groups of other hits. */
static void correct_noise(const Study *study, Config *config, const Measures *wanted,
                          const Measures *got) {
    ToyKeys *toy = &config->toy;
    double rings = 1e-3;
    for (size_t i = 0; i < MOST_CLASSES; i++)
        rings += wanted->classes[i].rings;
    const double crossing_hits = LOOSE_SHARE * toy->cluster_hits;
    /* Most of a crossing's hits lie at the centre, and half of the scattered ones around it. */
    const double crossing =
        CLAMPED(toy->crossing_share + (wanted->at_centre - got->at_centre) / crossing_hits, 0, 1);
    const double scattered =
        CLAMPED(toy->scattered_hits + wanted->around - got->around -
                    (wanted->loose_hits - got->loose_hits) * got->around / fmax(got->loose_hits, 1),
                0, MOST_SCATTERED * (toy->noise_hits / rings + toy->scattered_hits));
    const double by_rings = rings * (crossing_hits * (crossing - toy->crossing_share) +
                                     LOOSE_SHARE * (scattered - toy->scattered_hits));
    const double clusters = fmax(toy->clusters + wanted->clusters - got->clusters -
                                     CLUSTERS_A_CROSSING * rings * (crossing - toy->crossing_share),
                                 0);
    toy->crossing_share = crossing;
    toy->scattered_hits = scattered;
    const double crosstalk =
        toy->pixel_crosstalk +
        (wanted->touching -
         got->touching * (wanted->nearby / study->nearby_share + 0.01) / (got->nearby + 0.01)) /
            TOUCHING_A_CROSSTALK;
    toy->noise_hits =
        fmax(toy->noise_hits +
                 NOISE_STEP * (wanted->loose_hits - got->loose_hits - by_rings -
                               LOOSE_SHARE * (clusters - toy->clusters) * toy->cluster_hits),
             0.3 * toy->noise_hits);
    toy->cluster_hits *= clusters + CLUSTERS_A_CROSSING * rings * crossing > 0.5 * wanted->clusters
                             ? correction(wanted->cluster_hits, got->cluster_hits, 1)
                             : 1;
    toy->clusters = clusters;
    toy->pixel_crosstalk = study->pitch > 0 ? CLAMPED(crosstalk, 0, 0.8) : 0;
    config->finder.photon_tails = CLAMPED(
        config->finder.photon_tails + TAIL_STEP * (wanted->tail_share - got->tail_share), 0, 0.5);
    toy->axis_ratio = CLAMPED(
        1 - (1 - toy->axis_ratio) * correction(wanted->ellipticity, got->ellipticity, STRETCH_STEP),
        0.5, 1);
}

static double smeared_hits(const Config *config) {
    double hits = 0;
    for (const RingClass *own = config->classes; own < config->classes + config->n_classes; own++)
        hits += own->rings > 0 ? LOOSE_SHARE * own->smeared * own->rings * own->light : 0;
    return hits;
}

/* Each turn has its own chance errors, so the later ones correct only a share of what they see. */
static void damp(Measures *got, const Measures *wanted, double share) {
    double *values = (double *)got;
    for (size_t i = 0; i < sizeof *got / sizeof *values; i++)
        values[i] += (1 - share) * (((const double *)wanted)[i] - values[i]);
}

bool match_simulation(Study *study, const Config *finding, const Batch *events, int first_turn,
                      int turns, Error *error) {
    Config *config = &study->config;
    Batch view = {0};
    Batch made = {0};
    Batch seen = {0};
    Batch results = {0};
    Config *open = memory_new(1, sizeof *open, error);
    if (!open)
        return false;
    *open = *finding;
    open->finder.min_score = NO_CUT;
    Measures wanted = {0};
    Measures got = {0};
    /* A turn has up to 400,000 hits and 1.5 seconds of work, for each unit of effort. */
    const double affordable = fmin(4e5 * fmin(study->care, 2) / study->hits_an_event,
                                   1.5 * study->care / estimated_cost(study, config));
    /* With fewer hits, each turn would add more noise than it corrects. */
    const double count = fmax(affordable, 6e4 / study->hits_an_event);
    bool ok = take_events(events, 0, 3 * count, &view, error) &&
              find_with(study, open, &view, &seen, error);
    /* More would be measured far better than the events that they are held against. */
    const double n_made = fmax(fmin(count, 5 * (double)events->count[EVENTS]), 50);
    for (int turn = first_turn; ok && turn < first_turn + turns && config->toy.measured_events != 0;
         turn++) {
        ok = simulate_events(study, config, (size_t)n_made, &made, error) &&
             find_with(study, open, &made, &results, error) &&
             measure_rings(study, &view, &seen, &wanted, NULL, error) &&
             measure_rings(study, &made, &results, &got, NULL, error);
        damp(&got, &wanted, fmin(3.0 / (turn + 2), 1));
        got.loose_hits -= smeared_hits(config);
        for (size_t i = 0; ok && i < config->n_classes; i++)
            correct_class(&config->classes[i], &wanted.classes[i], &got.classes[i]);
        got.loose_hits += smeared_hits(config);
        const double quiet = quiet_noise(&study->noise, config);
        if (ok) {
            correct_noise(study, config, &wanted, &got);
            set_quiet_noise(&study->noise,
                            quiet + NOISE_STEP * (wanted.quiet_hits - got.quiet_hits), config);
        }
        ok = ok && keep_settings(study, config, error);
    }
    batch_free(&view);
    free(open);
    batch_free(&seen);
    batch_free(&made);
    batch_free(&results);
    return ok;
}
