/* A configuration: all that is known of a detector. keys.h explains each key. */
#ifndef ENNRING_CONFIG_CONFIG_H
#define ENNRING_CONFIG_CONFIG_H

#include "core/config/chart.h"
#include "core/config/keys.h"
#include "kernels/model.h"

#include <ennring/config.h>

enum {
    CONFIG_VERSION = 2,
    N_QUANTILES = 17,
    MOST_RADIATORS = 4,
    MOST_MASKED = 1024,
    NAME_SIZE = 24,
    NETWORK_SIZE = offsetof(Network, output_bias) / sizeof(float) + 1
};

#define KEY_FIELD(name, ...) double name;
#define LIST_FIELD(name, ...) double name[N_QUANTILES];

typedef struct {
    DETECTOR_KEYS(KEY_FIELD)
    SEARCH_KEYS(KEY_FIELD)
    SCORE_KEYS(KEY_FIELD)
} FinderKeys;

typedef struct {
    TOY_KEYS(KEY_FIELD)
} ToyKeys;

typedef struct {
    char name[NAME_SIZE];
    CLASS_KEYS(KEY_FIELD)
    CLASS_LISTS(LIST_FIELD)
    CLASS_TOY_KEYS(KEY_FIELD)
    CLASS_TOY_LISTS(LIST_FIELD)
} RingClass;

typedef struct {
    char name[NAME_SIZE];
    RADIATOR_KEYS(KEY_FIELD)
} Radiator;

/* A layer has a letter for each cell, row by row. The live share is a digit, in ninths, and a cell
 * that has died since is a 1. The others are a level: 'm' is the usual one, each later letter sqrt
 * 2 times more, and '0' none. */
typedef enum { LAYER_LIVE, LAYER_BACKGROUND, LAYER_CENTRES, LAYER_DEAD, N_LAYERS } Layer;

typedef struct {
    MAP_KEYS(KEY_FIELD)
    size_t columns, rows[N_LAYERS];
    char cells[N_LAYERS][MOST_MAP_CELLS];
} Map;

static inline bool has_died(const Map *map, size_t cell) {
    return cell < map->rows[LAYER_DEAD] * map->columns && map->cells[LAYER_DEAD][cell] == '1';
}

double map_level(char letter);
char map_letter(double level);
size_t nearest_cell(const Map *map, double x, double y);

typedef struct {
    double x, y, rate; /* the share of the events in which it fires */
} HotPixel;

typedef struct ennring_config {
    Unit length_unit;
    Unit assumed_unit; /* if a text has given lengths and no length_unit, what they were taken in */
    FinderKeys finder;
    ToyKeys toy;
    size_t n_classes, n_radiators, n_masked, n_weights, n_score_rows;
    RingClass classes[MOST_CLASSES];
    Radiator radiators[MOST_RADIATORS];
    HotPixel mask[MOST_MASKED];
    Map map;
    Chart warp, optics[MOST_RADIATORS];
    float weights[NETWORK_SIZE]; /* a Network */
} Config;

typedef enum { LENGTH, COUNT, NUMBER } KeyKind;

/* How `tune` varies a key, as keys.h says. */
typedef struct {
    enum { STEP_NONE, STEP_SMOOTH, STEP_EFFORT } kind;
    double size, shift, low, high;
} KeyStep;

/* A row of keys.h. Each list of them ends with one that has no name. */
typedef struct {
    const char *name;
    size_t offset, count; /* of its values in their owner: a Config, a RingClass or a Radiator */
    KeyKind kind;
    double start, low, high;
    const char *meaning;
    KeyStep step;
} Key;

typedef enum {
    SECTION_DETECTOR,
    SECTION_SEARCH,
    SECTION_MAP,
    SECTION_SCORE,
    SECTION_TOY,
    N_SECTIONS
} Section;

extern const Key *const SECTION_KEYS[N_SECTIONS];

static inline double *key_values(const void *owner, const Key *key) {
    return (double *)((char *)owner + key->offset);
}

/* The things of which there may be several, each with a name as its first field. */
typedef struct {
    const char *prefix;
    const Key *keys, *toy_keys;
    size_t first, size, count, most; /* offsets in Config of the array and its count */
} Group;

enum { GROUP_CLASSES, GROUP_RADIATORS, N_GROUPS };
extern const Group GROUPS[N_GROUPS];

size_t group_count(const Config *config, const Group *group);
char *member_at(const Config *config, const Group *group, size_t index);

/* Adds one with no key given. */
char *group_add(Config *config, const Group *group, const char *name);

/* Gives each key the value that it has if it is left out. There is no score yet. */
void config_start(Config *config);
ToyKeys toy_start(void);

void config_convert(Config *config, Unit unit);

/* Fails if its lengths may have been meant in that unit of the hits, and were taken in another. */
MUST_USE bool config_check_unit(const Config *config, Unit unit, Error *error);

/* Adds one with no key given. */
RingClass *config_add_class(Config *config, const char *name);

/* A class with the configuration's own values where it gives none. There is always a class 0. */
RingClass config_class(const Config *config, size_t index);

/* The photons of a ring of that radius, over those at the nominal one. With a photon_slope of 2
 * they go with its square. */
double radius_factor(const RingClass *own, double r);

/* The charts that are in force: empty ones, if the key `optics` is 0. */
const Chart *config_warp(const Config *config);
const Chart *config_optics(const Config *config, size_t radiator);

/* Checks the keys against each other. */
MUST_USE bool config_check(const Config *config, Error *error);

#endif
