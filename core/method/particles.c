#include "core/method/particles.h"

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
