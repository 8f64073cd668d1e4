#include "core/method/tables.h"

#include "core/base/words.h"

#include <stdlib.h>

enum { WEIGHTS_A_ROW = 12 };
static const char *const LAYER_KEYS[N_LAYERS] = {"map.live.", "map.background.", "map.centres."};

double map_level(char letter) {
    return letter == '0' ? 0 : exp2(0.5 * (letter - 'm'));
}

char map_letter(double level) {
    return (char)(level > 0 ? 'm' + fmin(fmax(round(2 * log2(level)), 'a' - 'm'), 'z' - 'm') : '0');
}

size_t parse_numbers(const char *text, double *values, size_t room) {
    size_t count = 0;
    for (char *end; *(text += strspn(text, " \t")); text = end) {
        const double value = strtod(text, &end);
        if (end == text || count == room || !isfinite(value))
            return room + 1;
        values[count++] = value;
    }
    return count;
}

static bool set_map_row(Map *map, Layer layer, int64_t row, const char *value, Error *error) {
    const size_t length = strlen(value);
    if (row != (int64_t)map->rows[layer])
        return FAIL_CONFIG(error,
                           "the map's rows must be numbered from 0, in order, and given once");
    if (length == 0 || (map->columns && length != map->columns) ||
        length * (map->rows[layer] + 1) > MOST_MAP_CELLS)
        return FAIL_CONFIG(error,
                           "the map's rows must be equally long, with %d cells in all at most",
                           MOST_MAP_CELLS);
    if (strspn(value, layer == LAYER_LIVE ? "0123456789" : "0abcdefghijklmnopqrstuvwxyz") < length)
        return FAIL_CONFIG(error, "a row of the map must be %s",
                           layer == LAYER_LIVE ? "digits" : "small letters and zeros");
    map->columns = length;
    memcpy(map->cells[layer] + map->rows[layer]++ * length, value, length);
    return true;
}

static bool add_masked(Config *config, const char *value, Error *error) {
    double numbers[3] = {0};
    const size_t count = parse_numbers(value, numbers, 3);
    if (count < 2 || count > 3 || numbers[2] < 0 || numbers[2] > 1)
        return FAIL_CONFIG(
            error, "a masked pixel is '%s', but must be 'x y', perhaps with its rate from 0 to 1",
            value);
    for (size_t i = 0; i < config->n_masked; i++)
        if (config->mask[i].x == numbers[0] && config->mask[i].y == numbers[1])
            return true;
    if (config->n_masked == MOST_MASKED)
        return FAIL_CONFIG(error, "more than the limit of %d pixels are masked", MOST_MASKED);
    config->mask[config->n_masked++] = (HotPixel){numbers[0], numbers[1], numbers[2]};
    return true;
}

static bool set_score_version(Config *config, const char *value, Error *error) {
    int64_t version;
    config->n_weights = 0;
    return (parse_integer(value, &version) && version == SCORE_VERSION) ||
           FAIL_CONFIG(error,
                       "score_version is %s, but this release has the features and layers of "
                       "version %d; tune again, or upgrade",
                       value, SCORE_VERSION);
}

/* They follow their score_version, which drops those that were there. */
static bool add_weights(Config *config, int64_t row, const char *value, Error *error) {
    double numbers[WEIGHTS_A_ROW];
    const size_t count = parse_numbers(value, numbers, WEIGHTS_A_ROW);
    if (row != (int64_t)(config->n_weights / WEIGHTS_A_ROW) ||
        count != LESSER(NETWORK_SIZE - config->n_weights, WEIGHTS_A_ROW))
        return FAIL_CONFIG(
            error, "the score's rows are not as `tune` wrote them, after its score_version");
    for (size_t i = 0; i < count; i++)
        config->weights[config->n_weights++] = (float)CLAMPED(numbers[i], -1e9, 1e9);
    return true;
}

static bool is_row(const char *key, const char *start, int64_t *row) {
    return strncmp(key, start, strlen(start)) == 0 && parse_integer(key + strlen(start), row);
}

bool tables_set(Config *config, const char *key, const char *value, bool *is_taken, Error *error) {
    int64_t row;
    *is_taken = true;
    for (Layer layer = 0; layer < N_LAYERS; layer++)
        if (is_row(key, LAYER_KEYS[layer], &row))
            return set_map_row(&config->map, layer, row, value, error);
    if (strcmp(key, "score_version") == 0)
        return set_score_version(config, value, error);
    if (is_row(key, "score.", &row))
        return add_weights(config, row, value, error);
    *is_taken = strncmp(key, "mask.", 5) == 0;
    return !*is_taken || add_masked(config, value, error);
}

bool tables_check(const Config *config, Error *error) {
    const Map *map = &config->map;
    if (config->n_weights < NETWORK_SIZE)
        return FAIL_CONFIG(error, "the score is cut off after %zu of its %d weights",
                           config->n_weights, NETWORK_SIZE);
    if (config->n_masked > 0 && config->finder.mask_radius == 0)
        return FAIL_CONFIG(error,
                           "pixels are masked, but mask_radius is 0; give it half the pitch");
    for (Layer layer = 0; layer < N_LAYERS; layer++)
        if (map->rows[layer] > 0 &&
            (map->rows[layer] != map->rows[LAYER_LIVE] || map->map_cell == 0))
            return FAIL_CONFIG(
                error, "the map needs map_cell, and as many rows in each layer as in map.live");
    return true;
}

void tables_print_score(const Config *config, FILE *stream) {
    fprintf(stream, "score_version = %d\n", SCORE_VERSION);
    for (size_t i = 0; i < config->n_weights; i++) {
        if (i % WEIGHTS_A_ROW == 0)
            fprintf(stream, "score.%zu =", i / WEIGHTS_A_ROW);
        fprintf(stream, " %.5g%s", config->weights[i],
                (i + 1) % WEIGHTS_A_ROW == 0 || i + 1 == config->n_weights ? "\n" : "");
    }
}

void tables_print(const Config *config, FILE *stream) {
    const Map *map = &config->map;
    for (size_t i = 0; i < config->n_masked; i++)
        fprintf(stream, "mask.%zu = %.9g %.9g %.3g\n", i, config->mask[i].x, config->mask[i].y,
                config->mask[i].rate);
    tables_print_score(config, stream);
    for (Layer layer = 0; layer < N_LAYERS; layer++)
        for (size_t row = 0; row < map->rows[layer]; row++)
            fprintf(stream, "%s%zu = %.*s\n", LAYER_KEYS[layer], row, (int)map->columns,
                    map->cells[layer] + row * map->columns);
}
