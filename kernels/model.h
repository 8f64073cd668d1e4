/* All that a device is told of a detector: its rings' radii, its camera, and the learned score. */
#ifndef ENNRING_MODEL_H
#define ENNRING_MODEL_H

#ifndef __OPENCL_C_VERSION__
#include "method.h"
#endif

enum { MOST_CLASSES = 4, MOST_MAP_COLUMNS = 128, MOST_MAP_CELLS = 96 * 96 };

/* A cell's live share is in ninths, and its background in 32nds of noise_density. */
#define FULLY_LIVE 9
#define USUAL_BACKGROUND 32

/* A cell holds its live share, and LIVE_VALUES times the product of that and its background. So the
 * sum of some cells has both sums. The cell after the last is zero, and stands for the outside. */
enum { LIVE_VALUES = 16, OUTSIDE_CELL = MOST_MAP_CELLS };
typedef struct {
    float x, y, per_cell;   /* the corner of its first cell, in sigma */
    uint32_t columns, rows; /* 0: there is no map */
    unsigned short cells[OUTSIDE_CELL + 2];
} CameraMap;

/* What one coordinate adds to the number of a cell: OUTSIDE_CELL, if it is not on the map. */
INLINE uint32_t map_step(GLOBAL const CameraMap *map, float from_corner, uint32_t count,
                         uint32_t stride) {
    const float place = from_corner * map->per_cell;
    const bool is_inside = (place >= 0.0F) & (place < (float)(int)count);
    return (uint32_t)(int)(is_inside ? place : (float)OUTSIDE_CELL) * stride;
}

INLINE uint32_t map_column(GLOBAL const CameraMap *map, float x) {
    return map_step(map, x - map->x, map->columns, 1);
}

INLINE uint32_t map_row(GLOBAL const CameraMap *map, float y) {
    return map_step(map, y - map->y, map->rows, map->columns);
}

INLINE uint32_t map_cell(GLOBAL const CameraMap *map, uint32_t column, uint32_t row) {
    return map->cells[LESSER(column + row, (uint32_t)OUTSIDE_CELL)];
}

INLINE bool is_dead(GLOBAL const CameraMap *map, float x, float y) {
    return map_cell(map, map_column(map, x), map_row(map, y)) == 0;
}

/* An event with many hits where the map has no camera is of another camera, and goes without the
 * map. */
INLINE bool fits_map(uint32_t n_dead, uint32_t n_hits) {
    return 4 * n_dead <= n_hits;
}

/* What the camera shows of a circle: the share of it that is live, and the background along that.
 */
typedef struct {
    float visible, background;
} View;

#define LEAST_VISIBLE 0.25F

/* `map` may be 0. */
INLINE View view_of(GLOBAL const CameraMap *map, float x, float y, float r) {
    enum { HALF = 8 };
    const float sines[HALF] = {0.19509F,  0.55557F,  0.83147F,  0.98079F,
                               -0.19509F, -0.55557F, -0.83147F, -0.98079F};
    View view = {1.0F, 1.0F};
    if (!map)
        return view;
    /* The points share their columns and rows in pairs. */
    uint32_t columns[HALF], rows[HALF];
    UNROLLED
    for (int i = 0; i < HALF; i++) {
        columns[i] = map_column(map, x + r * sines[i]);
        rows[i] = map_row(map, y + r * sines[i]);
    }
    uint32_t live = 0, sum = 0;
    UNROLLED
    for (int point = 0; point < 2 * HALF; point++) {
        const int column = point % HALF, row = column ^ (point < HALF ? 3 : 7);
        const uint32_t cell = map_cell(map, columns[column], rows[row]);
        live += cell % LIVE_VALUES;
        sum += cell;
    }
    const uint32_t background = (sum - live) / LIVE_VALUES;
    view.visible = GREATER((float)live / (2.0F * HALF * FULLY_LIVE), LEAST_VISIBLE);
    if (background > 0)
        view.background = (float)background / (float)(live * USUAL_BACKGROUND);
    return view;
}

/* What the rings of one radius are like. */
typedef struct __attribute__((aligned(16))) {
    float rarity;  /* the logarithm of how much rarer it is than its class's usual radius */
    float photons; /* its usual hits, if the camera sees all of it */
    float spread;  /* of those about it */
    float peak;    /* the usual density of hits on its crest */
} RadiusRow;

