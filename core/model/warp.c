#include "core/model/warp.h"

#include "core/base/hot_loop.h"

enum { LANES = N_BEARINGS, NEWTON_STEPS = 4 };

const Point BEARINGS[N_BEARINGS] = {
    {1, 0},  {M_SQRT1_2, M_SQRT1_2},   {0, 1},  {-M_SQRT1_2, M_SQRT1_2},
    {-1, 0}, {-M_SQRT1_2, -M_SQRT1_2}, {0, -1}, {M_SQRT1_2, -M_SQRT1_2}};

typedef struct {
    float axes[2][LANES];
} Points;

/* chart_values for several points at once, since it is done for every hit. */
HOT_LOOP static void shift_by_patch(const Patch *patch, size_t degree, const Points *restrict at,
                                    Points *restrict shifts) {
    float powers[2][MOST_DEGREE + 1][LANES];
    for (size_t axis = 0; axis < 2; axis++) {
        const float low = (float)patch->low[axis];
        const float per_half = (float)(2 / (patch->high[axis] - patch->low[axis]));
#pragma GCC unroll 1
        for (size_t lane = 0; lane < LANES; lane++) {
            const float u = (at->axes[axis][lane] - low) * per_half - 1;
            powers[axis][0][lane] = 1;
            powers[axis][1][lane] = CLAMPED(u, -1.0F, 1.0F);
        }
        for (size_t k = 2; k <= degree; k++) {
            const float back = (float)(k - 1) / (float)k;
#pragma GCC unroll 1
            for (size_t lane = 0; lane < LANES; lane++)
                powers[axis][k][lane] =
                    (1 + back) * powers[axis][1][lane] * powers[axis][k - 1][lane] -
                    back * powers[axis][k - 2][lane];
        }
    }
    float x[LANES] = {0};
    float y[LANES] = {0};
    for (size_t total = 0, term = 0; total <= degree; total++) {
        for (size_t power = 0; power <= total; power++, term++) {
#pragma GCC unroll 1
            for (size_t lane = 0; lane < LANES; lane++) {
                const float value = powers[0][total - power][lane] * powers[1][power][lane];
                x[lane] += value * patch->terms[term][OPTIC_SHIFT_X];
                y[lane] += value * patch->terms[term][OPTIC_SHIFT_Y];
            }
        }
    }
    memcpy(shifts->axes[0], x, sizeof x);
    memcpy(shifts->axes[1], y, sizeof y);
}

static Points shifts_at(const Chart *warp, const Points *at) {
    Points shifts;
    shift_by_patch(warp->patches, warp->degree, at, &shifts);
    if (warp->n_patches == 1)
        return shifts;
    Points by_patch[MOST_PATCHES] = {shifts};
    for (size_t i = 1; i < warp->n_patches; i++)
        shift_by_patch(&warp->patches[i], warp->degree, at, &by_patch[i]);
    for (size_t lane = 0; lane < LANES; lane++) {
        const size_t own = patch_at(warp, (Point){at->axes[0][lane], at->axes[1][lane]});
        for (size_t axis = 0; axis < 2; axis++)
            shifts.axes[axis][lane] = by_patch[own].axes[axis][lane];
    }
    return shifts;
}

void warp_points(const Chart *warp, size_t count, const float *x, const float *y, float *warped_x,
                 float *warped_y) {
    for (size_t first = 0; first < count; first += LANES) {
        const size_t taken = LESSER(count - first, LANES);
        Points at = {0};
        for (size_t lane = 0; lane < taken; lane++)
            at.axes[0][lane] = x[first + lane], at.axes[1][lane] = y[first + lane];
        const Points shifts = shifts_at(warp, &at);
        for (size_t lane = 0; lane < taken; lane++) {
            warped_x[first + lane] = at.axes[0][lane] + shifts.axes[0][lane];
            warped_y[first + lane] = at.axes[1][lane] + shifts.axes[1][lane];
        }
    }
}

/* The warp along a circle, to first order: where its centre goes, and the slopes. */
typedef struct {
    Point centre;
    double xx, xy, yx, yy, determinant;
} Slopes;

static Slopes slopes_along(const Chart *warp, Disc disc) {
    const Slopes flat = {disc.centre, 1, 0, 0, 1, 1};
    if (warp->n_patches == 0)
        return flat;
    Points at;
    Points shifts;
    for (size_t i = 0; i < N_BEARINGS; i++) {
        at.axes[0][i] = (float)(disc.centre.x + disc.r * BEARINGS[i].x);
        at.axes[1][i] = (float)(disc.centre.y + disc.r * BEARINGS[i].y);
    }
    shift_by_patch(&warp->patches[patch_at(warp, disc.centre)], warp->degree, &at, &shifts);
    Slopes slopes = flat;
    const double weight = 2 / (N_BEARINGS * disc.r);
    for (size_t i = 0; i < N_BEARINGS; i++) {
        const Point shift = {shifts.axes[0][i], shifts.axes[1][i]};
        slopes.centre.x += shift.x / N_BEARINGS, slopes.centre.y += shift.y / N_BEARINGS;
        slopes.xx += weight * shift.x * BEARINGS[i].x,
            slopes.xy += weight * shift.x * BEARINGS[i].y;
        slopes.yx += weight * shift.y * BEARINGS[i].x,
            slopes.yy += weight * shift.y * BEARINGS[i].y;
    }
    slopes.determinant = slopes.xx * slopes.yy - slopes.xy * slopes.yx;
    /* Where a warp folds the camera over, it gives no shape. */
    return slopes.determinant > 1 / (WILDEST_SCALE * WILDEST_SCALE)
               ? slopes
               : (Slopes){slopes.centre, 1, 0, 0, 1, 1};
}

