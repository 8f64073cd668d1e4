#include "core/tune/resolution.h"

#include "core/tune/numbers.h"

#include <gsl/gsl_cdf.h>
#include <gsl/gsl_linalg.h>
#include <gsl/gsl_randist.h>
#include <stdlib.h>

enum { FEWEST_RINGS = 50, MOST_RINGS = 20000, TURNS = 8, FEWEST_IN_BIN = 15 };

/* A ring takes the hits within so many widths of it. */
#define REACH 6.0

/* A ring, in the frame in which it is round, with the hits near it that no other ring lists. */
typedef struct {
    size_t first, count;
    double circle[3]; /* x, y and r */
    double photons;
    double covariance[3][3]; /* of those, in a photon's variance */
} Refit;

typedef struct {
    Point place;
    double share; /* the probability that it is the ring's */
    double residual;
} NearHit;

typedef struct {
    ARRAY(Refit) rings;
    ARRAY(NearHit) hits;
    ARRAY(int64_t) owners;
    double reach, sigma, signal_share;
} Sample;

static bool add_ring(Sample *sample, const Config *config, const Batch *events, EventAt at,
                     int64_t ring, Error *error) {
    const ENNInput hits = batch_event_hits(events, at.event);
    const Disc disc = found_disc(at.batch, (size_t)ring);
    const Shape shape = warp_shape(config_warp(config), disc);
    const Stretch unstretch = unstretch_of(shape);
    Refit refit = {sample->hits.count, .circle = {0, 0, disc.r / shape.scale}};
    bool ok = true;
    for (size_t hit = 0; ok && hit < hits.n_hits; hit++) {
        Point place =
            stretched(unstretch, (Point){hits.x[hit] - disc.centre.x, hits.y[hit] - disc.centre.y});
        place = (Point){place.x / shape.scale, place.y / shape.scale};
        const double distance = sqrt(place.x * place.x + place.y * place.y) - refit.circle[2];
        if (fabs(distance) < sample->reach &&
            (sample->owners.items[hit] < 0 || sample->owners.items[hit] == ring) &&
            !(hits.t && (at.batch->parts & PART_RING_TIMES) &&
              fabs(hits.t[hit] - at.batch->ring_t[ring]) > config->finder.time_window))
            ok = ARRAY_PUSH(sample->hits,
                            ((NearHit){place, sample->owners.items[hit] == ring, distance}), error),
            refit.count++;
    }
    return ok && ARRAY_PUSH(sample->rings, refit, error);
}

static bool gather(Sample *sample, const Config *config, const Batch *events, const Batch *results,
                   Error *error) {
    bool ok = true;
    for (size_t event = 0; ok && event < results->count[EVENTS] && sample->rings.count < MOST_RINGS;
         event++) {
        const size_t n_hits = batch_event_hits(events, event).n_hits;
        const int64_t *rings = results->ring_offsets + event;
        if (!ARRAY_RESERVE(sample->owners, n_hits + 1, error))
            return false;
        memset(sample->owners.items, -1, n_hits * sizeof *sample->owners.items);
        for (int64_t ring = rings[0]; ring < rings[1]; ring++)
            for (int64_t i = results->member_offsets[ring]; i < results->member_offsets[ring + 1];
                 i++)
                sample->owners.items[results->member[i]] = ring;
        for (int64_t ring = rings[0]; ok && ring < rings[1] && sample->rings.count < MOST_RINGS;
             ring++)
            if (!(results->parts & PART_CLASS) || results->ring_class[ring] == 0)
                ok = add_ring(sample, config, events, (EventAt){results, event}, ring, error);
    }
    return ok;
}

/* Returns the hit's distance from the circle. */
static double find_slopes(const Refit *ring, const NearHit *hit, double slopes[3]) {
    const Point offset = {hit->place.x - ring->circle[0], hit->place.y - ring->circle[1]};
    const double length = sqrt(offset.x * offset.x + offset.y * offset.y) + DBL_MIN;
    slopes[0] = offset.x / length, slopes[1] = offset.y / length, slopes[2] = 1;
    return length - ring->circle[2];
}

