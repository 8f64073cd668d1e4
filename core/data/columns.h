/* The table of columns. Batches, files, merge, compare and the public API all walk it. */
#ifndef ENNRING_DATA_COLUMNS_H
#define ENNRING_DATA_COLUMNS_H

#include "core/base/error.h"
#include "kernels/ring_columns.h"

#include <ennring/batch.h>

/* What a column has one value for. A level comes after the one whose offsets point into it. */
typedef enum {
    EVENTS,
    HITS,
    TRUE_RINGS,
    TRACKS,
    RINGS,
    MEMBERS,
    LEVEL_COUNT,
    VALUES = LEVEL_COUNT
} Level;

/* Groups of columns that are present or absent together. */
enum {
    PART_ID = 1U << 0U,
    PART_ORIGIN = 1U << 1U,
    PART_HITS = 1U << 2U,
    PART_TIMES = 1U << 3U,
    PART_REF_IDS = 1U << 4U,
    PART_LABELS = 1U << 5U,
    PART_TRUTH = 1U << 6U,
    PART_RINGS = 1U << 7U,
    PART_RING_TIMES = 1U << 8U,
    PART_RING_REF_IDS = 1U << 9U,
    PART_FIT = 1U << 10U,
    PART_ELLIPSE = 1U << 11U,
    PART_CLASS = 1U << 12U,
    PART_PROBABILITY = 1U << 13U,
    PART_FEATURES = 1U << 14U,
    PART_TRACKS = 1U << 15U,
    PART_TRACK_ERRORS = 1U << 16U,
    PART_TRACK_TIMES = 1U << 17U,
    PART_TRACK_IDS = 1U << 18U,
    PART_TRUE_PDG = 1U << 19U,
    PART_PID = 1U << 20U,
    PART_ANGLES = 1U << 21U, /* of the first radiator; the next three bits are the others' */
    PART_TRACK_SHAPES = 1U << 25U,
    PART_CORRECTED = 1U << 26U,
    TRUTH_PARTS = PART_LABELS | PART_TRUTH | PART_TRUE_PDG,
    TRACK_PARTS = PART_TRACKS | PART_TRACK_ERRORS | PART_TRACK_TIMES | PART_TRACK_IDS |
                  PART_TRUE_PDG | PART_TRACK_SHAPES,
    PID_PARTS = PART_PID | PART_ANGLES * 15U,
    EVENT_PARTS =
        PART_ID | PART_HITS | PART_TIMES | PART_REF_IDS | PART_LABELS | PART_TRUTH | TRACK_PARTS,
    RESULT_PARTS = PART_ID | PART_ORIGIN | PART_RINGS | PART_RING_TIMES | PART_RING_REF_IDS |
                   PART_FIT | PART_ELLIPSE | PART_CLASS | PART_PROBABILITY | PART_FEATURES |
                   PART_CORRECTED | TRACK_PARTS | PID_PARTS
};

enum { LABEL_NOISE = -1, LABEL_UNKNOWN = -2 };

typedef enum {
    TYPE_uint8_t = ENNRING_UINT8,
    TYPE_int32_t = ENNRING_INT32,
    TYPE_uint32_t = ENNRING_UINT32,
    TYPE_int64_t = ENNRING_INT64,
    TYPE_float = ENNRING_FLOAT32,
    TYPE_double = ENNRING_FLOAT64
} Type;

typedef enum {
    QUANTITY_NUMBER,
    QUANTITY_LENGTH,
    QUANTITY_TIME,
    QUANTITY_ANGLE,
    QUANTITY_MOMENTUM
} Quantity;

/* field, type, level, the level that it holds offsets into or VALUES, part, dataset, quantity.
 * Offsets come before the columns that they point into. */
#define FIT_COLUMNS(X)                                                                             \
    X(fit_x, float, RINGS, VALUES, PART_FIT, "/rings/fit/x", LENGTH)                               \
    X(fit_y, float, RINGS, VALUES, PART_FIT, "/rings/fit/y", LENGTH)                               \
    X(fit_r, float, RINGS, VALUES, PART_FIT, "/rings/fit/r", LENGTH)                               \
    X(fit_x_err, float, RINGS, VALUES, PART_FIT, "/rings/fit/x_err", LENGTH)                       \
    X(fit_y_err, float, RINGS, VALUES, PART_FIT, "/rings/fit/y_err", LENGTH)                       \
    X(fit_r_err, float, RINGS, VALUES, PART_FIT, "/rings/fit/r_err", LENGTH)                       \
    X(fit_chi2, float, RINGS, VALUES, PART_FIT, "/rings/fit/chi2", NUMBER)                         \
    X(fit_prob, float, RINGS, VALUES, PART_FIT, "/rings/fit/prob", NUMBER)                         \
    X(fit_status, int32_t, RINGS, VALUES, PART_FIT, "/rings/fit/status", NUMBER)

