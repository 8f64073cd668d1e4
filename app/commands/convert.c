#include "app/commands/commands.h"
#include "app/console.h"
#include "app/progress.h"
#include "app/setup.h"

typedef struct {
    Inputs inputs;
    Output output;
    Batch batch;
    Provenance provenance;
    int64_t n_events, n_hits;
} Convert;

/* A copy without an event's hits would be a loss. */
static bool check_whole(const Convert *convert, Error *error) {
    const Batch *batch = &convert->batch;
    for (size_t event = 0; event < batch->count[EVENTS]; event++)
        if (batch->status[event] != ENNRING_EVENT_GOOD)
            return FAIL_FILE(error, "%s: event %" PRId64 ": %s",
                             convert->inputs.list.items[batch->source[event]].path,
                             batch->id[event], event_status_text(batch->status[event]));
    return true;
}

static bool copy_events(Convert *convert, const Options *options, Error *error) {
    Batch *batch = &convert->batch;
    Progress progress = progress_begin(options);
    do {
        if (!inputs_read(&convert->inputs, batch, COPY_LIMIT, error) ||
            !check_whole(convert, error) || !output_write(&convert->output, batch, error))
            return false;
        convert->n_events += (int64_t)batch->count[EVENTS];
        convert->n_hits += (int64_t)batch->count[HITS];
        progress_show(&progress, convert->inputs.progress, convert->n_events);
    } while (batch->count[EVENTS] > 0);
    progress_end(&progress);
    warn_of_losses(&convert->output, convert->inputs.parts, convert->inputs.unit);
    return true;
}

bool run_convert(const Options *options, Error *error) {
    Convert convert = {0};
    const char *unit_name = option_text(options, OPT_LENGTH_UNIT);
    Unit unit = UNIT_UNKNOWN;
    const bool ok =
        (!unit_name || unit_parse(unit_name, &unit, error)) &&
        setup_inputs(options, EVENT_PARTS, unit, &convert.inputs, error) &&
        (!unit_name || unit == convert.inputs.unit ||
         FAIL_CONFIG(error, "%s is in %s already; --length-unit names a unit, and scales nothing",
                     options->paths[0], unit_symbol(convert.inputs.unit))) &&
        setup_output(options, convert.inputs.parts, &convert.output, error) &&
        copy_events(&convert, options, error) &&
        inputs_describe(&convert.inputs, &convert.provenance, error) &&
        output_commit(&convert.output, &convert.provenance, error) &&
        print_summary(options,
                      json_pack("{sI sI}", "events", convert.n_events, "hits", convert.n_hits),
                      error);
    output_close(&convert.output);
    inputs_close(&convert.inputs);
    batch_free(&convert.batch);
    provenance_free(&convert.provenance);
    return ok;
}
