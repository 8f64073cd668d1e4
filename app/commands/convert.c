#include "app/commands/commands.h"
#include "app/console.h"

bool run_convert(Context *context, Error *error) {
    ennring_totals totals;
    return setup_events(context, context->options->n_paths, ENNRING_EVENTS, error) &&
           copy_to_output(context, context->events, ENNRING_EVENTS, &totals, error) &&
           print_summary(context->options,
                         json_pack("{sI sI}", "events", totals.events, "hits", totals.hits), error);
}
