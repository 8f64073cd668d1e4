#include "core/analysis/tune/tuner.h"
#include "core/base/call.h"
#include "core/method/preset.h"

#include <stdlib.h>

#define DEFAULT_MAX_GHOSTS 0.07

/* All but the radiators and the mask starts anew. */
static bool start_config(Tuner *tuner, Error *error) {
    Config *config = &tuner->config;
    const Config given = *config;
    if (!preset_from_text(config, "", 0, error))
        return false;
    config_convert(config, given.length_unit);
    memcpy(config->radiators, given.radiators, sizeof given.radiators);
    memcpy(config->mask, given.mask, sizeof given.mask);
    config->n_radiators = given.n_radiators;
    config->n_masked = given.n_masked;
    config->finder.mask_radius = given.finder.mask_radius;
    clear_simulation(config);
    config->finder.ellipticity = 0.01;
    return keep_settings(tuner, config, error);
}

static bool write_config(const Tuner *tuner, char **text, Error *error) {
    TextStream printed;
    if (!text_begin(&printed, error))
        return false;
    fputs("; Made by `ennring tune`. The file defaults.ini explains each key. It measured and "
          "expects:\n",
          printed.stream);
    for (const NamedFigure *figure = tuner->figures.list.items;
         figure < tuner->figures.list.items + tuner->figures.list.count; figure++)
        if (!isnan(figure->value))
            fprintf(printed.stream, ";   %-32s%.6g\n", figure->name, figure->value);
    config_print(&tuner->config, 7, printed.stream);
    return text_end(&printed, true, text, error);
}

static bool run(Finder *finder, Source *events, const ennring_tuning *given, char **text,
                FigureList **figures, Error *error) {
    ennring_tuning wish = {0};
    if (!struct_adopt(&wish, sizeof wish, given, SIZE_UP_TO(ennring_tuning, fast), error))
        return false;
    if (!(wish.max_ghosts >= 0 && wish.max_ghosts < 1 && wish.seconds >= 0 && wish.effort >= 0 &&
          wish.effort <= 1000))
        return FAIL_CONFIG(error, "max_ghosts must be a share between 0 and 1, seconds not "
                                  "negative, and effort from 0 to 1000");
    wish.max_ghosts = wish.max_ghosts > 0 ? wish.max_ghosts : DEFAULT_MAX_GHOSTS;
    Tuner *tuner = tuner_open(finder, events, wish, error);
    if (!tuner)
        return false;
    bool ok = start_config(tuner, error) &&
              (tune(tuner, events, error) || FAIL_IN(error, "%s", events->name)) &&
              write_config(tuner, text, error);
    ok = figures_hand_over(&tuner->figures, ok, figures, error);
    tuner_close(tuner);
    if (!ok) {
        free(*text);
        *text = NULL;
    }
    return ok;
}

int ennring_tune(ennring_finder *finder, ennring_reader *events, const ennring_tuning *tuning,
                 char **text, ennring_figures **figures, ennring_error *error) {
    RETURN_CALL(CLEARED(text, cause) && (!figures || CLEARED(figures, cause)) &&
                GIVEN(finder, cause) && GIVEN(events, cause) &&
                run(finder, events, tuning, text, figures, cause));
}
