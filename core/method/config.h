/* A configuration: all that is known of a detector. config/defaults.ini explains each key. */
#ifndef ENNRING_METHOD_CONFIG_H
#define ENNRING_METHOD_CONFIG_H

#include "core/base/units.h"
#include "core/method/simulation_keys.h"
#include "kernels/model.h"

#include <ennring/config.h>
#include <stdio.h>

/* Rows as in FINDER_KEYS. One that is not given is NaN. */
#define CLASS_KEYS(X)                                                                              \
    X(min_radius, LENGTH, 1e-9, 1e9)                                                               \
    X(max_radius, LENGTH, 1e-9, 1e9)                                                               \
    X(nominal_radius, LENGTH, 0, 1e9)                                                              \
    X(radius_spread, NUMBER, 1e-3, 1e3)                                                            \
    X(spread, NUMBER, 0.1, 10)                                                                     \
    X(photons, NUMBER, 0, 1e4)                                                                     \
    X(photon_slope, NUMBER, 0, 4)                                                                  \
    X(rings, NUMBER, 0, 1e5)                                                                       \
    X(light, NUMBER, 0, 1e4)                                                                       \
    X(blur, LENGTH, 0, 1e9)

/* Each is N_QUANTILES values, at even steps of probability from 0 to 1. */
#define CLASS_LISTS(X) X(radii, LENGTH, 1e-9, 1e9) X(brightness, NUMBER, 0, 1e3)

#define RADIATOR_KEYS(X)                                                                           \
    X(refractive_index, NUMBER, 1.0000001, 3)                                                      \
    X(focal_length, LENGTH, 1e-9, 1e9)                                                             \
    X(photons, NUMBER, 0, 1e4)                                                                     \
    X(width, LENGTH, 1e-9, 1e9)                                                                    \
    X(track_error, LENGTH, 0, 1e9)                                                                 \
    X(radius_error, NUMBER, 0, 0.5)                                                                \
    X(offset_x, LENGTH, -1e9, 1e9)                                                                 \
    X(offset_y, LENGTH, -1e9, 1e9)

#define MAP_KEYS(X)                                                                                \
    X(map_x, LENGTH, -1e9, 1e9) X(map_y, LENGTH, -1e9, 1e9) X(map_cell, LENGTH, 0, 1e9)

enum {
    CONFIG_VERSION = 2,
    N_QUANTILES = 17,
    MOST_RADIATORS = 4,
    MOST_MASKED = 1024,
    NAME_SIZE = 24,
    NETWORK_SIZE = offsetof(Network, output_bias) / sizeof(float) + 1
};

#define KEY_FIELD(name, kind, low, high) double name;
#define LIST_FIELD(name, kind, low, high) double name[N_QUANTILES];

typedef struct {
    FINDER_KEYS(KEY_FIELD)
} FinderKeys;

typedef struct {
    SIMULATION_KEYS(KEY_FIELD)
} SimulationKeys;

typedef struct {
    char name[NAME_SIZE];
    CLASS_KEYS(KEY_FIELD)
    CLASS_LISTS(LIST_FIELD)
} RingClass;

typedef struct {
    char name[NAME_SIZE];
    RADIATOR_KEYS(KEY_FIELD)
} Radiator;

/* A layer has a letter for each cell, row by row. The live share is a digit, in ninths. The others
 * are a level: 'm' is the usual one, each later letter sqrt 2 times more, and '0' none. */
typedef enum { LAYER_LIVE, LAYER_BACKGROUND, LAYER_CENTRES, N_LAYERS } Layer;

typedef struct {
    MAP_KEYS(KEY_FIELD)
    size_t columns, rows[N_LAYERS];
    char cells[N_LAYERS][MOST_MAP_CELLS];
} Map;

double map_level(char letter);
char map_letter(double level);

typedef struct {
    double x, y, rate; /* the share of the events in which it fires */
} HotPixel;

typedef struct ennring_config {
    Unit length_unit;
    FinderKeys finder;
    SimulationKeys simulation;
    size_t n_classes, n_radiators, n_masked, n_weights;
    RingClass classes[MOST_CLASSES];
    Radiator radiators[MOST_RADIATORS];
    HotPixel mask[MOST_MASKED];
    Map map;
    float weights[NETWORK_SIZE]; /* a Network */
} Config;

typedef enum { LENGTH, COUNT, NUMBER } KeyKind;

/* Sets a key, in any case, such as "rounds" or "class.gas.photons". length_unit converts the
 * lengths that are already there. */
MUST_USE bool config_set(Config *config, const char *key, const char *value, Error *error);

/* Whether a key of that name in that section is "section.name". Other sections only group keys. */
bool config_is_in_section(const char *section, const char *name);

void config_convert(Config *config, Unit unit);

/* Adds one with no key given. */
RingClass *config_add_class(Config *config, const char *name);

/* A class with the configuration's own values where it gives none. There is always a class 0. */
RingClass config_class(const Config *config, size_t index);

/* The photons of a ring of that radius, over those at the nominal one. With a photon_slope of 2
 * they go with its square. */
double radius_factor(const RingClass *own, double r);

/* Sets the rounds, seeds, refits and least gain that suit its rings until they are tuned. */
void config_start_effort(Config *config, bool is_fast);

/* Checks the keys against each other. */
MUST_USE bool config_check(const Config *config, Error *error);

/* Every key, as lines "key = value" of an INI file. The caller frees the text. */
void config_print(const Config *config, int digits, FILE *stream);
MUST_USE bool config_text(const Config *config, char **text, Error *error);

#endif
