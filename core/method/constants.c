#include "core/method/constants.h"

#define COPY_KEY(name, kind, low, high)                                                            \
    .name = (float)((kind) == LENGTH ? keys->name / sigma : keys->name),

Method method_constants(const Config *config, Unit unit) {
    const FinderKeys *keys = &config->finder;
    const double sigma = keys->hit_sigma;
    const double sigma_in_unit = unit_convert(sigma, config->length_unit, unit);
    double nominal = keys->nominal_radius;
    if (nominal < keys->min_radius || nominal > keys->max_radius)
        nominal = (keys->min_radius + keys->max_radius) / 2;
    /* Rings far from the nominal radius are found only by a round that is not pulled toward it. */
    const double wide_range_fade = fmin(2 * (keys->max_radius / nominal - 1.25), 1);
    const double stretch = fmax(keys->ellipticity * nominal / sigma, 1e-4);
    /* float holds 2^22 sigma to half a sigma; PARKED must stay far beyond the limit. */
    const double limit = fmin(fmax(1e6, 0x1p22 * sigma_in_unit), 1e12 * sigma_in_unit);
    Method method = {FINDER_KEYS(COPY_KEY)};
    method.hit_sigma = (float)sigma_in_unit;
    method.max_coordinate = (float)limit;
    method.nominal_radius = (float)(nominal / sigma);
    method.radius_spread = (float)(keys->radius_spread * nominal / sigma);
    method.reach = (float)(keys->reach * keys->max_radius / sigma);
    method.pull_fade = (float)fmax(keys->pull_fade, wide_range_fade);
    method.stretch_stiffness = (float)(1 / (stretch * stretch));
    return method;
}
