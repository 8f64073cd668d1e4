#include "core/config/chart.h"

#include "core/base/words.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#define LARGEST_NUMBER 1e9

static bool read_numbers(const char *text, double *values, size_t fewest, size_t most) {
    const size_t count = parse_numbers(text, values, most);
    bool ok = count >= fewest && count <= most;
    for (size_t i = 0; ok && i < count; i++)
        ok = fabs(values[i]) <= LARGEST_NUMBER;
    return ok;
}

static bool set_box(Chart *chart, size_t index, const char *value, Error *error) {
    double edges[4];
    if (!read_numbers(value, edges, 4, 4) || edges[0] >= edges[1] || edges[2] >= edges[3])
        return FAIL_CONFIG(error, "box is '%s', but must be the lowest and highest x, and then y",
                           value);
    if (index == 0)
        *chart = (Chart){0};
    chart->patches[index] = (Patch){.low = {edges[0], edges[2]}, .high = {edges[1], edges[3]}};
    chart->n_patches = index + 1;
    return true;
}

static bool set_known(Patch *patch, const char *value, Error *error) {
    size_t row = 0;
    for (char *end; row < KNOWN_CELLS; row++, value = end) {
        const unsigned long cells = strtoul(value, &end, 16);
        if (end == value || cells > UINT16_MAX)
            break;
        patch->unknown[row] = (uint16_t)~cells;
    }
    return (row == KNOWN_CELLS && !*value) ||
           FAIL_CONFIG(error, "known must be %d hexadecimal numbers of four digits", KNOWN_CELLS);
}

static bool set_term(Chart *chart, Patch *patch, size_t n_maps, const char *name, const char *value,
                     Error *error) {
    for (size_t degree = 0, term = 0; degree <= MOST_DEGREE; degree++) {
        for (size_t power = 0; power <= degree; power++, term++) {
            char own[64];
            double values[N_OPTICS] = {0};
            snprintf(own, sizeof own, "term_%zu_%zu", degree - power, power);
            if (strcmp(name, own) != 0)
                continue;
            if (!read_numbers(value, values, 1, n_maps))
                return FAIL_CONFIG(error, "%s is '%s', but must be up to %zu numbers", name, value,
                                   n_maps);
            for (size_t map = 0; map < n_maps; map++)
                patch->terms[term][map] = (float)values[map];
            chart->degree = degree > chart->degree ? degree : chart->degree;
            return true;
        }
    }
    return FAIL_CONFIG(error,
                       "unknown key '%s': a patch has box, known, and term_I_J with I + J up to %d",
                       name, MOST_DEGREE);
}

bool chart_set(Chart *chart, size_t n_maps, const char *key, const char *value, Error *error) {
    const size_t index = (size_t)(*key - '0');
    if (index >= MOST_PATCHES || key[1] != '.')
        return FAIL_CONFIG(error, "'%s' does not begin with the number of a patch, from 0 to %d",
                           key, MOST_PATCHES - 1);
    const char *name = key + 2;
    const bool is_box = strcmp(name, "box") == 0;
    if (index >= chart->n_patches + is_box)
        return FAIL_CONFIG(error, "patches must come in order, and each begin with its box");
    if (is_box)
        return set_box(chart, index, value, error);
    return strcmp(name, "known") == 0
               ? set_known(&chart->patches[index], value, error)
               : set_term(chart, &chart->patches[index], n_maps, name, value, error);
}

static void print_known(const Patch *patch, FILE *stream) {
    static const uint16_t NONE[KNOWN_CELLS] = {0};
    if (memcmp(patch->unknown, NONE, sizeof NONE) == 0)
        return;
    fputs("known =", stream);
    for (size_t row = 0; row < KNOWN_CELLS; row++)
        fprintf(stream, " %04x", (unsigned)(uint16_t)~patch->unknown[row]);
    fputc('\n', stream);
}

void chart_print(const Chart *chart, size_t n_maps, const char *section, int digits, FILE *stream) {
    for (const Patch *patch = chart->patches; patch < chart->patches + chart->n_patches; patch++) {
        fprintf(stream, "\n[%s.%td]\nbox = %.*g %.*g %.*g %.*g\n", section, patch - chart->patches,
                digits, patch->low[0], digits, patch->high[0], digits, patch->low[1], digits,
                patch->high[1]);
        print_known(patch, stream);
        for (size_t degree = 0, term = 0; degree <= chart->degree; degree++) {
            for (size_t power = 0; power <= degree; power++, term++) {
                fprintf(stream, "term_%zu_%zu =", degree - power, power);
                for (size_t map = 0; map < n_maps; map++)
                    fprintf(stream, " %.*g", digits < FLT_DECIMAL_DIG ? digits : FLT_DECIMAL_DIG,
                            patch->terms[term][map] + 0.0);
                fputc('\n', stream);
            }
        }
    }
}

void chart_convert(Chart *chart, Unit from, Unit to) {
    for (Patch *patch = chart->patches; patch < chart->patches + chart->n_patches; patch++) {
        for (size_t axis = 0; axis < N_SHIFTS; axis++) {
            patch->low[axis] = unit_convert(patch->low[axis], from, to);
            patch->high[axis] = unit_convert(patch->high[axis], from, to);
            for (size_t term = 0; term < MOST_TERMS; term++)
                patch->terms[term][axis] = (float)unit_convert(patch->terms[term][axis], from, to);
        }
    }
}
