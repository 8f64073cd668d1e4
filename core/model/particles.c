#include "core/model/particles.h"

#define SPECIES_ENTRY(name, pdg, mass, share) {#name, pdg, mass, share},
const Species ALL_SPECIES[N_SPECIES] = {SPECIES(SPECIES_ENTRY)};

/* cos theta = 1 / (n beta), and the photons go with sin^2 theta. */
Cone cone_of(const Radiator *radiator, double mass, double momentum) {
    const double n2 = radiator->refractive_index * radiator->refractive_index;
    const double cosine2 = (1 + mass * mass / (momentum * momentum)) / n2;
    if (!(cosine2 < 1))
        return (Cone){0, 0};
    return (Cone){radiator->focal_length * sqrt(1 / cosine2 - 1), (1 - cosine2) / (1 - 1 / n2)};
}

size_t species_of(int32_t pdg) {
    size_t species = 0;
    while (species < N_SPECIES && ALL_SPECIES[species].pdg != pdg &&
           -ALL_SPECIES[species].pdg != pdg)
        species++;
    return species;
}

/* Of a radiator, if neither it nor the first class states any. */
#define GUESSED_PHOTONS 35

static double given_or(double value, double otherwise) {
    return isnan(value) ? otherwise : value;
}

Radiator config_radiator(const Config *config, size_t index, Unit unit) {
    Radiator own = config->radiators[index];
    const double scale = unit_convert(1, config->length_unit, unit);
    const double usual = config_class(config, 0).photons;
    own.focal_length *= scale;
    own.photons = given_or(own.photons, usual > 0 ? usual : GUESSED_PHOTONS);
    own.width = scale * given_or(own.width, config->finder.hit_sigma);
    own.track_error = scale * given_or(own.track_error, config->finder.hit_sigma);
    own.width_slope = given_or(own.width_slope, 0);
    own.scattering = scale * given_or(own.scattering, 0);
    own.track_scattering = scale * given_or(own.track_scattering, 0);
    own.radius_error = given_or(own.radius_error, 0);
    own.offset_x = scale * given_or(own.offset_x, 0);
    own.offset_y = scale * given_or(own.offset_y, 0);
    return own;
}

const Radiator *radiator_of_radius(const Radiator *radiators, size_t count, double r) {
    const Radiator *best = NULL;
    double least = INFINITY;
    for (const Radiator *radiator = radiators; radiator < radiators + count; radiator++) {
        const double largest = cone_of(radiator, 0, 1).r;
        if (r < 1.3 * largest && largest < least)
            best = radiator, least = largest;
    }
    return best;
}