/* One step of weighted least squares, in which a weak prior keeps a short arc's circle in place. */
static void refit_circle(const Sample *sample, Refit *ring) {
    static const double PRIOR[3][3] = {{1e-3, 0, 0}, {0, 1e-3, 0}, {0, 0, 1e-3}};
    double vector[3] = {0};
    memcpy(ring->covariance, PRIOR, sizeof PRIOR);
    for (const NearHit *hit = sample->hits.items + ring->first;
         hit < sample->hits.items + ring->first + ring->count; hit++) {
        double slopes[3];
        const double distance = find_slopes(ring, hit, slopes);
        for (size_t i = 0; i < 3; i++) {
            vector[i] += hit->share * slopes[i] * distance;
            for (size_t j = 0; j < 3; j++)
                ring->covariance[i][j] += hit->share * slopes[i] * slopes[j];
        }
    }
    gsl_matrix_view matrix = gsl_matrix_view_array(ring->covariance[0], 3, 3);
    gsl_linalg_cholesky_decomp1(&matrix.matrix);
    gsl_linalg_cholesky_invert(&matrix.matrix);
    for (size_t i = 0; i < 3; i++) {
        const double *row = ring->covariance[i];
        ring->circle[i] += CLAMPED(row[0] * vector[0] + row[1] * vector[1] + row[2] * vector[2],
                                   -sample->reach, sample->reach);
    }
}

/* A hit is judged by the circle of the others, since it draws its own toward it. Its residual is
 * without that circle's error. Returns its share, toward which the one that it keeps moves halfway.
 */
static double weigh_hit(const Sample *sample, const Refit *ring, NearHit *hit) {
    double slopes[3];
    const double distance = find_slopes(ring, hit, slopes);
    double leverage = 0;
    for (size_t i = 0; i < 3; i++)
        for (size_t j = 0; j < 3; j++)
            leverage += slopes[i] * ring->covariance[i][j] * slopes[j];
    const double left = fmax(1 - hit->share * leverage, 1e-6);
    const double widening = sqrt(1 + leverage / left);
    const double signal =
        sample->signal_share * gsl_ran_gaussian_pdf(distance / left, widening * sample->sigma);
    const double share = signal / (signal + (1 - sample->signal_share) / (2 * sample->reach));
    hit->share = (hit->share + share) / 2;
    hit->residual = distance / (left * widening);
    return share;
}

/* A Gaussian over a flat background, by expectation-maximisation. Returns the degrees of freedom.
 */
static double improve_profile(Sample *sample) {
    double photons = DBL_MIN;
    double squares = 0;
    for (Refit *ring = sample->rings.items; ring < sample->rings.items + sample->rings.count;
         ring++) {
        refit_circle(sample, ring);
        ring->photons = 0;
        for (NearHit *hit = sample->hits.items + ring->first;
             hit < sample->hits.items + ring->first + ring->count; hit++) {
            const double share = weigh_hit(sample, ring, hit);
            ring->photons += share;
            squares += share * hit->residual * hit->residual;
        }
        photons += ring->photons;
    }
    sample->sigma = CLAMPED(sqrt(squares / photons), sample->reach / 100, sample->reach);
    sample->signal_share = CLAMPED(photons / (double)(sample->hits.count + 1), 0.01, 0.9999);
    return fmax(photons - 3 * (double)sample->rings.count, 1);
}

/* Of the radii: a Gaussian peak, whose variance follows the photons, over a flat rest. */
typedef struct {
    double middle, per_photon2, floor2, share, rest;
    double
        fewest_photons; /* fainter rings are mostly ghosts, or too few to be found without bias */
} RadiusLaw;

static double variance_of(const RadiusLaw *law, const Refit *ring) {
    return law->per_photon2 * ring->covariance[2][2] + law->floor2;
}

static double share_in_peak(const RadiusLaw *law, const Refit *ring) {
    const double peak = law->share * gsl_ran_gaussian_pdf(ring->circle[2] - law->middle,
                                                          sqrt(variance_of(law, ring)));
    return ring->photons > law->fewest_photons - 0.5 ? peak / (peak + (1 - law->share) * law->rest)
                                                     : 0;
}

