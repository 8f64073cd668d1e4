#include "app/commands/commands.h"
#include "app/console.h"

#include <strings.h>

/* The other settings are for the result, and need not suit the base. */
static bool load_base(Context *context, Error *error) {
    static const char UNIT[] = "length_unit";
    const Words *settings = &context->options->values[OPT_SET];
    const char *unit = NULL;
    for (size_t i = 0; i < settings->count; i++)
        unit = strncasecmp(settings->items[i], UNIT, strlen(UNIT)) == 0 ? settings->items[i] : unit;
    const char *base = option_text(context->options, OPT_CONFIG);
    if (base)
        return !ennring_config_load(base, &unit, unit != NULL, &context->config, error);
    return !ennring_config_parse("", &unit, unit != NULL, &context->config, error);
}

static bool check_update(const Options *options, Error *error) {
    static const OptionId OF_THE_SEARCH[] = {OPT_MAX_GHOSTS, OPT_SECONDS, OPT_FAST};
    for (size_t i = 0; i < LENGTH_OF(OF_THE_SEARCH); i++)
        if (option_given(options, OF_THE_SEARCH[i]))
            return FAIL_CONFIG(error, "--update leaves the search alone, so it takes no --%s",
                               OPTIONS[OF_THE_SEARCH[i]].name);
    return option_given(options, OPT_CONFIG) ||
           FAIL_CONFIG(error, "--update needs the --config that it is to update");
}

bool run_tune(Context *context, Error *error) {
    const Options *options = context->options;
    const char *path = option_text(options, OPT_OUTPUT);
    ennring_tuning tuning = {sizeof tuning, options->values[OPT_SET].items,
                             .n_settings = options->values[OPT_SET].count};
    ennring_figures *figures = NULL;
    char *text = NULL;
    int64_t seed = 1;
    bool ok = option_number(options, OPT_MAX_GHOSTS, 1e-4, &tuning.max_ghosts, error) &&
              option_number(options, OPT_SECONDS, 0.1, &tuning.seconds, error) &&
              option_number(options, OPT_EFFORT, 0.001, &tuning.effort, error) &&
              option_integer(options, OPT_SEED, 0, UINT32_MAX - 1, &seed, error);
    tuning.fast = option_given(options, OPT_FAST);
    tuning.update = option_given(options, OPT_UPDATE);
    tuning.seed = (uint64_t)seed;
    ok = ok && (!tuning.update || check_update(options, error)) && load_base(context, error) &&
         setup_events(context, options->n_paths, ENNRING_EVENTS, error) &&
         save_document(context, path, ".ini", NULL, error) &&
         setup_finder(context, (ennring_options){0}, error) &&
         !ennring_tune(context->finder, context->events, &tuning, &text, &figures, error) &&
         save_document(context, path, ".ini", text, error) &&
         print_summary(
             options,
             with_fields(json_pack("{ss}", "length_unit",
                                   ennring_reader_provenance(context->events)->length_unit),
                         figures_value(figures)),
             error);
    ennring_figures_free(figures);
    ennring_text_free(text);
    return ok;
}
