#include "core/tune/update.h"

#include "core/base/listener.h"
#include "core/tune/camera.h"
#include "core/tune/inspection.h"
#include "core/tune/matches.h"
#include "core/tune/measure.h"
#include "core/tune/optics_fit.h"
#include "core/tune/pixels.h"
#include "core/tune/radiators.h"
#include "core/tune/sample.h"

#include <stdlib.h>

enum { FEWEST_EVENTS_FOR_PIXELS = 10, FEWEST_RINGS = 10 };

/* Seconds of a usual core, for each search of the events. */
#define WORK 2.4

/* Nobody hears its warnings. */
static Inspection *inspect(Study *study, const Batch *events, Error *error) {
    const ennring_listener listener = listener_now();
    Replay replay;
    use_config(study, &study->config);
    replay_init(&replay, events, events->count[EVENTS]);
    replay.source.provenance.unit = study->config.length_unit;
    replay.source.name = "after the update";
    ennring_listen(NULL);
    Inspection *inspection = inspection_open(study->finder, &replay.source, error);
    const bool ok =
        inspection &&
        pipeline_run(study->finder,
                     &(Job){&replay.source, .is_quiet = true, .observer = &inspection->observer},
                     error) &&
        inspection_end(inspection, error);
    ennring_listen(&listener);
    return ok ? inspection : (inspection_close(inspection), NULL);
}

static bool update_dead_areas(Study *study, const Batch *events, FigureList *figures,
                              Error *error) {
    Map *map = &study->config.map;
    bool is_dead[MOST_MAP_CELLS];
    if (map->columns == 0 || study->config.finder.camera_map == 0)
        return figures_add(figures, NAN, "dead_share"), true;
    Inspection *inspection = inspect(study, events, error);
    if (!inspection)
        return false;
    mark_dead_cells(&inspection->activity, &inspection->watch->silence, map, is_dead);
    inspection_close(inspection);
    for (size_t cell = 0; cell < map->columns * map->rows[LAYER_LIVE]; cell++) {
        map->cells[LAYER_DEAD][cell] = is_dead[cell] ? '1' : '0';
        map->rows[LAYER_DEAD] = is_dead[cell] ? map->rows[LAYER_LIVE] : map->rows[LAYER_DEAD];
    }
    figures_add(figures, dead_share(map), "dead_share");
    return true;
}

static bool update_noise(Study *study, const Batch *sample, FigureList *figures, Error *error) {
    FinderKeys *keys = &study->config.finder;
    double loose_hits;
    if (!measure_loose_hits(study, sample, &loose_hits, error))
        return false;
    const double live_share =
        study->config.map.columns > 0 ? 1 - dead_share(&study->config.map) : 1;
    if (keys->loose_hits > 0 && live_share > 0)
        keys->noise_factor =
            CLAMPED((loose_hits / live_share + 1) / (keys->loose_hits + 1), 0.1, 100);
    figures_add(figures, loose_hits, "loose_hits");
    figures_add(figures, keys->loose_hits > 0 ? keys->noise_factor : NAN, "noise_factor");
    return true;
}

/* The rings of a class grow and shrink with those of its radiator. */
static void scale_class(Config *config, size_t index, double factor) {
    RingClass *own = &config->classes[index];
    double *const radii[] = {&own->min_radius, &own->nominal_radius, &own->max_radius};
    double *const shared[] = {&config->finder.min_radius, &config->finder.nominal_radius,
                              &config->finder.max_radius};
    const RingClass before = config_class(config, index);
    const double values[] = {before.min_radius, before.nominal_radius, before.max_radius};
    for (size_t i = 0; i < LENGTH_OF(radii); i++)
        *(index == 0 && (config->n_classes == 0 || isnan(*radii[i])) ? shared[i] : radii[i]) =
            factor * values[i];
    for (size_t i = 0; i < N_QUANTILES; i++)
        own->radii[i] *= factor;
}