#define ELLIPSE_COLUMNS(X)                                                                         \
    X(ellipse_x, float, RINGS, VALUES, PART_ELLIPSE, "/rings/ellipse/x", LENGTH)                   \
    X(ellipse_y, float, RINGS, VALUES, PART_ELLIPSE, "/rings/ellipse/y", LENGTH)                   \
    X(ellipse_a, float, RINGS, VALUES, PART_ELLIPSE, "/rings/ellipse/a", LENGTH)                   \
    X(ellipse_b, float, RINGS, VALUES, PART_ELLIPSE, "/rings/ellipse/b", LENGTH)                   \
    X(ellipse_phi, float, RINGS, VALUES, PART_ELLIPSE, "/rings/ellipse/phi", ANGLE)                \
    X(ellipse_chi2, float, RINGS, VALUES, PART_ELLIPSE, "/rings/ellipse/chi2", NUMBER)             \
    X(ellipse_status, int32_t, RINGS, VALUES, PART_ELLIPSE, "/rings/ellipse/status", NUMBER)

#define TRACK_COLUMNS(X)                                                                           \
    X(track_offsets, int64_t, EVENTS, TRACKS, PART_TRACKS, "/tracks/offsets", NUMBER)              \
    X(track_x, float, TRACKS, VALUES, PART_TRACKS, "/tracks/x", LENGTH)                            \
    X(track_y, float, TRACKS, VALUES, PART_TRACKS, "/tracks/y", LENGTH)                            \
    X(momentum, float, TRACKS, VALUES, PART_TRACKS, "/tracks/p", MOMENTUM)                         \
    X(track_error, float, TRACKS, VALUES, PART_TRACK_ERRORS, "/tracks/sigma", LENGTH)              \
    X(track_t, double, TRACKS, VALUES, PART_TRACK_TIMES, "/tracks/t", TIME)                        \
    X(track_id, int64_t, TRACKS, VALUES, PART_TRACK_IDS, "/tracks/id", NUMBER)                     \
    X(track_scale, float, TRACKS, VALUES, PART_TRACK_SHAPES, "/tracks/scale", NUMBER)              \
    X(track_stretch_1, float, TRACKS, VALUES, PART_TRACK_SHAPES, "/tracks/stretch_1", NUMBER)      \
    X(track_stretch_2, float, TRACKS, VALUES, PART_TRACK_SHAPES, "/tracks/stretch_2", NUMBER)      \
    X(true_pdg, int32_t, TRACKS, VALUES, PART_TRUE_PDG, "/tracks/true_pdg", NUMBER)

