#include "app/commands/commands.h"
#include "app/console.h"

static bool take_beam(const Options *options, ennring_beam *beam, Error *error) {
    int64_t seed = 1;
    int64_t collisions = 0;
    *beam = (ennring_beam){sizeof *beam, .n_events = 100, .spacing = 200};
    if (!option_integer(options, OPT_COUNT, 0, INT32_MAX, &beam->n_events, error) ||
        !option_integer(options, OPT_SEED, 0, UINT32_MAX - 1, &seed, error) ||
        !option_integer(options, OPT_SLICE, 1, INT32_MAX, &collisions, error) ||
        !option_number(options, OPT_SPACING, 0, &beam->spacing, error) ||
        !option_number(options, OPT_START_TIME, 0, &beam->start_time, error))
        return false;
    beam->seed = (uint32_t)seed;
    beam->slice = (uint32_t)collisions;
    return collisions > 0 ||
           !(option_given(options, OPT_SPACING) || option_given(options, OPT_START_TIME)) ||
           FAIL_CONFIG(error, "only time slices have times; give --slice too");
}

bool run_simulate(Context *context, Error *error) {
    ennring_beam beam;
    ennring_totals totals;
    return setup_config(context, error) && take_beam(context->options, &beam, error) &&
           !ennring_simulate(context->config, &beam, &context->events, error) &&
           copy_to_output(context, context->events, ENNRING_EVENTS, &totals, error) &&
           print_summary(context->options,
                         json_pack("{sI sI sI sI}", "events", totals.events, "hits", totals.hits,
                                   "true_rings", totals.true_rings, "tracks", totals.tracks),
                         error);
}
