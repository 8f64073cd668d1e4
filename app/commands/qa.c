#include "app/commands/commands.h"
#include "app/console.h"

bool run_qa(Context *context, Error *error) {
    const Options *options = context->options;
    const char *path = option_text(options, OPT_OUTPUT);
    ennring_figures *figures = NULL;
    char *page = NULL;
    const bool ok =
        (options->n_paths == 1 || open_results(options->paths[1], &context->results, error)) &&
        setup_config(context, error) &&
        setup_events(context, 1, ENNRING_EVENTS_WITHOUT_TRUTH, error) &&
        (!path || save_document(context, path, ".html", NULL, error)) &&
        setup_finder(context, (ennring_options){0}, error) &&
        !ennring_qa(context->finder, context->events, context->results, path ? &page : NULL,
                    &figures, error) &&
        (!path || save_document(context, path, ".html", page, error)) &&
        print_summary(options, figures_value(figures), error);
    ennring_figures_free(figures);
    ennring_text_free(page);
    return ok;
}