#define ANGLE_COLUMNS(X, n)                                                                        \
    X(angle_##n, float, TRACKS, VALUES, PART_ANGLES << n##U, "/pid/radiator_" #n "/angle", ANGLE)  \
    X(angle_err_##n, float, TRACKS, VALUES, PART_ANGLES << n##U, "/pid/radiator_" #n "/angle_err", \
      ANGLE)                                                                                       \
    X(photons_##n, float, TRACKS, VALUES, PART_ANGLES << n##U, "/pid/radiator_" #n "/photons",     \
      NUMBER)

/* The first five are in the order of SPECIES. */
#define PID_COLUMNS(X)                                                                             \
    X(electron, float, TRACKS, VALUES, PART_PID, "/pid/electron", NUMBER)                          \
    X(muon, float, TRACKS, VALUES, PART_PID, "/pid/muon", NUMBER)                                  \
    X(pion, float, TRACKS, VALUES, PART_PID, "/pid/pion", NUMBER)                                  \
    X(kaon, float, TRACKS, VALUES, PART_PID, "/pid/kaon", NUMBER)                                  \
    X(proton, float, TRACKS, VALUES, PART_PID, "/pid/proton", NUMBER)                              \
    X(best, int32_t, TRACKS, VALUES, PART_PID, "/pid/best", NUMBER)                                \
    X(track_status, int32_t, TRACKS, VALUES, PART_PID, "/pid/status", NUMBER)                      \
    X(matched_ring, int32_t, TRACKS, VALUES, PART_PID, "/pid/ring", NUMBER)                        \
    X(ring_distance, float, TRACKS, VALUES, PART_PID, "/pid/ring_distance", LENGTH)                \
    ANGLE_COLUMNS(X, 0) ANGLE_COLUMNS(X, 1) ANGLE_COLUMNS(X, 2) ANGLE_COLUMNS(X, 3)

#define BATCH_COLUMNS(X)                                                                           \
    X(id, int64_t, EVENTS, VALUES, PART_ID, "/events/id", NUMBER)                                  \
    X(source, int32_t, EVENTS, VALUES, PART_ORIGIN, "/events/source", NUMBER)                      \
    X(entry, int64_t, EVENTS, VALUES, PART_ORIGIN, "/events/entry", NUMBER)                        \
    X(status, int32_t, EVENTS, VALUES, PART_ORIGIN, "/events/status", NUMBER)                      \
    X(hit_offsets, int64_t, EVENTS, HITS, PART_HITS, "/hits/offsets", NUMBER)                      \
    X(x, float, HITS, VALUES, PART_HITS, "/hits/x", LENGTH)                                        \
    X(y, float, HITS, VALUES, PART_HITS, "/hits/y", LENGTH)                                        \
    X(t, double, HITS, VALUES, PART_TIMES, "/hits/t", TIME)                                        \
    X(ref_id, int64_t, HITS, VALUES, PART_REF_IDS, "/hits/ref_id", NUMBER)                         \
    X(label, int32_t, HITS, VALUES, PART_LABELS, "/hits/truth", NUMBER)                            \
    X(truth_offsets, int64_t, EVENTS, TRUE_RINGS, PART_TRUTH, "/truth/offsets", NUMBER)            \
    X(true_x, float, TRUE_RINGS, VALUES, PART_TRUTH, "/truth/x", LENGTH)                           \
    X(true_y, float, TRUE_RINGS, VALUES, PART_TRUTH, "/truth/y", LENGTH)                           \
    X(true_r, float, TRUE_RINGS, VALUES, PART_TRUTH, "/truth/r", LENGTH)                           \
    X(primary, uint8_t, TRUE_RINGS, VALUES, PART_TRUTH, "/truth/primary", NUMBER)                  \
    TRACK_COLUMNS(X)                                                                               \
    PID_COLUMNS(X)                                                                                 \
    X(ring_offsets, int64_t, EVENTS, RINGS, PART_RINGS, "/rings/offsets", NUMBER)                  \
    RING_COLUMNS(X)                                                                                \
    X(corrected_r, float, RINGS, VALUES, PART_CORRECTED, "/rings/corrected_r", LENGTH)             \
    X(ring_t, double, RINGS, VALUES, PART_RING_TIMES, "/rings/t", TIME)                            \
    X(member_offsets, int64_t, RINGS, MEMBERS, PART_RINGS, "/rings/hit_offsets", NUMBER)           \
    X(member, uint32_t, MEMBERS, VALUES, PART_RINGS, "/rings/hit_index", NUMBER)                   \
    X(member_ref_id, int64_t, MEMBERS, VALUES, PART_RING_REF_IDS, "/rings/hit_ref_id", NUMBER)     \
    FIT_COLUMNS(X)                                                                                 \
    ELLIPSE_COLUMNS(X)                                                                             \
    FEATURE_COLUMNS(X)

#define COLUMN_INDEX(field, type, level, into, part, path, quantity) COLUMN_##field,
enum { BATCH_COLUMNS(COLUMN_INDEX) COLUMN_COUNT };

typedef struct {
    const char *path;
    size_t size, field_offset;
    Type type;
    Level level, into;
    unsigned part;
    Quantity quantity;
} Column;

extern const Column COLUMNS[COLUMN_COUNT];

/* The parts that a back end fills. */
#define PART_OF_COLUMN(field, type, level, into, part, path, quantity) | (part)
enum {
    FOUND_PARTS = PART_RINGS RING_COLUMNS(PART_OF_COLUMN)
}; /* NOLINT(misc-redundant-expression) */

/* The column of a radiator, given that of the first. */
static inline size_t radiator_column(size_t first, size_t radiator) {
    return first + radiator * (COLUMN_angle_1 - COLUMN_angle_0);
}

/* The column of a dataset's path, with or without its first slash, or COLUMN_COUNT. */
size_t column_named(const char *name);

/* Whether other programs may leave a column out of its part. */
bool column_has_default(size_t column);

/* Refuses columns that do not belong together. `lengths` is negative for those that are absent.
 * Gives the parts, and the rows of each level. */
MUST_USE bool columns_measure(const int64_t lengths[COLUMN_COUNT], size_t lead, unsigned *parts,
                              int64_t rows[LEVEL_COUNT], Error *error);

/* Checks `count` entries of an offsets column, the first of which is entry `first`. */
MUST_USE bool offsets_check(size_t column, const int64_t *offsets, int64_t first, size_t count,
                            const int64_t rows[LEVEL_COUNT], Error *error);

#endif