static bool start_conditions(Study *study, const Batch *events, Error *error) {
    Config *config = &study->config;
    Pairs pairs = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < config->n_radiators; i++) {
        Peak peak;
        Radiator *radiator = &config->radiators[i];
        const Radiator whole = config_radiator(config, i, config->length_unit);
        ok = match_rings(config, i, events, &pairs, &peak, error);
        radiator->offset_x = whole.offset_x + peak.x;
        radiator->offset_y = whole.offset_y + peak.y;
        radiator->refractive_index = scan_radiator(&pairs, &whole, false, true).refractive_index;
    }
    free(pairs.items);
    return ok && keep_settings(study, config, error);
}

static bool update_radiators(Study *study, const Batch *tracked, FigureList *figures,
                             Error *error) {
    Config *config = &study->config;
    if (tracked->count[TRACKS] == 0 || config->n_radiators == 0)
        return true;
    Radiator given[MOST_RADIATORS];
    memcpy(given, config->radiators, sizeof given);
    OpticsFindings findings;
    Batch *events = find_tracked(study, tracked, error);
    if (!events || !check_momenta(config, events, error) ||
        !start_conditions(study, events, error) ||
        !fit_conditions(study, given, events, &findings, error))
        return false;
    for (size_t i = 0; i < config->n_radiators; i++) {
        Radiator *radiator = &config->radiators[i];
        const RadiatorFindings *own = &findings.radiators[i];
        if (own->rings < FEWEST_RINGS) {
            warn("radiator.%s: too few tracks have light in it, so it stays as it was",
                 radiator->name);
            *radiator = given[i];
            continue;
        }
        scale_class(config, nearest_class(config, &given[i]),
                    cone_of(radiator, 0, 1).r / cone_of(&given[i], 0, 1).r);
        report_conditions(config, i, own, figures);
    }
    return true;
}

/* What an update cannot mend must not pass for mended. */
static bool check_update(Study *study, const Batch *events, Error *error) {
    Inspection *inspection = inspect(study, events, error);
    bool ok = inspection;
    for (Check check = 0; ok && check < N_CHECKS; check++) {
        const char *message = inspection->watch->findings.messages[check];
        const char *mending = strstr(message, MENDING_START);
        if (inspection->watch->findings.verdicts[check] == VERDICT_BAD)
            ok = FAIL(error, ENNRING_ERROR_CONDITIONS,
                      "no one configuration suits these events, so the input is broken, or must be "
                      "divided by --events where it changes. Even %.*s",
                      mending ? (int)(mending - message) : (int)strlen(message), message);
    }
    inspection_close(inspection);
    return ok;
}

bool update_config(Study *study, Source *source, FigureList *figures, Error *error) {
    Config *config = &study->config;
    const ToyKeys toy = config->toy;
    const size_t n_masked = config->n_masked;
    Batch all = {0};
    Batch events = {0};
    Batch sample = {0};
    Batch tracked = {0};
    config->map.rows[LAYER_DEAD] = 0;
    bool ok = keep_settings(study, config, error) && load_events(source, &all, error) &&
              (all.count[HITS] > 0 || FAIL_FILE(error, "there are no hits"));
    all.parts &= ~(unsigned)TRUTH_PARTS;
    ok = ok && take_sample(config, &all, &sample, error) &&
         (sample.count[EVENTS] < FEWEST_EVENTS_FOR_PIXELS || measure_pixels(study, &sample, error));
    config->toy = toy;
    ok = ok &&
         (sample.count[HITS] > 0 ||
          FAIL_FILE(error, "no burst of hits is large enough for a ring")) &&
         count_neighbours(study, &sample, error);
    if (ok) {
        const double share =
            WORK * study->effort / estimated_cost(study, config) / (double)sample.count[EVENTS];
        ok = take_events(&all, 0, share * (double)all.count[EVENTS], &events, error);
        figures_add(figures, (double)events.count[EVENTS], "events");
        figures_add(figures, (double)config->n_masked, "hot_pixels");
        figures_add(figures, (double)(config->n_masked - n_masked), "new_hot_pixels");
    }
    ok = ok && update_dead_areas(study, &events, figures, error) &&
         update_noise(study, &sample, figures, error) && take_tracked(&events, &tracked, error) &&
         update_radiators(study, &tracked, figures, error) && keep_settings(study, config, error) &&
         check_update(study, &events, error);
    Batch *const batches[] = {&all, &events, &sample, &tracked};
    for (size_t i = 0; i < LENGTH_OF(batches); i++)
        batch_free(batches[i]);
    return ok;
}
