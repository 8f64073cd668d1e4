#include "core/config/tables.h"

#include "core/base/words.h"

#include <stdlib.h>
#include <strings.h>

/* The weights are printed in rows of about this length, which is within the limit of a line. */
enum { SCORE_ROW_LENGTH = 184, MOST_WEIGHTS_A_ROW = 100 };
static const char *const LAYER_KEYS[N_LAYERS] = {"map.live.", "map.background.", "map.centres.",
                                                 "map.dead."};

/* `rows` is "N", or "FIRST-LAST" for rows that are the same. */
static bool set_map_rows(Map *map, Layer layer, const char *rows, const char *value, Error *error) {
    const size_t length = strlen(value);
    char *end;
    const long first = strtol(rows, &end, 10);
    const long last = *end == '-' ? strtol(end + 1, &end, 10) : first;
    if (layer == LAYER_DEAD && first == 0)
        map->rows[layer] = 0;
    if (end == rows || *end || first != (long)map->rows[layer] || last < first)
        return FAIL_CONFIG(error,
                           "the map's rows must be numbered from 0, in order, and given once");
    if (length == 0 || (map->columns && length != map->columns) ||
        (size_t)last >= MOST_MAP_CELLS / length)
        return FAIL_CONFIG(error,
                           "the map's rows must be equally long, with %d cells in all at most",
                           MOST_MAP_CELLS);
    const bool has_digits = layer == LAYER_LIVE || layer == LAYER_DEAD;
    if (strspn(value, layer == LAYER_DEAD ? "01"
                      : has_digits        ? "0123456789"
                                          : "0abcdefghijklmnopqrstuvwxyz") < length)
        return FAIL_CONFIG(error, "a row of the map must be %s",
                           layer == LAYER_DEAD ? "zeros and ones"
                           : has_digits        ? "digits"
                                               : "small letters and zeros");
    map->columns = length;
    while (map->rows[layer] <= (size_t)last)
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
    config->n_weights = config->n_score_rows = 0;
    return (parse_integer(value, &version) && version == SCORE_VERSION) ||
           FAIL_CONFIG(error,
                       "score_version is %s, but this release has the features and layers of "
                       "version %d; tune again, or upgrade",
                       value, SCORE_VERSION);
}

static bool check_layers(const char *value, Error *error) {
    double layers[3];
    return (parse_numbers(value, layers, 3) == 3 && layers[0] == N_FEATURES &&
            layers[1] == FIRST_UNITS && layers[2] == SECOND_UNITS) ||
           FAIL_CONFIG(error, "score_layers is %s, but a score of version %d has %d %d %d", value,
                       SCORE_VERSION, N_FEATURES, FIRST_UNITS, SECOND_UNITS);
}

/* They follow their score_version, which drops those that were there. */
static bool add_weights(Config *config, int64_t row, const char *value, Error *error) {
    double numbers[MOST_WEIGHTS_A_ROW];
    const size_t count = parse_numbers(value, numbers, MOST_WEIGHTS_A_ROW);
    if (row != (int64_t)config->n_score_rows++ ||
        count > LESSER(NETWORK_SIZE - config->n_weights, MOST_WEIGHTS_A_ROW))
        return FAIL_CONFIG(
            error, "the score's rows are not as `tune` wrote them, after its score_version");
    for (size_t i = 0; i < count; i++)
        config->weights[config->n_weights++] = (float)CLAMPED(numbers[i], -1e9, 1e9);
    return true;
}

bool is_map_row(const char *key) {
    return starts_with(key, "map.") && !starts_with(key, LAYER_KEYS[LAYER_DEAD]);
}

bool tables_set(Config *config, const char *key, const char *value, bool *is_taken, Error *error) {
    int64_t row;
    *is_taken = true;
    for (Layer layer = 0; layer < N_LAYERS; layer++)
        if (starts_with(key, LAYER_KEYS[layer]))
            return set_map_rows(&config->map, layer, key + strlen(LAYER_KEYS[layer]), value, error);
    if (strcmp(key, "score_version") == 0)
        return set_score_version(config, value, error);
    if (strcmp(key, "score_layers") == 0)
        return check_layers(value, error);
    if (starts_with(key, "score.") && parse_integer(strchr(key, '.') + 1, &row))
        return add_weights(config, row, value, error);
    *is_taken = starts_with(key, "mask.");
    return !*is_taken || add_masked(config, value, error);
}

#define FEATURE_NAME(field, type, level, into, part, path, quantity) path,

void tables_print_score(const Config *config, FILE *stream) {
    static const char *const FEATURES[] = {FEATURE_COLUMNS(FEATURE_NAME)};
    fprintf(stream, "score_version = %d\nscore_layers = %d %d %d\n; Its features:", SCORE_VERSION,
            N_FEATURES, FIRST_UNITS, SECOND_UNITS);
    for (size_t i = 0; i < N_FEATURES; i++)
        fprintf(stream, " %s", strrchr(FEATURES[i], '/') + 1);
    int length = SCORE_ROW_LENGTH;
    for (size_t i = 0, row = 0; i < config->n_weights; i++) {
        if (length >= SCORE_ROW_LENGTH)
            length = fprintf(stream, "\nscore.%zu =", row++);
        length += fprintf(stream, " %.5g", config->weights[i] + 0.0);
    }
    fputc('\n', stream);
}

void tables_print_mask(const Config *config, FILE *stream) {
    for (size_t i = 0; i < config->n_masked; i++)
        fprintf(stream, "mask.%zu = %.9g %.9g %.3g\n", i, config->mask[i].x, config->mask[i].y,
                config->mask[i].rate);
}

void tables_print_layer(const Map *map, Layer layer, FILE *stream) {
    for (size_t first = 0, end = 1; first < map->rows[layer]; first = end++) {
        const char *row = map->cells[layer] + first * map->columns;
        while (end < map->rows[layer] &&
               memcmp(row, map->cells[layer] + end * map->columns, map->columns) == 0)
            end++;
        fprintf(stream, "%s%zu", LAYER_KEYS[layer], first);
        if (end > first + 1)
            fprintf(stream, "-%zu", end - 1);
        fprintf(stream, " = %.*s\n", (int)map->columns, row);
    }
}
