/* All that a device is told of a detector: its classes of rings, its camera, and the learned score.
 */
#ifndef ENNRING_MODEL_H
#define ENNRING_MODEL_H

#ifndef __OPENCL_C_VERSION__
#include "method.h"
#endif

enum { MOST_CLASSES = 4, MOST_MAP_COLUMNS = 128, MOST_MAP_CELLS = 96 * 96 };

/* A cell's live share is in ninths, and its background in 32nds of noise_density. */
#define FULLY_LIVE 9
#define USUAL_BACKGROUND 32

typedef struct {
    float x, y, per_cell;   /* the corner of its first cell, in sigma */
    uint32_t columns, rows; /* 0: there is no map */
    unsigned char live[MOST_MAP_CELLS], background[MOST_MAP_CELLS];
} CameraMap;

/* Outside the map, NO_INDEX. */
INLINE uint32_t map_cell(GLOBAL const CameraMap *map, float x, float y) {
    const float column = (x - map->x) * map->per_cell, row = (y - map->y) * map->per_cell;
    const bool is_inside = (column >= 0.0F) & (column < (float)map->columns) & (row >= 0.0F) &
                           (row < (float)map->rows);
    return is_inside ? (uint32_t)(int)row * map->columns + (uint32_t)(int)column : NO_INDEX;
}

INLINE bool is_dead(GLOBAL const CameraMap *map, float x, float y) {
    const uint32_t cell = map_cell(map, x, y);
    return cell == NO_INDEX || map->live[cell] == 0;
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
    enum { QUARTER = 4 };
    const float sines[QUARTER] = {0.19509F, 0.55557F, 0.83147F, 0.98079F};
    View view = {1.0F, 1.0F};
    if (!map)
        return view;
    uint32_t live = 0, background = 0;
    UNROLLED
    for (int point = 0; point < 4 * QUARTER; point++) {
        const float dx = r * sines[point % QUARTER], dy = r * sines[QUARTER - 1 - point % QUARTER];
        const uint32_t cell =
            map_cell(map, point & 4 ? x - dx : x + dx, point & 8 ? y - dy : y + dy);
        const uint32_t at = cell != NO_INDEX ? cell : 0;
        const uint32_t share = map->live[at] & (cell != NO_INDEX ? 0xFFU : 0U);
        live += share;
        background += share * map->background[at];
    }
    view.visible = GREATER((float)live / (4.0F * QUARTER * FULLY_LIVE), LEAST_VISIBLE);
    if (background > 0)
        view.background = (float)background / (float)(live * USUAL_BACKGROUND);
    return view;
}

/* The inputs of the learned score, as rows of the table of columns. score.h computes them. */
#define FEATURE(X, name)                                                                           \
    X(feature_##name, float, RINGS, VALUES, PART_FEATURES, "/rings/features/" #name, NUMBER)
#define FEATURE_COLUMNS(X)                                                                         \
    FEATURE(X, gain)                                                                               \
    FEATURE(X, hits)                                                                               \
    FEATURE(X, radius)                                                                             \
    FEATURE(X, photons)                                                                            \
    FEATURE(X, visible)                                                                            \
    FEATURE(X, asymmetry)                                                                          \
    FEATURE(X, share)                                                                              \
    FEATURE(X, doubtful)                                                                           \
    FEATURE(X, spread)                                                                             \
    FEATURE(X, foreign)                                                                            \
    FEATURE(X, inside)                                                                             \
    FEATURE(X, beside)                                                                             \
    FEATURE(X, background)                                                                         \
    FEATURE(X, crowding)                                                                           \
    FEATURE(X, gap)                                                                                \
    FEATURE(X, sectors)                                                                            \
    FEATURE(X, stretch)                                                                            \
    FEATURE(X, width)                                                                              \
    FEATURE(X, class)                                                                              \
    FEATURE(X, brightness)                                                                         \
    FEATURE(X, clarity)

#define ROW_FIELD(field, type, level, into, part, path, quantity) type field;
typedef struct {
    FEATURE_COLUMNS(ROW_FIELD)
} Features;

enum { N_FEATURES = sizeof(Features) / sizeof(float), HIDDEN_UNITS = 24 };

/* One hidden layer of rectifiers. Its output is the logarithm of the odds that a ring is real. */
typedef struct {
    float weights[N_FEATURES][HIDDEN_UNITS], biases[HIDDEN_UNITS];
    float outputs[HIDDEN_UNITS], output_bias;
} Network;

typedef struct {
    Method classes[MOST_CLASSES];
    Network network;
    CameraMap map;
} Model;

#endif
