#include "core/base/units.h"

#include <strings.h>

static const struct {
    double micrometres;
    const char *names[6];
} UNITS[] = {
    [UNIT_UNKNOWN] = {0, {"unknown"}},
    [UNIT_UM] = {1, {"um", "µm", "micrometre", "micrometer", "micrometres", "micrometers"}},
    [UNIT_MM] = {1e3, {"mm", "millimetre", "millimeter", "millimetres", "millimeters"}},
    [UNIT_CM] = {1e4, {"cm", "centimetre", "centimeter", "centimetres", "centimeters"}},
    [UNIT_M] = {1e6, {"m", "metre", "meter", "metres", "meters"}},
};

bool unit_parse(const char *text, Unit *unit, Error *error) {
    for (Unit known = UNIT_UM; known <= UNIT_M; known++) {
        for (size_t i = 0; i < LENGTH_OF(UNITS[known].names) && UNITS[known].names[i]; i++) {
            if (strcasecmp(text, UNITS[known].names[i]) == 0) {
                *unit = known;
                return true;
            }
        }
    }
    return FAIL_CONFIG(error, "length_unit is '%s', but must be um, mm, cm or m", text);
}

const char *unit_symbol(Unit unit) {
    return UNITS[unit].names[0];
}

double unit_convert(double length, Unit from, Unit to) {
    return from == to ? length : length * UNITS[from].micrometres / UNITS[to].micrometres;
}

double time_unit_named(const char *text) {
    static const struct {
        double picoseconds;
        const char *names[4];
    } TIMES[] = {{1, {"ps", "picosecond", "picoseconds"}},
                 {1e3, {"ns", "nanosecond", "nanoseconds"}},
                 {1e6, {"us", "µs", "microsecond", "microseconds"}},
                 {1e9, {"ms", "millisecond", "milliseconds"}},
                 {1e12, {"s", "sec", "second", "seconds"}}};
    for (size_t unit = 0; unit < LENGTH_OF(TIMES); unit++)
        for (size_t i = 0; i < LENGTH_OF(TIMES[unit].names) && TIMES[unit].names[i]; i++)
            if (strcasecmp(text, TIMES[unit].names[i]) == 0)
                return TIMES[unit].picoseconds;
    return 0;
}
