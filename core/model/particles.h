/* The charged particles that a RICH tells apart, and the light that they radiate. */
#ifndef ENNRING_MODEL_PARTICLES_H
#define ENNRING_MODEL_PARTICLES_H

#include "core/config/config.h"

/* name, PDG code, mass in GeV, and its share of the simulator's tracks */
#define SPECIES(X)                                                                                 \
    X(electron, 11, 0.000511, 0.1)                                                                 \
    X(muon, 13, 0.10566, 0.05)                                                                     \
    X(pion, 211, 0.13957, 0.55) X(kaon, 321, 0.49368, 0.2) X(proton, 2212, 0.93827, 0.1)

#define SPECIES_INDEX(name, pdg, mass, share) SPECIES_##name,
enum { SPECIES(SPECIES_INDEX) N_SPECIES };

typedef struct {
    const char *name;
    int32_t pdg;
    double mass, share;
} Species;

extern const Species ALL_SPECIES[N_SPECIES];

/* Both are 0 below threshold. `light` is a share of the photons at the speed of light. */
typedef struct {
    double r, light;
} Cone;

Cone cone_of(const Radiator *radiator, double mass, double momentum);

/* The species of a PDG code of either sign, or N_SPECIES. */
size_t species_of(int32_t pdg);

/* The radiator that a ring is likeliest from, whatever the particle: of those whose largest ring is
 * not clearly smaller, the one with the smallest. */
const Radiator *radiator_of_radius(const Radiator *radiators, size_t count, double r);

/* A radiator with its lengths in `unit`, and a guess for each key that it does not give. */
Radiator config_radiator(const Config *config, size_t index, Unit unit);

#endif
