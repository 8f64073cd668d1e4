#include "app/commands/commands.h"
#include "app/console.h"

bool run_merge(Context *context, Error *error) {
    const Options *options = context->options;
    ennring_totals totals;
    return !ennring_reader_merge((const char *const *)options->paths, options->n_paths,
                                 &context->results, error) &&
           copy_to_output(context, context->results, ENNRING_RESULTS, &totals, error) &&
           print_summary(options,
                         json_pack("{sI sI sI}", "parts", (json_int_t)options->n_paths, "events",
                                   totals.events, "rings", totals.rings),
                         error);
}
