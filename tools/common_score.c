/* common_score PRESET...: prints config/score.ini, the score of a configuration that has none.
 *
 * It learns from many detectors, each drawn at random around a preset's toy: brighter or dimmer,
 * with other noise, and described more or less well. */
#include "core/config/preset.h"
#include "core/config/starts.h"
#include "core/config/tables.h"
#include "core/tune/training.h"

#include <ennring/ennring.h>
#include <stdlib.h>

enum { DETECTORS_A_PRESET = 40, HITS_A_DETECTOR = 120000, STEPS = 25000000 };

/* Evenly in its logarithm. */
static double factor(gsl_rng *random, double low, double high) {
    return low * pow(high / low, gsl_rng_uniform(random));
}

/* Zero for half of the detectors. */
static double perhaps(gsl_rng *random, double most) {
    return fmax(gsl_ran_flat(random, -most, most), 0);
}

static void vary_light(Config *config, gsl_rng *random) {
    ToyKeys *toy = &config->toy;
    const double light = factor(random, 0.7, 2);
    const double crowd = factor(random, 0.4, 1.5);
    const double stretch = perhaps(random, 0.04);
    toy->photons *= light;
    toy->primary_rings *= crowd;
    toy->secondary_rings *= crowd;
    toy->tracks *= crowd;
    toy->axis_ratio -=
        2.6 * stretch * fmin(20 * config->finder.hit_sigma / config->finder.nominal_radius, 1);
    config->finder.ellipticity = (1 - toy->axis_ratio) / 2.2;
    for (size_t i = 0; i < config->n_radiators; i++)
        config->radiators[i].photons *= light;
    for (size_t i = 0; i < config->n_classes; i++)
        config->classes[i].photons *= light * factor(random, 0.85, 1.1);
}

/* Detectors with few rings are those of aerogel, which scatters light. */
static void vary_noise(Config *config, gsl_rng *random) {
    ToyKeys *toy = &config->toy;
    const double rings = toy->primary_rings + toy->secondary_rings + toy->tracks;
    const double noise = toy->noise_hits * factor(random, 0.5, 2) + perhaps(random, 20);
    config->finder.noise_density *= noise / toy->noise_hits * factor(random, 0.5, 2);
    toy->noise_hits = noise;
    toy->clusters = perhaps(random, 2 + 0.1 * rings);
    toy->cluster_hits = gsl_ran_flat(random, 4, 10);
    toy->scattered_hits = perhaps(random, rings < 10 ? 10 : 3);
    toy->crossing_share = perhaps(random, rings < 10 ? 0.6 : 0.1);
    toy->pixel_crosstalk = perhaps(random, 0.12);
}

/* The default search, and for a third of the detectors no more than a person would write down. */
static void vary_description(Config *config, const FinderKeys *defaults, gsl_rng *random) {
    FinderKeys *keys = &config->finder;
    const FinderKeys own = *keys;
    *keys = *defaults;
    keys->hit_sigma = own.hit_sigma * factor(random, 0.75, 1.4);
    keys->min_radius = own.min_radius * factor(random, 0.7, 1);
    keys->max_radius = own.max_radius * factor(random, 1, 1.2);
    keys->nominal_radius = own.nominal_radius;
    keys->radius_spread = own.radius_spread;
    keys->ellipticity = own.ellipticity;
    keys->noise_density = own.noise_density;
    keys->mask_radius = own.mask_radius;
    keys->min_gain = gsl_ran_flat(random, 1, 7);
    config_start_effort(config, false);
    if (gsl_rng_uniform_int(random, 3) > 0)
        return;
    keys->camera_map = 0;
    keys->radius_spread = fmax(keys->radius_spread, 0.07);
    for (RingClass *each = config->classes; each < config->classes + config->n_classes; each++) {
        each->photons = each->photon_slope = 0;
        for (size_t i = 0; i < N_QUANTILES; i++)
            each->radii[i] = NAN;
    }
}

static bool learn_from(Study *study, const char *preset, const Config *defaults, Examples *examples,
                       Error *error) {
    Config *config = &study->config;
    Batch events = {0};
    bool ok = preset_load(config, preset, NULL, 0, error);
    if (ok) {
        vary_light(config, study->random);
        vary_noise(config, study->random);
    }
    ok = ok && simulate_events(study, config, 20, &events, error) &&
         count_neighbours(study, &events, error) &&
         simulate_events(study, config, (size_t)(HITS_A_DETECTOR / study->hits_an_event), &events,
                         error);
    if (ok)
        vary_description(config, &defaults->finder, study->random);
    ok = ok && add_examples(study, &events, examples, error);
    batch_free(&events);
    return ok;
}

int main(int argc, char **argv) {
    static Config defaults;
    const Source no_source = {0};
    Examples examples = {0};
    Error error = {0};
    Finder *finder = NULL;
    Study *study = NULL;
    bool ok = ennring_finder_create(NULL, &finder, &error) == 0 &&
              preset_from_text(&defaults, "", 0, &error) &&
              (study = study_open(finder, &no_source, (ennring_tuning){0}, &error));
    for (int i = 0; ok && i < (argc - 1) * DETECTORS_A_PRESET; i++)
        ok = learn_from(study, argv[1 + i / DETECTORS_A_PRESET], &defaults, &examples, &error);
    ok = ok && fit_network(&examples, STEPS, study->random, &defaults, &error);
    if (ok) {
        puts("; The score of a configuration that has none of its own. `scripts/presets.py score` "
             "makes it.\n"
             "format_version = 2\n\n[score]");
        tables_print_score(&defaults, stdout);
    } else {
        fprintf(stderr, "common_score: %s\n", error.message);
    }
    free(examples.items);
    if (study)
        study_close(study);
    ennring_finder_free(finder);
    return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}
