#include "core/method/migration.h"

#include "core/base/words.h"

#include <strings.h>

/* Each with the key that has its purpose now, if one has. */
static const struct {
    const char *name, *successor;
} RETIRED[] = {{"seed_stride", "first_seeds"}, {"late_seed_stride", "seeds"}, {"trials", "seeds"},
    {"first_gain", "min_gain"}, {"last_gain", "min_gain"}, {"prune_gain", "keep_gain"},
    {"ring_width", "light_width"}, {"narrowing", "light_narrowing"}, {"radius_penalty", "price_slope"},
    {"refit_background", "local_background"}, {"list_background", "list_floor"},
    {"min_share", "sure_share"}, {"sure_photons", "list_share"}, {"swings", "refits"},
    {"reach", NULL}, {"net_iterations", NULL}, {"start_tolerance", NULL}, {"end_tolerance", NULL},
    {"radius_pull", NULL}, {"pull_fade", NULL}, {"free_fits", NULL}, {"free_tolerance", NULL},
    {"search_background", NULL}, {"explained_light", NULL}, {"refit_damping", NULL},
    {"split_distance", NULL}, {"asymmetry_penalty", NULL}, {"sharing_penalty", NULL},
    {"hit_penalty", NULL}, {"trial_tolerance", NULL}, {"width_freedom", NULL}, {"tail_share", NULL},
    {"learned_min_radius", NULL}, {"learned_max_radius", NULL}, {"learned_max_hits", NULL}};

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
        return FAIL_CONFIG(error, "the key '%s' was retired in 1.2.0; '%s' has its purpose now, on another scale",
                           key, RETIRED[index].successor);
    return !is_retired(key) ||
           FAIL_CONFIG(error, "the key '%s' was retired in 1.2.0, with the step that it served; leave it out", key);
}

void migration_note(Migration *migration, const char *key, const char *value) {
    if (strcasecmp(key, "last_gain") == 0 && !parse_double(value, &migration->last_gain))
        migration->last_gain = 0;
    migration->has_retired_keys |= is_retired(key);
}

bool migration_drops(const Migration *migration, const char *key) {
    bool is_retuned = false;
    for (size_t i = 0; i < LENGTH_OF(RETUNED); i++)
        is_retuned |= strcasecmp(key, RETUNED[i]) == 0;
    return migration->has_retired_keys && (is_retuned || is_retired(key));
}

void migration_finish(const Migration *migration, Config *config) {
    FinderKeys *keys = &config->finder;
    if (!migration->has_retired_keys)
        return;
    config_start_effort(config, false);
    if (migration->last_gain > 0)
        keys->min_gain = fmin(0.7 * migration->last_gain, 1e6);
}
