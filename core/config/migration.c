#include "core/config/migration.h"

#include "core/base/words.h"
#include "core/config/starts.h"

#include <strings.h>

/* Each with the key that has its purpose now, if one has. */
static const struct {
    const char *name, *successor;
} RETIRED[] = {{"seed_stride", "first_seeds"},
               {"late_seed_stride", "seeds"},
               {"trials", "seeds"},
               {"first_gain", "min_gain"},
               {"last_gain", "min_gain"},
               {"prune_gain", "keep_gain"},
               {"ring_width", "light_width"},
               {"narrowing", "light_narrowing"},
               {"radius_penalty", "price_slope"},
               {"refit_background", "local_background"},
               {"list_background", "list_floor"},
               {"min_share", "sure_share"},
               {"sure_photons", "list_share"},
               {"swings", "refits"},
               {"reach", NULL},
               {"net_iterations", NULL},
               {"start_tolerance", NULL},
               {"end_tolerance", NULL},
               {"radius_pull", NULL},
               {"pull_fade", NULL},
               {"free_fits", NULL},
               {"free_tolerance", NULL},
               {"search_background", NULL},
               {"explained_light", NULL},
               {"refit_damping", NULL},
               {"split_distance", NULL},
               {"asymmetry_penalty", NULL},
               {"sharing_penalty", NULL},
               {"hit_penalty", NULL},
               {"trial_tolerance", NULL},
               {"width_freedom", NULL},
               {"tail_share", NULL},
               {"learned_min_radius", NULL},
               {"learned_max_radius", NULL},
               {"learned_max_hits", NULL}};

/* These are still keys, but values that were tuned for the other search do not suit this one. */
static const char *const RETUNED[] = {"sure_share", "photon_pull", "rounds", "final_refits"};

static size_t retired_index(const char *key) {
    size_t index = 0;
    while (index < LENGTH_OF(RETIRED) && strcasecmp(key, RETIRED[index].name) != 0)
        index++;
    return index;
}

bool is_retired(const char *key) {
    return retired_index(key) < LENGTH_OF(RETIRED) || strncasecmp(key, "network.", 8) == 0;
}

bool refuse_retired(const char *key, Error *error) {
    const size_t index = retired_index(key);
    if (index < LENGTH_OF(RETIRED) && RETIRED[index].successor)
        return FAIL_CONFIG(
            error, "the key '%s' was retired in 1.2.0; '%s' has its purpose now, on another scale",
            key, RETIRED[index].successor);
    return !is_retired(key) ||
           FAIL_CONFIG(
               error,
               "the key '%s' was retired in 1.2.0, with the step that it served; leave it out",
               key);
}

static void note_number(const char *key, const char *value, const char *name, double *number) {
    if (strcasecmp(key, name) == 0 && !(parse_double(value, number) && isfinite(*number)))
        *number = 0;
}

void migration_note(Migration *migration, const char *key, const char *value) {
    note_number(key, value, "last_gain", &migration->last_gain);
    note_number(key, value, "ring_width", &migration->ring_width);
    note_number(key, value, "narrowing", &migration->narrowing);
    migration->has_cut |= strcasecmp(key, "min_score") == 0;
    migration->had_network |= strncasecmp(key, "network.", 8) == 0;
    migration->has_retired_keys |= is_retired(key);
}

bool migration_drops(const Migration *migration, const char *key) {
    bool is_retuned = false;
    for (size_t i = 0; i < LENGTH_OF(RETUNED); i++)
        is_retuned |= strcasecmp(key, RETUNED[i]) == 0;
    return migration->has_retired_keys && (is_retuned || is_retired(key));
}

/* The toy's rings, if they are of the size that the finder looks for. */
static bool has_matching_toy(const Config *config) {
    const double nominal = config_class(config, 0).nominal_radius;
    return nominal > 0.9 * config->toy.smallest_ring && nominal < 1.1 * config->toy.largest_ring;
}

/* Release 1.0.0 had no classes, and so no photons but the toy's. Some of those share a pixel. */
static void add_class_of_toy(Config *config) {
    const ToyKeys *toy = &config->toy;
    const double size = config_class(config, 0).nominal_radius / toy->largest_ring;
    RingClass *own = config_add_class(config, "0");
    own->photons = fmin(0.75 * toy->photons * size * size, 1e4);
    own->photon_slope = 1.5;
}

/* The noise hits that come in clusters or lie around a ring, for each hit of a ring. */
static double clustered_noise(const Config *config) {
    const ToyKeys *toy = &config->toy;
    double rings = toy->primary_rings + toy->secondary_rings + toy->tracks;
    for (size_t i = 0; toy->measured_events != 0 && i < config->n_classes; i++)
        rings += config_class(config, i).rings;
    return (toy->scattered_hits + 3 * toy->crossing_share +
            toy->clusters * toy->cluster_hits / fmax(rings, 1)) /
           fmax(config_class(config, 0).photons, 10);
}

/* The file's own score is lost with its search. The common one is learned on many detectors, so it
 * is too doubtful of rings that are large for their width, which chance seldom makes, and too
 * trusting among clustered noise. The cut makes up for both, and is stricter where there was no
 * network, since efficiency is then to spare. Its constants are fitted to the files of
 * docs/configuration.md. */
static double migrated_cut(const Migration *migration, const Config *config) {
    const double old = config->finder.min_score,
                 plain = fmax(old - 3.25, fmin(old, 5)) + (migration->had_network ? 0.6 : 2.6);
    const double size = config_class(config, 0).nominal_radius / config->finder.hit_sigma;
    const double cut =
        plain - 3.7 * log(fmax(size / 13, 1)) + 0.78 * old * fmin(clustered_noise(config), 1);
    return fmax(fmin(cut, 1e6), -1e6);
}

void migration_finish(const Migration *migration, Config *config) {
    FinderKeys *keys = &config->finder;
    if (!migration->has_retired_keys)
        return;
    config_start_effort(config, false);
    if (migration->last_gain > 0)
        keys->min_gain = fmin(0.7 * migration->last_gain, 1e6);
    if (config->n_classes == 0 && has_matching_toy(config))
        add_class_of_toy(config);
    if (migration->ring_width > 0) {
        const double narrowed = 1 - migration->narrowing * config_class(config, 0).photons;
        keys->light_width = fmin(fmax(0.56 * migration->ring_width * narrowed, 1.55), 1.85);
        keys->light_width -= fmin(0.3 * clustered_noise(config), 0.08);
    }
    keys->learned_score = 1;
    if (migration->has_cut)
        keys->min_score = migrated_cut(migration, config);
}
