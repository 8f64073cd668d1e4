/* The simulated rings: the toy's, those of particles in the radiators, and those that were
 * measured. */
#include "core/analysis/simulate/simulator.h"
#include "core/model/light.h"

typedef enum { PRIMARY, SECONDARY, SLOW, BEAM } Origin;

/* What sets secondaries apart: the share that comes in pairs, how much closer together they are,
 * their least light, and their most blur against a primary's. */
#define PAIR_SHARE 0.2
#define SECONDARY_SPREAD 0.75
#define DIMMEST 0.15
#define MOST_BLUR 2.3

/* What a particle that crosses the camera fires there, unless that was measured. */
#define CROSSING_HITS 4

#define MOST_FLATTENING 0.9

typedef struct {
    Point centre;
    double side, r, photons, blur;
    double tail_share, tail_blur;
    bool is_primary;
    bool is_halo; /* too smeared to be a ring, so its hits are noise */
    Shape shape;  /* on the camera, with its scale in `r`; the warp's, if it has no scale */
} ToyRing;

static bool add_strays(Simulator *simulator, ToyRing ring, Error *error) {
    const ToyKeys *keys = simulator->keys;
    for (unsigned left = keys->scattered_hits > 0
                             ? gsl_ran_poisson(simulator->random, keys->scattered_hits)
                             : 0;
         left > 0; left--)
        if (!add_photon(simulator, near(simulator, ring.centre, ring.r, ring.r), ring.side,
                        LABEL_NOISE, error))
            return false;
    return keys->crossing_share == 0 ||
           gsl_rng_uniform(simulator->random) >= keys->crossing_share ||
           add_cluster(simulator, ring.centre, ring.side,
                       keys->measured_events != 0 ? keys->cluster_hits : CROSSING_HITS, error);
}

static bool add_true_ring(Batch *batch, ToyRing ring, int32_t *label, Error *error) {
    const size_t row = batch->count[TRUE_RINGS];
    if (!batch_resize(batch, TRUE_RINGS, row + 1, error))
        return false;
    batch->true_x[row] = (float)ring.centre.x;
    batch->true_y[row] = (float)(ring.side * ring.centre.y);
    batch->true_r[row] = (float)ring.r;
    batch->primary[row] = ring.is_primary;
    *label = (int32_t)((int64_t)row - batch->truth_offsets[batch->count[EVENTS]]);
    return true;
}

static ToyRing with_shape(const Simulator *simulator, ToyRing ring) {
    if (ring.shape.scale == 0) {
        const Disc disc = {{ring.centre.x, ring.side * ring.centre.y}, ring.r};
        ring.shape = warp_shape(config_warp(&simulator->config), disc);
        ring.r *= ring.shape.scale, ring.blur *= ring.shape.scale,
            ring.tail_blur *= ring.shape.scale;
    }
    ring.shape.stretch_2 *= ring.side;
    return ring;
}

static bool shine(Simulator *simulator, Batch *batch, ToyRing ring, Error *error) {
    ring = with_shape(simulator, ring);
    const Stretch stretch = stretch_of(ring.shape);
    gsl_rng *random = simulator->random;
    /* Real optics leave most rings nearly round, and stretch a few a long way. */
    const double factor = simulator->keys->measured_events != 0 ? gsl_ran_exponential(random, 1)
                                                                : gsl_ran_flat(random, 0.25, 1.75);
    const double flattening = fmin((1 - simulator->keys->axis_ratio) * factor, MOST_FLATTENING);
    const double a = 2 * ring.r / (2 - flattening);
    const double tilt = gsl_ran_flat(random, 0, M_PI);

    int32_t label = LABEL_NOISE;
    if (!ring.is_halo && !add_true_ring(batch, ring, &label, error))
        return false;
    for (unsigned left = gsl_ran_poisson(random, ring.photons); left > 0; left--) {
        const double angle = gsl_ran_flat(random, 0, 2 * M_PI);
        const double u = a * cos(angle);
        const double v = (2 * ring.r - a) * sin(angle);
        const Point aim = {u * cos(tilt) - v * sin(tilt), u * sin(tilt) + v * cos(tilt)};
        const double blur = ring.tail_share > 0 && gsl_rng_uniform(random) < ring.tail_share
                                ? ring.tail_blur
                                : ring.blur;
        const Point offset = stretched(stretch, near(simulator, aim, blur, blur));
        if (!add_photon(simulator, (Point){ring.centre.x + offset.x, ring.centre.y + offset.y},
                        ring.side, label, error))
            return false;
    }
    return add_strays(simulator, ring, error);
}

