#include "core/analysis/simulate.h"

#include "app/commands/commands.h"
#include "app/console.h"
#include "app/progress.h"
#include "app/setup.h"

typedef struct {
    Simulator *simulator;
    Output output;
    Batch batch;
    int64_t n_events, n_hits, n_rings;
} Simulation;

static bool take_beam(const Options *options, Beam *beam, Error *error) {
    int64_t seed = 1;
    int64_t collisions = 0;
    *beam = (Beam){.spacing = 200};
    if (!option_integer(options, OPT_SEED, 0, UINT32_MAX - 1, &seed, error) ||
        !option_integer(options, OPT_SLICE, 1, INT32_MAX, &collisions, error) ||
        !option_number(options, OPT_SPACING, 0, &beam->spacing, error) ||
        !option_number(options, OPT_START_TIME, 0, &beam->start_time, error))
        return false;
    beam->seed = (uint32_t)seed;
    beam->collisions = (size_t)collisions;
    return collisions > 0 ||
           !(option_given(options, OPT_SPACING) || option_given(options, OPT_START_TIME)) ||
           FAIL_CONFIG(error, "only time slices have times; give --slice too");
}

static bool make_events(Simulation *simulation, const Options *options, Error *error) {
    Batch *batch = &simulation->batch;
    Progress progress = progress_begin(options);
    for (int64_t done = 0; done < simulation->n_events;) {
        if (!batch_reset(batch, simulator_parts(simulation->simulator), error))
            return false;
        for (; done < simulation->n_events && !batch_is_full(batch, COPY_LIMIT); done++)
            if (!simulator_add_event(simulation->simulator, batch, error))
                return false;
        if (!output_write(&simulation->output, batch, error))
            return false;
        simulation->n_hits += (int64_t)batch->count[HITS];
        simulation->n_rings += (int64_t)batch->count[TRUE_RINGS];
        progress_show(&progress, (double)done / (double)simulation->n_events, done);
    }
    progress_end(&progress);
    return true;
}

static bool finish(Simulation *simulation, const Params *params, Beam beam, Error *error) {
    Provenance provenance = {.unit = params->length_unit};
    char text[160];
    snprintf(text, sizeof text, "seed=%u slice=%zu spacing=%.15g start_time=%.15g", beam.seed,
             beam.collisions, beam.spacing, beam.start_time);
    warn_of_losses(&simulation->output, simulator_parts(simulation->simulator) & EVENT_PARTS,
                   provenance.unit);
    const bool ok = configuration_text(params, &provenance.configuration, error) &&
                    text_copy(&provenance.program_version, ennring_version(), error) &&
                    text_copy(&provenance.options, text, error) &&
                    output_commit(&simulation->output, &provenance, error);
    provenance_free(&provenance);
    return ok;
}

bool run_simulate(const Options *options, Error *error) {
    Simulation simulation = {.n_events = 100};
    Params params;
    Beam beam;
    const bool ok = setup_params(options, &params, error) && take_beam(options, &beam, error) &&
                    option_integer(options, OPT_COUNT, 0, INT32_MAX, &simulation.n_events, error) &&
                    (simulation.simulator = simulator_new(&params, beam, error)) &&
                    setup_output(options, simulator_parts(simulation.simulator) & EVENT_PARTS,
                                 &simulation.output, error) &&
                    make_events(&simulation, options, error) &&
                    finish(&simulation, &params, beam, error) &&
                    print_summary(options,
                                  json_pack("{sI sI sI}", "events", simulation.n_events, "hits",
                                            simulation.n_hits, "true_rings", simulation.n_rings),
                                  error);
    output_close(&simulation.output);
    simulator_free(simulation.simulator);
    batch_free(&simulation.batch);
    return ok;
}
