#include "core/model/radii.h"

#include "kernels/ring.h"

#include <gsl/gsl_statistics_double.h>

/* The spectrum of a class's radii is a mixture. These shares lie evenly over its range and around
 * its nominal radius, and the rest as measured. If nothing was measured, the shares grow. */
#define EVEN_SHARE 0.03
#define NOMINAL_SHARE 0.07
#define EVEN_SHARE_UNMEASURED 0.15

/* A fitted radius scatters by about so many spreads. */
#define RADIUS_BLUR 0.7

#define MOST_RARITY 6

/* The hits of a ring whose class does not state them. */
#define ASSUMED_PHOTONS 16.0

/* A seed finds rings of somewhat other radii too, so most are best spent on the peak of a class's
 * spectrum: evenly where that is above PEAK_LEVEL of its top, and falling off by PEAK_POWER below.
 * After the first round, a share of them looks for the rare radii, most often at RARE_LEVEL. That
 * share grows with the rings that lie off the peak. */
#define PEAK_LEVEL 0.8
#define PEAK_POWER 16
#define RARE_LEVEL 0.12
#define LEAST_RARE_SHARE 0.1
#define MOST_RARE_SHARE 0.55

/* Where a range reaches above the radii that are known to occur, by more than this factor, later
 * rounds get so many more seeds for each factor e of it. */
#define KNOWN_MARGIN 1.3
#define SEEDS_BEYOND 30

/* The density at r of an even spread from `low` to `high`, blurred. */
static double blurred_step(double r, double low, double high, double blur) {
    const double margin = 1e-3 * blur;
    const double scale = M_SQRT1_2 / blur;
    return (erf((r - low + margin) * scale) - erf((r - high - margin) * scale)) /
           (2 * (fabs(high - low) + 2 * margin));
}

static bool has_radii(const RingClass *own) {
    return own->radii[N_QUANTILES - 1] > own->radii[0];
}

static double largest_known(const RingClass *own) {
    return has_radii(own) ? own->radii[N_QUANTILES - 1]
                          : own->nominal_radius * (1 + 3 * own->radius_spread);
}

static double spectrum_at(const RingClass *own, double r, double blur) {
    const bool is_measured = has_radii(own);
    const double even = is_measured ? EVEN_SHARE : EVEN_SHARE_UNMEASURED;
    const double nominal = is_measured ? NOMINAL_SHARE : 1 - even;
    const double width = hypot(own->radius_spread * own->nominal_radius, blur);
    double density =
        even / (own->max_radius - own->min_radius) +
        nominal * exp(-0.5 * pow((r - own->nominal_radius) / width, 2)) / (sqrt(2 * M_PI) * width);
    for (size_t i = 1; is_measured && i < N_QUANTILES; i++)
        density += (1 - even - nominal) / (N_QUANTILES - 1) *
                   blurred_step(r, fmin(own->radii[i - 1], own->radii[i]),
                                fmax(own->radii[i - 1], own->radii[i]), blur);
    return density;
}

static double distance_from(const RingClass *own, double r) {
    return fmax(fmax(own->min_radius - r, r - own->max_radius), 0);
}

static double photons_of(const RingClass *own) {
    return own->photons > 0 ? fmax(own->photons, 1) : ASSUMED_PHOTONS;
}

/* A row takes its photons and spread from the nearest class. */
static void fill_row(RadiusRow *row, const RingClass *classes, size_t n_classes, double r,
                     double sigma) {
    const RingClass *nearest = classes;
    for (const RingClass *own = classes; own < classes + n_classes; own++)
        nearest = distance_from(own, r) < distance_from(nearest, r) ? own : nearest;
    /* A range that was widened says nothing of the photons out there. */
    const double photons = photons_of(nearest) * fmin(radius_factor(nearest, r), 2);
    row->photons = (float)photons;
    row->spread = (float)nearest->spread;
    row->peak = (float)(PEAK_LIGHT * photons * sigma / (r * nearest->spread));
}

/* By row: the rings' density over its class's peak, and the densities of the seeds. */
typedef struct {
    double rings[RADIUS_ROWS], seeds[2][RADIUS_ROWS] /* as in Model */;
} Spectra;

/* Adds `values`, scaled to a sum of `total`. */
static void add_scaled(double *sums, const double *values, double total) {
    const double scale = total / (RADIUS_ROWS * gsl_stats_mean(values, 1, RADIUS_ROWS));
    for (size_t row = 0; row < RADIUS_ROWS; row++)
        sums[row] += scale * values[row];
}

