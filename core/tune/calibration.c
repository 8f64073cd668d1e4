#include "core/tune/calibration.h"

#include "core/host/fit.h"
#include "core/tune/classes.h"
#include "core/tune/judge.h"

#include <stdlib.h>

/* The evaluation stays empty without hit labels. */
static bool find_and_fit(Study *study, const Batch *events, Batch *results, Evaluation *evaluation,
                         Error *error) {
    study->finder->options.validate = true;
    const bool ok =
        find_with(study, &study->config, events, results, error) &&
        (!(events->parts & PART_LABELS) || judge_results(events, results, evaluation, error));
    study->finder->options.validate = false;
    return ok;
}

bool calibrate_with_truth(Study *study, const Batch *events, Error *error) {
    Batch found = {0};
    const Batch *results = &found;
    Config *config = &study->config;
    Numbers photons = {0};
    Evaluation evaluation = {0};
    bool ok = find_and_fit(study, events, &found, &evaluation, error);
    for (size_t i = 0; ok && i < config->n_classes; i++) {
        const RingClass own = config_class(config, i);
        photons.count = 0;
        for (size_t ring = 0; ok && ring < results->count[RINGS]; ring++)
            if (class_of_ring(config, results, ring) == i)
                ok = ARRAY_PUSH(photons,
                                pow(results->feature_photons[ring], 2) /
                                    results->feature_visible[ring] /
                                    radius_factor(&own, corrected_radius(config, results, ring)),
                                error);
        if (photons.count > 0)
            config->classes[i].photons = fmin(quantile(&photons, 0.55), 1e4);
    }
    double squares[2] = {0};
    double count = 0;
    for (const TrueRing *ring = evaluation.findable.items;
         ok && ring < evaluation.findable.items + evaluation.findable.count; ring++) {
        if (!(fabsf(ring->pull_x) + fabsf(ring->pull_y) + fabsf(ring->pull_r) < 30))
            continue;
        squares[0] += (ring->pull_x * ring->pull_x + ring->pull_y * ring->pull_y) / 2;
        squares[1] += ring->pull_r * ring->pull_r;
        count++;
    }
    if (count > 20) {
        config->finder.centre_error_scale = CLAMPED(sqrt(squares[0] / count), 0.1, 10);
        config->finder.radius_error_scale = CLAMPED(sqrt(squares[1] / count), 0.1, 10);
    }
    free(photons.items);
    batch_free(&found);
    evaluation_free(&evaluation);
    return ok && keep_settings(study, config, error);
}

/* Of some fits: their chi2 for each degree of freedom, and those degrees. */
typedef struct {
    Numbers chi2, freedom;
} Fits;

static double share_below(const Fits *fits, Chi2Law law, double probability) {
    double count = 0;
    for (size_t i = 0; i < fits->chi2.count; i++)
        count +=
            fit_probability(fits->chi2.items[i], (size_t)fits->freedom.items[i], law) < probability;
    return count / (double)fits->chi2.count;
}

/* Half of the probabilities must lie below a half, and half between the quartiles. Each key is
 * found by halving, in turn. */
static Chi2Law fit_law(const Fits *fits) {
    enum { TURNS = 5, HALVINGS = 10 };
    Chi2Law law = {1, 1};
    for (int turn = 0; turn < TURNS; turn++) {
        double *key = turn % 2 ? &law.freedom : &law.scale;
        *key = 1;
        for (int halving = 0; halving < HALVINGS; halving++) {
            const double share = turn % 2
                                     ? share_below(fits, law, 0.75) - share_below(fits, law, 0.25)
                                     : share_below(fits, law, 0.5);
            *key *= exp2(ldexp(share > 0.5 ? 2 : -2, -halving));
        }
    }
    return law;
}

bool calibrate_chi2(Study *study, const Batch *events, Error *error) {
    enum { FEWEST_FITS = 100, MOST_FITS = 5000 };
    Config *config = &study->config;
    Batch results = {0};
    Evaluation evaluation = {0};
    Fits fits = {0};
    bool ok = find_and_fit(study, events, &results, &evaluation, error);
    for (size_t i = 0; ok && i < config->n_classes; i++) {
        fits.chi2.count = fits.freedom.count = 0;
        for (size_t ring = 0; ok && ring < results.count[RINGS] && fits.chi2.count < MOST_FITS;
             ring++)
            if (class_of_radius(config, corrected_radius(config, &results, ring)) == i &&
                results.fit_status[ring] == ENNRING_FIT_GOOD &&
                (evaluation.found.count == 0 || evaluation.found.items[ring].verdict != RING_GHOST))
                ok = ARRAY_PUSH(fits.chi2, results.fit_chi2[ring], error) &&
                     ARRAY_PUSH(fits.freedom, results.n_hits[ring] - CIRCLE_PARAMETERS, error);
        if (ok && fits.chi2.count >= FEWEST_FITS) {
            const Chi2Law law = fit_law(&fits);
            config->classes[i].chi2_scale = law.scale;
            config->classes[i].chi2_freedom = law.freedom;
        }
    }
    free(fits.chi2.items);
    free(fits.freedom.items);
    evaluation_free(&evaluation);
    batch_free(&results);
    return ok && keep_settings(study, config, error);
}