/* One step of Fisher's scoring. The floor is not let fall below zero. */
static void improve_law(const Sample *sample, RadiusLaw *law, Resolution *resolution) {
    double count = 0;
    double mean[2] = {0, DBL_MIN};
    double slopes[2] = {0};
    double curvature[3] = {DBL_MIN, 0, DBL_MIN};
    for (const Refit *ring = sample->rings.items; ring < sample->rings.items + sample->rings.count;
         ring++) {
        const double share = share_in_peak(law, ring);
        const double variance = variance_of(law, ring);
        const double weight = share / (2 * variance * variance);
        const double excess = pow(ring->circle[2] - law->middle, 2) - variance;
        count += share;
        mean[0] += share * ring->circle[2] / variance, mean[1] += share / variance;
        slopes[0] += weight * excess * ring->covariance[2][2], slopes[1] += weight * excess;
        curvature[0] += weight * ring->covariance[2][2] * ring->covariance[2][2];
        curvature[1] += weight * ring->covariance[2][2], curvature[2] += weight;
    }
    const double determinant =
        fmax(curvature[0] * curvature[2] - curvature[1] * curvature[1], DBL_MIN);
    const double floor_step =
        fmax((curvature[0] * slopes[1] - curvature[1] * slopes[0]) / determinant, -law->floor2);
    law->per_photon2 =
        fmax(law->per_photon2 + (slopes[0] - curvature[1] * floor_step) / curvature[0],
             law->per_photon2 / 4);
    law->floor2 += floor_step;
    law->middle = mean[0] / mean[1];
    law->share = CLAMPED(count / (double)sample->rings.count, 0.01, 0.9999);
    const double floor = sqrt(law->floor2);
    resolution->radius = (Measured){law->middle, 1 / sqrt(mean[1])};
    resolution->per_photon =
        (Measured){sqrt(law->per_photon2), sqrt(curvature[2] / determinant / law->per_photon2) / 2};
    resolution->floor =
        (Measured){floor, sqrt(law->floor2 + sqrt(curvature[0] / determinant)) - floor};
}

/* A ring needs some hits to be found at all. So the mean is Poisson's that, from the fewest photons
 * on, gives the mean that is seen from there on. */
static Measured count_photons(const Sample *sample, const RadiusLaw *law) {
    const double least = law->fewest_photons;
    double sums[3] = {DBL_MIN, 0, 0};
    for (const Refit *ring = sample->rings.items; ring < sample->rings.items + sample->rings.count;
         ring++) {
        const double share = share_in_peak(law, ring);
        sums[0] += share, sums[1] += share * ring->photons,
            sums[2] += share * ring->photons * ring->photons;
    }
    const double seen = sums[1] / sums[0];
    double mean = seen;
    for (int turn = 0; turn < 100 && mean > 1; turn++)
        mean = seen * gsl_cdf_poisson_Q((unsigned)least - 1, mean) /
               gsl_cdf_poisson_Q((unsigned)least - 2, mean);
    return (Measured){
        mean, sqrt(mean * mean / fmax(sums[2] / sums[0] - seen * seen, seen / 4) / sums[0])};
}

static void fill_histograms(const Sample *sample, const RadiusLaw *law, Resolution *resolution) {
    double counts[MOST_PHOTON_BINS] = {0};
    double squares[MOST_PHOTON_BINS] = {0};
    double variances[MOST_PHOTON_BINS] = {0};
    resolution->photon_step = ceil(fmax(resolution->photons.value, 1) / 25);
    for (const Refit *ring = sample->rings.items; ring < sample->rings.items + sample->rings.count;
         ring++) {
        const size_t bin =
            (size_t)fmin(round(ring->photons / resolution->photon_step), MOST_PHOTON_BINS - 1);
        counts[bin] += share_in_peak(law, ring);
        variances[bin] += share_in_peak(law, ring) * variance_of(law, ring);
        squares[bin] += share_in_peak(law, ring) * pow(ring->circle[2] - law->middle, 2);
    }
    for (size_t hit = 0; hit < sample->hits.count; hit++) {
        const double place = (1 + sample->hits.items[hit].residual / sample->reach) / 2;
        if (place >= 0 && place < 1)
            resolution->residuals[(size_t)(place * RESIDUAL_BINS)]++;
    }
    for (size_t bin = 0; bin < MOST_PHOTON_BINS; bin++) {
        const double sigma = counts[bin] >= FEWEST_IN_BIN && bin + 1 < MOST_PHOTON_BINS
                                 ? sqrt(squares[bin] / counts[bin])
                                 : NAN;
        resolution->fitted[bin] = isnan(sigma) ? NAN : sqrt(variances[bin] / counts[bin]);
        resolution->by_photons[bin] = (Measured){sigma, sigma / sqrt(2 * counts[bin])};
    }
}

