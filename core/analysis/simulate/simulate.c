#include "core/analysis/simulate/simulate.h"

#include "core/analysis/simulate/simulator.h"
#include "core/base/call.h"
#include "core/config/printing.h"

#include <stdlib.h>

static bool add_collision(Simulator *simulator, Batch *batch, Error *error) {
    simulator->photons.count = 0;
    return ARRAY_RESERVE(simulator->photons, 1, error) && add_all_rings(simulator, batch, error) &&
           add_noise(simulator, error) && read_out(simulator, batch, error);
}

static bool add_event(Simulator *simulator, Batch *batch, Error *error) {
    for (size_t i = 0; i < GREATER(simulator->beam.slice, 1); i++)
        if (!add_collision(simulator, batch, error))
            return false;
    return batch_close_event(batch, simulator->n_events++, error);
}

static bool read_simulator(Source *source, Batch *batch, BatchLimit limit, Error *error) {
    Simulator *simulator = (Simulator *)source;
    bool ok = batch_reset(batch, source->parts, error);
    batch->first_position = simulator->n_events;
    while (ok && simulator->n_events < simulator->beam.n_events && !batch_is_full(batch, limit))
        ok = add_event(simulator, batch, error);
    source->progress = (double)simulator->n_events / (double)GREATER(simulator->beam.n_events, 1);
    return ok;
}

static void close_simulator(Source *source) {
    Simulator *simulator = (Simulator *)source;
    gsl_rng_free(simulator->random);
    gsl_rng_free(simulator->clock);
    gsl_rng_free(simulator->tracker);
    for (Layer layer = 0; layer < N_LAYERS; layer++)
        gsl_ran_discrete_free(simulator->cells[layer]);
    free(simulator->photons.items);
}

static bool weigh_cells(Simulator *simulator, Error *error) {
    const Map *map = &simulator->config.map;
    const size_t count = map->columns * map->rows[LAYER_LIVE];
    double *weights = memory_new(count, sizeof *weights, error);
    bool ok = weights;
    for (Layer layer = 0; ok && simulator->keys->measured_events != 0 && layer < LAYER_DEAD;
         layer++) {
        for (size_t cell = 0; cell < count; cell++)
            weights[cell] = 1e-9 + (layer == LAYER_LIVE ? 1 : map_level(map->cells[layer][cell]));
        ok = map->rows[layer] == 0 ||
             (simulator->cells[layer] = gsl_ran_discrete_preproc(count, weights)) ||
             FAIL_MEMORY(error);
    }
    free(weights);
    return ok;
}

Source *simulator_open(const Config *config, ennring_beam beam, Error *error) {
    Simulator *simulator = memory_new(1, sizeof *simulator, error);
    if (!simulator)
        return NULL;
    catch_gsl_errors();
    const unsigned track_parts =
        config->toy.tracks > 0 ? PART_TRACKS | PART_TRUE_PDG | (beam.slice ? PART_TRACK_TIMES : 0)
                               : 0;
    *simulator = (Simulator){{.read = read_simulator,
                              .close = close_simulator,
                              .name = "the simulation",
                              .provenance.unit = config->length_unit,
                              .parts = PART_ID | PART_ORIGIN | PART_HITS | PART_LABELS |
                                       PART_TRUTH | (beam.slice ? PART_TIMES : 0) | track_parts},
                             *config,
                             &simulator->config.toy,
                             .beam = beam};
    simulator->random = gsl_rng_alloc(gsl_rng_mt19937);
    simulator->clock = gsl_rng_alloc(gsl_rng_taus2);
    simulator->tracker = gsl_rng_alloc(gsl_rng_gfsr4);
    Provenance *provenance = &simulator->source.provenance;
    char options[160];
    snprintf(options, sizeof options, "seed=%u slice=%u spacing=%.15g start_time=%.15g", beam.seed,
             beam.slice, beam.spacing, beam.start_time);
    if (!((simulator->random && simulator->clock && simulator->tracker) || FAIL_MEMORY(error)) ||
        !weigh_cells(simulator, error) || !config_text(config, &provenance->configuration, error) ||
        !text_copy(&provenance->options, options, error)) {
        source_free(&simulator->source);
        return NULL;
    }
    /* GSL takes 0 for "the default seed", which is also another number's. */
    gsl_rng_set(simulator->random, beam.seed + 1UL);
    gsl_rng_set(simulator->clock, beam.seed + 1UL);
    gsl_rng_set(simulator->tracker, beam.seed + 1UL);
    return &simulator->source;
}
