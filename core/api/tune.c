#include "core/tune/tune.h"
#include "core/base/call.h"
#include "core/config/printing.h"
#include "core/tune/update.h"

#include <stdlib.h>

#define DEFAULT_MAX_GHOSTS 0.07

static bool write_config(const Config *config, const FigureList *measured, bool is_update,
                         char **text, Error *error) {
    TextStream printed;
    if (!text_begin(&printed, error))
        return false;
    fprintf(printed.stream,
            "; %s by `ennring tune`. The file defaults.ini explains each key. It measured%s:\n",
            is_update ? "Updated" : "Made", is_update ? "" : " and expects");
    for (const NamedFigure *figure = measured->list.items;
         figure < measured->list.items + measured->list.count; figure++)
        if (!isnan(figure->value))
            fprintf(printed.stream, ";   %-35s %.6g\n", figure->name, figure->value);
    config_print(config, is_update ? DBL_DIG : 7, printed.stream);
    return text_end(&printed, true, text, error);
}

static bool run(Finder *finder, Source *events, const ennring_tuning *given, char **text,
                FigureList **figures, Error *error) {
    ennring_tuning options = {0};
    if (!struct_adopt(&options, sizeof options, given, SIZE_UP_TO(ennring_tuning, fast), error))
        return false;
    if (!(options.max_ghosts >= 0 && options.max_ghosts < 1 && options.seconds >= 0 &&
          options.effort >= 0 && options.effort <= 1000))
        return FAIL_CONFIG(error, "max_ghosts must be a share between 0 and 1, seconds not "
                                  "negative, and effort from 0 to 1000");
    options.max_ghosts = options.max_ghosts > 0 ? options.max_ghosts : DEFAULT_MAX_GHOSTS;
    Study *study = study_open(finder, events, options, error);
    if (!study)
        return false;
    FigureList measured = {0};
    bool ok = ((options.update ? update_config : tune)(study, events, &measured, error) ||
               FAIL_IN(error, "%s", events->name)) &&
              write_config(&study->config, &measured, options.update, text, error);
    ok = figures_hand_over(&measured, ok, figures, error);
    study_close(study);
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