static bool add_ring(Simulator *simulator, Batch *batch, Origin origin, Point centre, double side,
                     Error *error) {
    const ToyKeys *keys = simulator->keys;
    gsl_rng *random = simulator->random;
    double r = origin == SLOW ? keys->smallest_ring * gsl_ran_flat(random, 0.4, 1)
                              : gsl_ran_flat(random, keys->smallest_ring, keys->largest_ring);
    if (origin == BEAM)
        r = keys->largest_ring;
    if (keys->radius_scatter > 0)
        r *= exp(gsl_ran_gaussian(random, keys->radius_scatter));
    const double light = origin == SECONDARY ? fmin(gsl_ran_flat(random, DIMMEST, 1.5), 1) : 1;
    const bool is_primary = origin == PRIMARY || origin == BEAM;
    const double blur = keys->photon_blur * (is_primary ? 1 : gsl_ran_flat(random, 1, MOST_BLUR));
    return shine(simulator, batch,
                 (ToyRing){centre, side, r, keys->photons * light * pow(r / keys->largest_ring, 2),
                           blur, .is_primary = is_primary},
                 error);
}

static bool add_rings(Simulator *simulator, Batch *batch, Origin origin, double count,
                      Error *error) {
    const ToyKeys *keys = simulator->keys;
    const double spread = origin == PRIMARY ? 1 : SECONDARY_SPREAD;
    const Point middle = {keys->centre_x, keys->centre_y};
    Point centre = middle;
    double side = 1;
    for (unsigned i = 0; i < (unsigned)count; i++) {
        if (origin == SECONDARY && i > 0 && gsl_rng_uniform(simulator->random) < PAIR_SHARE) {
            centre = near(simulator, centre, keys->largest_ring / 2, keys->largest_ring / 2);
        } else {
            side = pick_side(simulator);
            centre = near(simulator, middle, spread * keys->centre_spread_x,
                          spread * keys->centre_spread_y);
        }
        if (!add_ring(simulator, batch, origin, centre, side, error))
            return false;
    }
    return true;
}

static const Species *pick_species(gsl_rng *random) {
    const Species *species = ALL_SPECIES;
    for (double left = gsl_rng_uniform(random);
         species < ALL_SPECIES + N_SPECIES - 1 && left >= species->share; species++)
        left -= species->share;
    return species;
}

/* The first radiator gives the track its error. */
static bool add_track(Simulator *simulator, Batch *batch, Point place, double momentum,
                      const Species *species, Error *error) {
    const Config *config = &simulator->config;
    const Radiator first =
        config->n_radiators > 0 ? config_radiator(config, 0, config->length_unit) : (Radiator){0};
    const double spread = centre_error(&first, momentum);
    const size_t row = batch->count[TRACKS];
    if (!batch_resize(batch, TRACKS, row + 1, error))
        return false;
    batch->track_x[row] = (float)(place.x + gsl_ran_gaussian(simulator->tracker, spread));
    batch->track_y[row] = (float)(place.y + gsl_ran_gaussian(simulator->tracker, spread));
    batch->momentum[row] = (float)momentum;
    batch->true_pdg[row] = species->pdg;
    if (batch->parts & PART_TRACK_TIMES)
        batch->track_t[row] = collision_time(simulator);
    return true;
}

/* A radiator's width includes that of the pixels. */
static ToyRing ring_in_radiator(Simulator *simulator, size_t index, Point place, double side,
                                double mass, double momentum) {
    const ToyKeys *keys = simulator->keys;
    const Config *config = &simulator->config;
    const Radiator *given = &config->radiators[index];
    Radiator radiator = config_radiator(config, index, config->length_unit);
    radiator.photons = isnan(given->photons) ? keys->photons : given->photons;
    const Outline outline = outline_at(&radiator, config_optics(config, index), place);
    const ExpectedRing ring = expected_ring(&radiator, &outline, mass, momentum);
    const double blur = isnan(given->width)
                            ? keys->photon_blur
                            : sqrt(fmax(pow(ring.width, 2) - pow(keys->pixel_pitch, 2) / 12, 0));
    const double scale = radiator.radius_error > 0
                             ? exp(gsl_ran_gaussian(simulator->tracker, radiator.radius_error))
                             : 1;
    return (ToyRing){{outline.centre.x, side * outline.centre.y},
                     side,
                     scale * ring.r,
                     ring.photons,
                     blur,
                     .is_primary = true,
                     .shape = outline.shape};
}

static bool add_particle(Simulator *simulator, Batch *batch, Error *error) {
    const ToyKeys *keys = simulator->keys;
    const Config *config = &simulator->config;
    const double side = pick_side(simulator);
    Point place = simulator->cells[LAYER_CENTRES]
                      ? anywhere(simulator, LAYER_CENTRES)
                      : near(simulator, (Point){keys->centre_x, keys->centre_y},
                             keys->centre_spread_x, keys->centre_spread_y);
    place.y *= side;
    if (config->n_radiators > 0) {
        const Radiator first = config_radiator(config, 0, config->length_unit);
        place = (Point){place.x - first.offset_x, place.y - first.offset_y};
    }
    const double momentum =
        keys->lowest_momentum *
        pow(keys->highest_momentum / keys->lowest_momentum, gsl_rng_uniform(simulator->random));
    const Species *species = pick_species(simulator->random);
    for (size_t i = 0; i < config->n_radiators; i++) {
        const ToyRing ring = ring_in_radiator(simulator, i, place, side, species->mass, momentum);
        if (ring.r > 0 && !shine(simulator, batch, ring, error))
            return false;
    }
    return add_track(simulator, batch, place, momentum, species, error);
}