static void add_class(Spectra *spectra, const RingClass *own, double sigma, double step,
                      double seeds) {
    const double blur = fmax(RADIUS_BLUR * own->spread * sigma, step / 2);
    double density[RADIUS_ROWS];
    for (size_t row = 0; row < RADIUS_ROWS; row++) {
        const double r = ((double)row + 0.5) * step;
        density[row] = distance_from(own, r) <= 0.51 * step ? step * spectrum_at(own, r, blur) : 0;
    }
    const double top = gsl_stats_max(density, 1, RADIUS_ROWS);
    double peak[RADIUS_ROWS];
    double rare[RADIUS_ROWS];
    double all = 0;
    double off_peak = 0;
    for (size_t row = 0; row < RADIUS_ROWS; row++) {
        const double level = density[row] / top;
        spectra->rings[row] = fmax(spectra->rings[row], level);
        peak[row] = pow(fmin(level / PEAK_LEVEL, 1), PEAK_POWER);
        rare[row] = level / pow(level + RARE_LEVEL, 2);
        all += level;
        off_peak += level < 0.5 ? level : 0;
        if (level > 0 && ((double)row + 0.5) * step > KNOWN_MARGIN * largest_known(own))
            spectra->seeds[1][row] += own->rings * SEEDS_BEYOND / ((double)row + 0.5);
    }
    const double rare_share = fmin(LEAST_RARE_SHARE + 1.3 * off_peak / all, MOST_RARE_SHARE);
    add_scaled(spectra->seeds[0], peak, own->rings);
    add_scaled(spectra->seeds[1], peak, (1 - rare_share) * seeds * own->rings);
    add_scaled(spectra->seeds[1], rare, rare_share * seeds * own->rings);
}

static void fill_seed_radii(const Method *method, const double *seeds, float *radii) {
    double below[RADIUS_ROWS + 1] = {0};
    for (size_t row = 0; row < RADIUS_ROWS; row++)
        below[row + 1] = below[row] + seeds[row];
    for (size_t i = 0, row = 0; i < SEED_RADII; i++) {
        const double wanted = below[RADIUS_ROWS] * ((double)i + 0.5) / SEED_RADII;
        while (below[row + 1] < wanted)
            row++;
        const double place = (double)row + (wanted - below[row]) / (below[row + 1] - below[row]);
        radii[i] = (float)fmin(fmax(place / method->rows_per_length, method->min_radius),
                               method->max_radius);
    }
}

/* Classes weigh by their rings an event, or equally if any does not state that. */
static size_t take_classes(Model *model, const Config *config, RingClass *classes) {
    const size_t count = GREATER(config->n_classes, 1);
    const double sigma = config->finder.hit_sigma;
    Method *method = &model->method;
    bool has_rates = true;
    for (size_t i = 0; i < count; i++) {
        classes[i] = config_class(config, i);
        has_rates &= classes[i].rings > 1e-6;
    }
    double rings = 0;
    double photons = 0;
    method->min_radius = FLT_MAX;
    method->max_radius = 0;
    for (size_t i = 0; i < count; i++) {
        RingClass *own = &classes[i];
        own->rings = has_rates ? own->rings : 1;
        rings += own->rings;
        photons += own->rings * photons_of(own);
        model->classes[i] =
            (ClassLimits){(float)(own->min_radius / sigma), (float)(own->max_radius / sigma),
                          (float)(own->nominal_radius / sigma), (float)own->spread,
                          (float)(own->radius_spread * own->nominal_radius / sigma)};
        method->min_radius = fminf(method->min_radius, model->classes[i].min_radius);
        method->max_radius = fmaxf(method->max_radius, model->classes[i].max_radius);
    }
    method->nominal_radius = (float)(classes->nominal_radius / sigma);
    method->usual_photons = (float)(photons / rings);
    return count;
}

void radii_fill(Model *model, const Config *config) {
    RingClass classes[MOST_CLASSES];
    const size_t n_classes = take_classes(model, config, classes);
    const double sigma = config->finder.hit_sigma;
    Method *method = &model->method;
    method->rows_per_length = fminf(4, 0.9F * RADIUS_ROWS / method->max_radius);
    const double step = sigma / method->rows_per_length;

    Spectra spectra = {0};
    for (size_t i = 0; i < n_classes; i++)
        add_class(&spectra, &classes[i], sigma, step, method->seeds);
    method->seeds = (float)(gsl_stats_mean(spectra.seeds[1], 1, RADIUS_ROWS) /
                            gsl_stats_mean(spectra.seeds[0], 1, RADIUS_ROWS));
    double span = 0;
    for (size_t row = 0; row < RADIUS_ROWS; row++) {
        const double rarity = -log(fmax(spectra.rings[row], 1e-9));
        fill_row(&model->radii[row], classes, n_classes, ((double)row + 0.5) * step, sigma);
        model->radii[row].rarity = (float)fmin(rarity, MOST_RARITY);
        span += spectra.rings[row] / method->rows_per_length;
    }
    method->radius_span = (float)span;
    fill_seed_radii(method, spectra.seeds[0], model->seed_radii[0]);
    fill_seed_radii(method, spectra.seeds[1], model->seed_radii[1]);
}
