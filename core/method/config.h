/* A configuration: the keys of a preset, and their values. */
#ifndef ENNRING_METHOD_CONFIG_H
#define ENNRING_METHOD_CONFIG_H

#include "core/base/units.h"
#include "core/method/simulation_keys.h"
#include "kernels/keys.h"

#include <ennring/config.h>

#define KEY_FIELD(name, kind, low, high) double name;
typedef struct {
    FINDER_KEYS(KEY_FIELD)
} FinderKeys;

typedef struct {
    SIMULATION_KEYS(KEY_FIELD)
} SimulationKeys;

typedef struct ennring_config {
    Unit length_unit;
    FinderKeys finder;
    SimulationKeys simulation;
} Config;

typedef enum { LENGTH, COUNT, NUMBER } KeyKind;

#define KEY_INDEX(name, kind, low, high) KEY_##name,
enum { FINDER_KEYS(KEY_INDEX) SIMULATION_KEYS(KEY_INDEX) KEY_length_unit, KEY_COUNT };

/* The values that one file, or one list of overrides, gives. Zero it at first. */
typedef struct {
    Config values;
    bool is_given[KEY_COUNT];
} Settings;

/* The index of a key, in any case. */
MUST_USE bool config_find_key(const char *name, size_t *key, Error *error);

MUST_USE bool settings_give(Settings *settings, size_t key, const char *value, Error *error);

/* A new length_unit first converts the lengths that are already there. */
void config_apply(Config *config, const Settings *settings);

void config_convert(Config *config, Unit unit);

/* Checks the keys against each other. */
MUST_USE bool config_check(const Config *config, Error *error);

/* Every key, as the text of an INI file, which the caller frees. */
MUST_USE bool config_text(const Config *config, char **text, Error *error);

#endif
