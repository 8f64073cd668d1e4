#include "core/run/watch/index_fit.h"

enum { FEWEST_PHOTONS = 5, STEPS = 24, REFINEMENTS = 4 };

/* A track counts by the species that fits it best, up to so many errors away. */
#define MOST_PULL 3.0F

/* A change is harmless up to this share of a track's error, and to this share of n - 1. */
#define HARMLESS_ERRORS 0.6
#define HARMLESS_SHARE 0.004

/* The scan reaches this share of n - 1 to each side. */
#define REACH 0.35

bool index_sample(const Batch *batch, size_t track, size_t radiator, IndexSample *sample) {
    const double angle = batch_floats(batch, radiator_column(COLUMN_angle_0, radiator))[track];
    const double error = batch_floats(batch, radiator_column(COLUMN_angle_err_0, radiator))[track];
    if (!(batch_floats(batch, radiator_column(COLUMN_photons_0, radiator))[track] >=
              FEWEST_PHOTONS &&
          angle > 0 && error > 0))
        return false;
    const double tangent = tan(angle);
    const double per_momentum2 = 1 / ((double)batch->momentum[track] * batch->momentum[track]);
    for (size_t species = 0; species < N_SPECIES; species++) {
        const double slowness =
            ALL_SPECIES[species].mass * ALL_SPECIES[species].mass * per_momentum2;
        sample->squares[species] = (float)fmin(tangent * tangent * (1 + slowness) + slowness, 1e3);
    }
    sample->error = (float)(2 * tangent * (1 + tangent * tangent) * error);
    return true;
}

static float nearest_miss(const IndexSample *sample, float square) {
    float miss = sample->squares[0] - square;
    for (size_t species = 1; species < N_SPECIES; species++) {
        const float own = sample->squares[species] - square;
        miss = fabsf(own) < fabsf(miss) ? own : miss;
    }
    return miss;
}

static double cost_of(const IndexSample *samples, size_t count, double square) {
    float cost = 0;
    for (const IndexSample *sample = samples; sample < samples + count; sample++) {
        const float pull = fabsf(nearest_miss(sample, (float)square)) / sample->error;
        cost += LESSER(pull, MOST_PULL) * LESSER(pull, MOST_PULL) / 2;
    }
    return cost;
}

static IndexFit refine(const IndexSample *samples, size_t count, double square) {
    double weights = 0;
    for (int turn = 0; turn < REFINEMENTS; turn++) {
        double sum = 0;
        weights = DBL_MIN;
        for (const IndexSample *sample = samples; sample < samples + count; sample++) {
            const double miss = nearest_miss(sample, (float)square);
            const double weight =
                fabs(miss) < MOST_PULL * sample->error ? 1 / pow(sample->error, 2) : 0;
            sum += weight * miss, weights += weight;
        }
        square += sum / weights;
    }
    return (IndexFit){sqrt(1 + square) - 1, 0.5 / sqrt(weights * (1 + square)), 0};
}

/* The steps of the scan begin at half of what is harmless, and grow. */
IndexFit index_fit(const IndexSample *samples, size_t count, const Radiator *radiator) {
    const double given = radiator->refractive_index * radiator->refractive_index - 1;
    double per_error = 0;
    for (size_t i = 0; i < count; i++)
        per_error += 1 / samples[i].error;
    const double harmless =
        fmax(HARMLESS_ERRORS * (double)count / per_error, HARMLESS_SHARE * given);
    const double growth = fmax((REACH * given - STEPS * harmless / 2) / pow(STEPS - 2, 2), 0);
    double best = given;
    double least = INFINITY;
    double least_harmless = INFINITY;
    for (int step = -STEPS; step <= STEPS; step++) {
        const double away =
            fabs((double)step) * harmless / 2 + growth * pow(fmax(fabs((double)step) - 2, 0), 2);
        if (away > 1.01 * fmax(REACH * given, harmless))
            continue;
        const double square = given + copysign(away, step);
        const double cost = cost_of(samples, count, square);
        least_harmless = step >= -2 && step <= 2 ? fmin(least_harmless, cost) : least_harmless;
        if (cost < least)
            least = cost, best = square;
    }
    IndexFit fit = refine(samples, count, best);
    const double fitted = fit.refractivity * (2 + fit.refractivity);
    if (fabs(fitted - given) > harmless)
        fit.gain = (least_harmless - fmin(least, cost_of(samples, count, fitted))) / (double)count;
    return fit;
}
