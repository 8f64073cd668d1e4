#include "core/tune/patches.h"

#include <stdlib.h>

/* A gap of this share of the rings' range is one between cameras. */
#define WIDE_GAP 0.15

/* A seam leaves this share of the rings on each side. */
#define LEAST_SIDE 0.05

/* Places whose log-likelihoods differ by less are equally good for a seam. */
#define NEAR_ENOUGH 3.0

typedef struct {
    double place, merit;
    const MeasuredRing *ring;
} Station;

static double coordinate_of(const MeasuredRing *ring, size_t axis) {
    return axis ? ring->place.y : ring->place.x;
}

static int by_place(const void *first, const void *second) {
    const Station *one = first;
    const Station *other = second;
    if (one->place != other->place)
        return one->place < other->place ? -1 : 1;
    return (one->ring > other->ring) - (one->ring < other->ring);
}

/* What it gains to give the rings up to each station a centre and a scale of their own. */
static void rate_steps(Station *stations, size_t count) {
    for (size_t map = 0; map <= OPTIC_SCALE; map++) {
        double all[2] = {0, DBL_MIN};
        double before[2] = {0, DBL_MIN};
        for (size_t i = 0; i < count; i++)
            all[0] += stations[i].ring->form.gradient[map],
                all[1] += stations[i].ring->form.curvature[map][map];
        for (size_t i = 0; i + 1 < count; i++) {
            before[0] += stations[i].ring->form.gradient[map];
            before[1] += stations[i].ring->form.curvature[map][map];
            stations[i].merit += (pow(before[0], 2) / before[1] +
                                  pow(all[0] - before[0], 2) / fmax(all[1] - before[1], DBL_MIN)) /
                                 2;
        }
    }
}

static double likely_seam(Station *stations, size_t count) {
    const size_t first = (size_t)(LEAST_SIDE * (double)count) + 1;
    if (count < 2 * first + 2)
        return NAN;
    qsort(stations, count, sizeof *stations, by_place);
    rate_steps(stations, count);
    double best = 0;
    for (size_t i = first; i < count - first; i++)
        best = fmax(best, stations[i].merit);
    const double wide = WIDE_GAP * (stations[count - 1].place - stations[0].place);
    double widest = 0;
    double seam = NAN;
    for (size_t i = first; i < count - first; i++) {
        const double gap = stations[i + 1].place - stations[i].place;
        if (gap > widest && (gap > wide || stations[i].merit > best - NEAR_ENOUGH))
            widest = gap, seam = stations[i].place + gap / 2;
    }
    return seam;
}

bool find_seams(const MeasuredRings *rings, Seams *seams, Error *error) {
    Station *stations = memory_new(rings->count, sizeof *stations, error);
    for (size_t axis = 0; stations && axis < 2; axis++) {
        for (size_t i = 0; i < rings->count; i++)
            stations[i] = (Station){coordinate_of(&rings->items[i], axis), 0, &rings->items[i]};
        seams->likely[axis] = likely_seam(stations, rings->count);
    }
    free(stations);
    return stations;
}

Chart patches_of(const MeasuredRings *rings, Seams seams, double margin, size_t degree) {
    Chart chart = {.degree = degree};
    for (unsigned sides = 0; sides < MOST_PATCHES; sides++) {
        Patch patch = {.low = {INFINITY, INFINITY}, .high = {-INFINITY, -INFINITY}};
        for (const MeasuredRing *ring = rings->items; ring < rings->items + rings->count; ring++) {
            if (ring->weight == 0 ||
                sides != (ring->place.x > seams.at[0]) + 2U * (ring->place.y > seams.at[1]))
                continue;
            for (size_t axis = 0; axis < 2; axis++) {
                patch.low[axis] = fmin(patch.low[axis], coordinate_of(ring, axis) - margin);
                patch.high[axis] = fmax(patch.high[axis], coordinate_of(ring, axis) + margin);
            }
        }
        if (!isfinite(patch.low[0]))
            continue;
        for (size_t axis = 0; axis < 2; axis++) {
            if (sides >> axis & 1U)
                patch.low[axis] = fmax(patch.low[axis], seams.at[axis]);
            else
                patch.high[axis] = fmin(patch.high[axis], seams.at[axis]);
        }
        chart.patches[chart.n_patches++] = patch;
    }
    return chart;
}

void mark_unknown(const MeasuredRings *rings, Chart *chart) {
    double weights[MOST_PATCHES][KNOWN_CELLS + 2][KNOWN_CELLS + 2] = {0};
    for (size_t i = 0; chart->n_patches > 0 && i < rings->count; i++) {
        const Point place = rings->items[i].place;
        const size_t patch = patch_at(chart, place);
        const int column = known_cell(&chart->patches[patch], 0, place.x);
        const int row = known_cell(&chart->patches[patch], 1, place.y);
        for (int near = 0; column >= 0 && row >= 0 && near < 9; near++)
            weights[patch][row + near / 3][column + near % 3] += rings->items[i].weight;
    }
    for (size_t patch = 0; patch < chart->n_patches; patch++)
        for (unsigned row = 0; row < KNOWN_CELLS; row++)
            for (unsigned column = 0; column < KNOWN_CELLS; column++)
                chart->patches[patch].unknown[row] |=
                    (uint16_t)((unsigned)(weights[patch][row + 1][column + 1] < 0.5) << column);
}