/* The peak starts where the radii are densest. */
static bool fit_radii(const Sample *sample, double min_hits, RadiusLaw *law, Resolution *resolution,
                      Error *error) {
    Numbers radii = {0};
    if (!ARRAY_RESERVE(radii, sample->rings.count, error))
        return false;
    for (; radii.count < sample->rings.count; radii.count++)
        radii.items[radii.count] = sample->rings.items[radii.count].photons;
    const double usual = quantile(&radii, 0.6);
    for (size_t i = 0; i < radii.count; i++)
        radii.items[i] = sample->rings.items[i].circle[2];
    const Interval densest = densest_third(&radii);
    const double range = quantile(&radii, 0.995) - quantile(&radii, 0.005);
    *law = (RadiusLaw){
        (densest.low + densest.high) / 2,   sample->sigma * sample->sigma,
        pow(densest.high - densest.low, 2), 0.7,
        1 / fmax(range, 2 * sample->reach), fmax(round(usual - 2.2 * sqrt(usual)), min_hits + 2)};
    free(radii.items);
    for (int turn = 0; turn < 5 * TURNS; turn++)
        improve_law(sample, law, resolution);
    return true;
}

bool measure_resolution(const Config *config, const Batch *events, const Batch *results,
                        Resolution *resolution, Error *error) {
    const Measured unknown = {NAN, NAN};
    const double width = config_class(config, 0).spread * config->finder.hit_sigma;
    Sample sample = {.reach = REACH * width, .sigma = width, .signal_share = 0.8};
    *resolution =
        (Resolution){0, unknown, unknown, unknown, unknown, unknown, .reach = sample.reach};
    bool ok = gather(&sample, config, events, results, error);
    if (ok && sample.rings.count >= FEWEST_RINGS) {
        double freedom = 0;
        for (int turn = 0; turn < 3 * TURNS; turn++)
            freedom = improve_profile(&sample);
        RadiusLaw law;
        resolution->n_rings = sample.rings.count;
        resolution->signal_share = sample.signal_share;
        resolution->photon_sigma = (Measured){sample.sigma, sample.sigma / sqrt(2 * freedom)};
        ok = fit_radii(&sample, config->finder.min_hits, &law, resolution, error);
        if (ok) {
            resolution->photons = count_photons(&sample, &law);
            fill_histograms(&sample, &law, resolution);
        }
    }
    free(sample.rings.items);
    free(sample.hits.items);
    free(sample.owners.items);
    return ok;
}

static void report(FigureList *figures, const char *name, Measured measured) {
    figures_add(figures, measured.value, "%s", name);
    figures_add(figures, measured.error, "%s_error", name);
}

void report_resolution(const Config *config, const Resolution *resolution, FigureList *figures) {
    const Radiator *radiator =
        radiator_of_radius(config->radiators, config->n_radiators, resolution->radius.value);
    const double focal_length = radiator ? radiator->focal_length : NAN;
    const double tangent = resolution->radius.value / focal_length;
    const double per_length = 1 / (focal_length * (1 + tangent * tangent));
    report(figures, "ring_radius", resolution->radius);
    report(figures, "ring_angle", (Measured){atan(tangent), per_length * resolution->radius.error});
    report(figures, "ring_photons", resolution->photons);
    report(figures, "photon_resolution", resolution->photon_sigma);
    report(figures, "photon_angle_resolution",
           (Measured){per_length * resolution->photon_sigma.value,
                      per_length * resolution->photon_sigma.error});
    report(figures, "radius_resolution_per_photon", resolution->per_photon);
    report(figures, "radius_resolution_floor", resolution->floor);
}
