#include "core/analysis/simulate/simulate.h"

#include "core/base/call.h"

static bool simulate(const Config *config, const ennring_beam *given, Source **place,
                     Error *error) {
    ennring_beam beam = {0};
    if (!struct_adopt(&beam, sizeof beam, given, SIZE_UP_TO(ennring_beam, spacing), error))
        return false;
    if (beam.n_events < 0 || beam.seed == UINT32_MAX || !isfinite(beam.start_time + beam.spacing))
        return FAIL_ARGUMENT(error, "the beam's n_events, seed or times are out of range");
    return (*place = simulator_open(config, beam, error));
}

int ennring_simulate(const ennring_config *config, const ennring_beam *beam,
                     ennring_reader **events, ennring_error *error) {
    RETURN_CALL(CLEARED(events, cause) && GIVEN(config, cause) && GIVEN(beam, cause) &&
                simulate(config, beam, events, cause));
}