typedef struct {
    float min_radius, max_radius, nominal_radius, spread, radius_spread;
} ClassLimits;

/* The inputs of the learned score, as rows of the table of columns. score.h computes them. A change
 * here or to the layers needs a new SCORE_VERSION. */
#define FEATURE(X, name)                                                                           \
    X(feature_##name, float, RINGS, VALUES, PART_FEATURES, "/rings/features/" #name, NUMBER)
#define FEATURE_COLUMNS(X)                                                                         \
    FEATURE(X, gain)                                                                               \
    FEATURE(X, photons)                                                                            \
    FEATURE(X, brightness)                                                                         \
    FEATURE(X, radius)                                                                             \
    FEATURE(X, size)                                                                               \
    FEATURE(X, rarity)                                                                             \
    FEATURE(X, crowding)                                                                           \
    FEATURE(X, visible)                                                                            \
    FEATURE(X, width)                                                                              \
    FEATURE(X, background)                                                                         \
    FEATURE(X, stretch)                                                                            \
    FEATURE(X, asymmetry)                                                                          \
    FEATURE(X, overlap)                                                                            \
    FEATURE(X, hits)                                                                               \
    FEATURE(X, slack)                                                                              \
    FEATURE(X, margin)                                                                             \
    FEATURE(X, share)                                                                              \
    FEATURE(X, spread)                                                                             \
    FEATURE(X, second)                                                                             \
    FEATURE(X, third)                                                                              \
    FEATURE(X, gap)                                                                                \
    FEATURE(X, sectors)                                                                            \
    FEATURE(X, inside)                                                                             \
    FEATURE(X, outside)                                                                            \
    FEATURE(X, foreign)                                                                            \
    FEATURE(X, crest)                                                                              \
    FEATURE(X, flank)

#define ROW_FIELD(field, type, level, into, part, path, quantity) type field;
typedef struct {
    FEATURE_COLUMNS(ROW_FIELD)
} Features;

enum {
    SCORE_VERSION = 2,
    N_FEATURES = sizeof(Features) / sizeof(float),
    FIRST_UNITS = 32,
    SECOND_UNITS = 16
};

/* Two hidden layers of rectifiers. The output is the logarithm of the odds that a ring is real. */
typedef struct __attribute__((aligned(16))) {
    float first[N_FEATURES][FIRST_UNITS], first_biases[FIRST_UNITS];
    float second[FIRST_UNITS][SECOND_UNITS], second_biases[SECOND_UNITS];
    float output[SECOND_UNITS], output_bias;
} Network;

enum { RADIUS_ROWS = 512, SEED_RADII = 256, FAN_CIRCLES = 16 };

typedef struct {
    Method method;
    ClassLimits classes[MOST_CLASSES]; /* those not in use have no range */
    RadiusRow radii[RADIUS_ROWS];
    float seed_radii[2][SEED_RADII]; /* quantiles, for the first round and for the later ones */
    float fan_cosines[FAN_CIRCLES];  /* see seed.h */
    Network network;
    CameraMap map;
} Model;

INLINE RadiusRow radius_row(const Method *method, GLOBAL const Model *model, float r) {
    const float row = r * method->rows_per_length;
    return model->radii[(int)CLAMPED(row, 0.0F, RADIUS_ROWS - 1.0F)];
}

/* One field of the rows of several radii. */
#define RADIUS_FIELD(method, model, field, r)                                                      \
    looked_up(&(model)->radii->field, radius_rows(method, r))

INLINE Ints radius_rows(const Method *method, Floats r) {
    const Floats row = r * method->rows_per_length;
    return whole_part(LESSER(row, RADIUS_ROWS - 1.0F)) *
           (int32_t)(sizeof(RadiusRow) / sizeof(float));
}

/* The gain that a ring forfeits for an unusual radius. It ranks rings, and never moves one. */
#define PRICE_OF(method, rarity) ((method)->price_slope * LESSER(rarity, 1.5F))

/* The first class whose range holds a radius, or MOST_CLASSES. */
INLINE uint32_t class_at(GLOBAL const Model *model, float r) {
    uint32_t found = MOST_CLASSES;
    for (uint32_t i = MOST_CLASSES; i-- > 0;)
        found = r >= model->classes[i].min_radius && r <= model->classes[i].max_radius ? i : found;
    return found;
}

#endif