/* The inverse stretch is the root of the slopes' square, which leaves out their rotation. */
Shape warp_shape(const Chart *warp, Disc on_camera) {
    const Slopes own = slopes_along(warp, on_camera);
    const double xx = (own.xx * own.xx + own.yx * own.yx) / own.determinant;
    const double yy = (own.xy * own.xy + own.yy * own.yy) / own.determinant;
    const double xy = (own.xx * own.xy + own.yx * own.yy) / own.determinant;
    const double norm = sqrt(xx + yy + 2);
    return (Shape){1 / sqrt(own.determinant), (yy - xx) / (2 * norm), -xy / norm};
}

Disc warp_disc(const Chart *warp, Disc on_camera) {
    const Slopes own = slopes_along(warp, on_camera);
    return (Disc){own.centre, on_camera.r * sqrt(own.determinant)};
}

Disc unwarp_disc(const Chart *warp, Disc warped) {
    Disc disc = warped;
    for (int step = 0; step < NEWTON_STEPS; step++) {
        const Slopes own = slopes_along(warp, disc);
        const Point miss = {warped.centre.x - own.centre.x, warped.centre.y - own.centre.y};
        disc.centre.x += (own.yy * miss.x - own.xy * miss.y) / own.determinant;
        disc.centre.y += (own.xx * miss.y - own.yx * miss.x) / own.determinant;
        disc.r = warped.r / sqrt(own.determinant);
    }
    return disc;
}

/* The corners of the box that holds the warped map, in the unit of the hits. */
static void bound_map(const Chart *warp, double sigma, const CameraMap *camera, Point *low,
                      Point *high) {
    enum { STEPS = 16 };
    const double step = sigma / camera->per_cell / STEPS;
    *low = (Point){INFINITY, INFINITY}, *high = (Point){-INFINITY, -INFINITY};
    for (int row = 0; row <= STEPS; row++) {
        for (int column = 0; column <= STEPS; column++) {
            float x = (float)(sigma * camera->x + step * column * camera->columns);
            float y = (float)(sigma * camera->y + step * row * camera->rows);
            warp_points(warp, 1, &x, &y, &x, &y);
            *low = (Point){LESSER(low->x, x), LESSER(low->y, y)};
            *high = (Point){GREATER(high->x, x), GREATER(high->y, y)};
        }
    }
}

/* The mean over a square of a cell's size, which is in sigma. */
static unsigned short cell_around(const CameraMap *camera, Point middle) {
    enum { SIDE = 3 };
    uint32_t live = 0;
    uint32_t sum = 0;
    for (int row = -SIDE / 2; row <= SIDE / 2; row++) {
        for (int column = -SIDE / 2; column <= SIDE / 2; column++) {
            const float x = (float)middle.x + (float)column / (SIDE * camera->per_cell);
            const float y = (float)middle.y + (float)row / (SIDE * camera->per_cell);
            const uint32_t cell = map_cell(camera, map_column(camera, x), map_row(camera, y));
            live += cell % LIVE_VALUES;
            sum += cell;
        }
    }
    if (live == 0)
        return 0;
    const uint32_t share = GREATER((live + SIDE * SIDE / 2) / (SIDE * SIDE), 1U);
    return (unsigned short)(share + LIVE_VALUES * share * ((sum - live) / LIVE_VALUES / live));
}

void warp_map(const Chart *warp, double sigma, const CameraMap *camera, CameraMap *warped) {
    Point low;
    Point high;
    bound_map(warp, sigma, camera, &low, &high);
    const double width = high.x - low.x;
    const double height = high.y - low.y;
    double side = sigma / camera->per_cell;
    while ((width / side + 1) * (height / side + 1) > MOST_MAP_CELLS)
        side *= 1.05;
    *warped =
        (CameraMap){(float)(low.x / sigma), (float)(low.y / sigma), (float)(sigma / side),
                    .columns = (uint32_t)(width / side) + 1, .rows = (uint32_t)(height / side) + 1};
    for (uint32_t row = 0; row < warped->rows; row++) {
        for (uint32_t column = 0; column < warped->columns; column++) {
            const Disc cell = {{low.x + (column + 0.5) * side, low.y + (row + 0.5) * side},
                               side / 2};
            const Point middle = unwarp_disc(warp, cell).centre;
            warped->cells[row * warped->columns + column] =
                cell_around(camera, (Point){middle.x / sigma, middle.y / sigma});
        }
    }
}
