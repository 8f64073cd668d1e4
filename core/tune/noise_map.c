#include "core/tune/noise_map.h"

/* The quiet cells are at least this share of the live area. */
#define QUIET_SHARE 0.33

static size_t n_cells_of(const Map *map) {
    return map->columns * map->rows[LAYER_LIVE];
}

/* Sums over the live area: of 1 and of the levels in the quiet cells, and of 1, of the levels up to
 * the quiet one and of what lies above it in all. */
typedef struct {
    double quiet_area, quiet, area, base, peaks;
} Levels;

static Levels sum_levels(const NoiseMap *noise, const Map *map) {
    Levels sums = {0};
    for (size_t cell = 0; cell < n_cells_of(map); cell++) {
        const double live = map->cells[LAYER_LIVE][cell] - '0';
        const double level = map_level(noise->loose[cell]);
        if (level <= noise->quiet_level)
            sums.quiet_area += live, sums.quiet += live * level;
        sums.area += live;
        sums.base += live * fmin(level, noise->quiet_level);
        sums.peaks += live * fmax(level - noise->quiet_level, 0);
    }
    return sums;
}

void noise_map_begin(NoiseMap *noise, const Map *map) {
    memcpy(noise->loose, map->cells[LAYER_BACKGROUND], sizeof noise->loose);
    noise->peak_share = 1;
    for (int letter = 'a'; letter <= 'z'; letter++) {
        noise->quiet_level = map_level((char)letter);
        const Levels sums = sum_levels(noise, map);
        if (sums.quiet > 0 && sums.quiet_area >= QUIET_SHARE * sums.area)
            return;
    }
}

size_t count_quiet_hits(const NoiseMap *noise, const Map *map, const double *x, const double *y,
                        size_t count) {
    size_t quiet = 0;
    for (size_t hit = 0; noise->quiet_level > 0 && hit < count; hit++)
        quiet += map_level(noise->loose[nearest_cell(map, x[hit], y[hit])]) <= noise->quiet_level;
    return quiet;
}

double quiet_noise(const NoiseMap *noise, const Config *config) {
    if (noise->quiet_level == 0)
        return 0;
    const Levels sums = sum_levels(noise, &config->map);
    return config->toy.noise_hits * sums.quiet / (sums.base + noise->peak_share * sums.peaks);
}

void set_quiet_noise(NoiseMap *noise, double hits, Config *config) {
    if (noise->quiet_level == 0)
        return;
    Map *map = &config->map;
    const Levels sums = sum_levels(noise, map);
    if (sums.peaks == 0 || sums.quiet == 0)
        return;
    const double base_hits = fmax(hits, DBL_MIN) * sums.base / sums.quiet;
    const double share = (config->toy.noise_hits / base_hits - 1) * sums.base / sums.peaks;
    noise->peak_share = CLAMPED(share, 0, 1);
    config->toy.noise_hits = fmax(config->toy.noise_hits, base_hits);
    const double usual = (sums.base + noise->peak_share * sums.peaks) / sums.area;
    for (size_t cell = 0; cell < n_cells_of(map); cell++) {
        const double level = map_level(noise->loose[cell]);
        const double peak = fmax(level - noise->quiet_level, 0);
        map->cells[LAYER_BACKGROUND][cell] =
            map_letter((level - (1 - noise->peak_share) * peak) / usual);
    }
}
