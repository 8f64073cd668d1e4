#include "core/config/starts.h"

/* A large ring needs more seeds, since each tries a smaller part of the range of radii. It also
 * has more chance circles to keep out. */
void config_start_effort(Config *config, bool is_fast) {
    FinderKeys *keys = &config->finder;
    const double size = keys->nominal_radius / keys->hit_sigma;
    keys->rounds = is_fast ? 2 : size < 40 ? 4 : 5;
    keys->first_seeds = is_fast ? 3 : 4;
    keys->seeds = is_fast ? 8 : round(fmin(fmax(0.6 * size, 14), 40));
    keys->min_gain = fmin(1 + 0.11 * size, 8);
    keys->final_refits = is_fast ? 1 : 2;
}

/* The measured map takes the place of a second camera and of the gaps between tubes. */
void config_start_imitation(Config *config) {
    ToyKeys *toy = &config->toy;
    *toy = toy_start();
    toy->primary_rings = toy->secondary_rings = toy->slow_rings = toy->tube_gap = 0;
    toy->cameras = toy->tube_pixels = toy->measured_events = 1;
}
