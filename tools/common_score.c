/* common_score PRESET...: prints config/score.ini, the score of a configuration that has none.
 *
 * It learns from events of each preset's toy, found in three ways: with the configuration as
 * it is, with the default search, and as a person would describe the detector by hand. */
#include "core/analysis/tune/tuner.h"
#include "core/method/preset.h"
#include "core/method/tables.h"

#include <ennring/ennring.h>
#include <stdlib.h>

enum { HITS_A_WAY = 1200000, STEPS = 30000000 };

static void use_default_search(Config *config, const Config *defaults) {
    const FinderKeys own = config->finder;
    config->finder = defaults->finder;
    config->finder.hit_sigma = own.hit_sigma;
    config->finder.min_radius = own.min_radius;
    config->finder.max_radius = own.max_radius;
    config->finder.nominal_radius = own.nominal_radius;
    config->finder.radius_spread = own.radius_spread;
    config->finder.ellipticity = own.ellipticity;
    config->finder.noise_density = own.noise_density;
    config->finder.mask_radius = own.mask_radius;
}

/* No map, no spectrum of radii, no photons, and a resolution that is a little too hopeful. */
static void describe_by_hand(Config *config) {
    config->finder.camera_map = 0;
    config->finder.hit_sigma *= 0.85;
    config->finder.radius_spread = fmax(config->finder.radius_spread, 0.07);
    for (RingClass *own = config->classes; own < config->classes + config->n_classes; own++) {
        own->photons = own->photon_slope = 0;
        for (size_t i = 0; i < N_QUANTILES; i++)
            own->radii[i] = NAN;
    }
}

static bool learn_from(Tuner *tuner, const char *name, const Config *defaults, Examples *examples, Error *error) {
    Config *config = &tuner->config;
    Batch events = {0};
    bool ok = preset_load(config, name, NULL, 0, error) && simulate_events(tuner, config, 100, &events, error) &&
              count_neighbours(tuner, &events, error);
    for (int way = 0; ok && way < 3; way++) {
        ok = batch_reset(&events, events.parts, error) &&
             simulate_events(tuner, config, (size_t)(HITS_A_WAY / tuner->hits_an_event), &events, error);
        if (way == 1)
            use_default_search(config, defaults);
        if (way == 2)
            describe_by_hand(config);
        ok = ok && add_examples(tuner, &events, examples, error);
    }
    batch_free(&events);
    return ok;
}

int main(int argc, char **argv) {
    static Config defaults;
    const Source no_source = {0};
    Examples examples = {0};
    Error error = {0};
    Finder *finder = NULL;
    Tuner *tuner = NULL;
    bool ok = ennring_finder_create(NULL, &finder, &error) == 0 && preset_from_text(&defaults, "", 0, &error) &&
              (tuner = tuner_open(finder, &no_source, (ennring_tuning){0}, &error));
    for (int i = 1; ok && i < argc; i++)
        ok = learn_from(tuner, argv[i], &defaults, &examples, &error);
    ok = ok && fit_network(&examples, STEPS, tuner->random, &defaults, &error);
    if (ok) {
        puts("; The score of a configuration that has none of its own. `scripts/presets score` makes it.\nformat_version = 2");
        tables_print_score(&defaults, stdout);
    } else {
        fprintf(stderr, "common_score: %s\n", error.message);
    }
    free(examples.items);
    if (tuner)
        tuner_close(tuner);
    ennring_finder_free(finder);
    return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}