static double draw_from(const double *quantiles, gsl_rng *random) {
    const double place = gsl_ran_flat(random, 0, N_QUANTILES - 1);
    const double *below = quantiles + (int)place;
    return below[0] + (place - floor(place)) * (below[1] - below[0]);
}

/* `smear` is a share of the radius. */
static bool add_measured(Simulator *simulator, Batch *batch, const RingClass *own, Point centre,
                         double smear, bool is_primary, Error *error) {
    const FinderKeys *finder = &simulator->config.finder;
    const double r = draw_from(own->radii, simulator->random);
    const double photons =
        own->light * radius_factor(own, r) * draw_from(own->brightness, simulator->random);
    const ToyRing ring = {centre,
                          1,
                          r,
                          photons,
                          hypot(own->blur, smear * r),
                          finder->photon_tails,
                          TAIL_WIDTHS * own->spread * finder->hit_sigma,
                          .is_primary = is_primary,
                          .is_halo = smear > 0.25};
    return shine(simulator, batch, ring, error);
}

/* Below a count_scatter of 1, some events have just the mean, as in a beam. Above it, that is the
 * variance over the mean. */
static unsigned draw_count(const RingClass *own, gsl_rng *random) {
    const double excess = own->count_scatter - 1;
    if (excess > 0 && own->rings > 0)
        return gsl_ran_poisson(random, gsl_ran_gamma(random, own->rings / excess, excess));
    return gsl_rng_uniform(random) < own->count_scatter
               ? gsl_ran_poisson(random, own->rings)
               : (unsigned)(own->rings + gsl_rng_uniform(random));
}

/* Particles of one decay or conversion fly together, and are no primaries. A companion lies near
 * the ring before it, by a spread from this share of a radius up to a whole one. */
#define NEAREST_COMPANION 0.33

/* A slow electron scatters as it shines, which smears its ring by such shares of the radius. */
#define LEAST_SMEAR 0.1
#define MOST_SMEAR 0.6

static bool add_class(Simulator *simulator, Batch *batch, const RingClass *own, Error *error) {
    gsl_rng *random = simulator->random;
    Point centre = {0};
    bool has_companion = false;
    for (unsigned i = 0, count = draw_count(own, random); i < count; i++) {
        const double spread = own->nominal_radius * pow(NEAREST_COMPANION, gsl_rng_uniform(random));
        const bool is_companion = has_companion;
        has_companion = i + 1 < count && gsl_rng_uniform(random) < own->companions;
        centre = is_companion ? near(simulator, centre, spread, spread)
                              : anywhere(simulator, LAYER_CENTRES);
        if (!add_measured(simulator, batch, own, centre, 0, !is_companion && !has_companion, error))
            return false;
        if (gsl_rng_uniform(random) >= own->smeared)
            continue;
        const double smear = gsl_ran_flat(random, LEAST_SMEAR, MOST_SMEAR);
        if (!add_measured(simulator, batch, own, anywhere(simulator, LAYER_CENTRES), smear, false,
                          error))
            return false;
    }
    return true;
}

static bool add_beam(Simulator *simulator, Batch *batch, Error *error) {
    const ToyKeys *keys = simulator->keys;
    return keys->beam_share == 0 || gsl_rng_uniform(simulator->random) >= keys->beam_share ||
           add_ring(simulator, batch, BEAM,
                    near(simulator, (Point){keys->centre_x, keys->centre_y}, keys->beam_spot,
                         keys->beam_spot),
                    1, error);
}

bool add_all_rings(Simulator *simulator, Batch *batch, Error *error) {
    const ToyKeys *keys = simulator->keys;
    gsl_rng *random = simulator->random;
    const double primaries =
        fmin(fmax(gsl_ran_poisson(random, keys->primary_rings), keys->fewest_primaries),
             keys->most_primaries);
    bool ok = add_beam(simulator, batch, error) &&
              add_rings(simulator, batch, PRIMARY, primaries, error) &&
              add_rings(simulator, batch, SECONDARY, gsl_ran_poisson(random, keys->secondary_rings),
                        error) &&
              add_rings(simulator, batch, SLOW, gsl_ran_poisson(random, keys->slow_rings), error);
    for (unsigned left = keys->tracks > 0 ? gsl_ran_poisson(random, keys->tracks) : 0;
         ok && left > 0; left--)
        ok = add_particle(simulator, batch, error);
    for (size_t i = 0; keys->measured_events != 0 && i < simulator->config.n_classes; i++) {
        const RingClass own = config_class(&simulator->config, i);
        ok = ok && add_class(simulator, batch, &own, error);
    }
    return ok;
}
