/* It searches at many scales of radius and width, in the events and in scrambled copies. The scale
 * with the greatest excess holds rings; their hits are taken out, and the rest is searched again.
 */
#include "core/tune/survey.h"

#include "core/config/preset.h"
#include "core/tune/camera.h"
#include "core/tune/classes.h"
#include "core/tune/sample.h"
#include "kernels/score.h"

#include <stdlib.h>

enum { MOST_TURNS = 5, FEWEST_CLEAR_HITS = 7, MOST_STEPS = 32 };

/* All scales are tried on some hits, and the best few on so many times more. The classes must not
 * depend on the effort, so only one below FULL_EFFORT saves on that. */
enum { SCANNED_HITS = 12000, FINALISTS = 4, CONFIRMED_OVER_SCANNED = 10 };

#define RADIUS_STEP 1.4
#define WIDTH_STEP 2.2

/* A clear ring has this score, and counts by what it gains beyond the second. */
#define CLEAR_SCORE 10
#define CLEAR_GAIN 12

/* A scale holds rings if the events have so many times what chance gives, and so many errors more.
 * A later one also needs this share of the rings before it. */
#define OVER_CHANCE 1.6
#define SURE_ERRORS 5.0
#define LEAST_SHARE 0.03

/* Sums over the clear rings. */
typedef struct {
    double gain, squares, rings, hits;
} Yield;

typedef struct {
    int step;
    double r, width;
    double excess;              /* of the gain, over OVER_CHANCE times chance's */
    double errors, rings, hits; /* over chance's */
} Scale;

typedef struct {
    Study *study;
    Config config;
    Batch events, few, scrambled, results; /* the second is a view of the first */
    bool is_taken[MOST_STEPS];
    double n_rings; /* over chance, at the scales that are taken */
    Numbers radii, widths;
} Survey;

/* A cluster is not hollow, a piece of another ring is one short arc, and a circle through several
 * clusters fills few sectors. */
static bool is_clear(const Batch *results, size_t ring) {
    return results->score[ring] > CLEAR_SCORE && results->n_hits[ring] >= FEWEST_CLEAR_HITS &&
           results->feature_gap[ring] < 0.5 && results->feature_sectors[ring] > 0.72;
}

static double clear_gain(const Batch *results, size_t ring) {
    return fmax(pow(results->feature_gain[ring], 2) - CLEAR_GAIN, 0);
}

static bool search(Survey *survey, Scale scale, const Batch *events, Yield *yield, Error *error) {
    const Batch *results = &survey->results;
    FinderKeys *keys = &survey->config.finder;
    keys->hit_sigma = scale.width;
    keys->noise_density = CLAMPED(0.2 * survey->study->hits_an_event * scale.width * scale.width /
                                      live_area(&survey->study->config.map),
                                  1e-6, 1);
    set_radii(&survey->config, 0, scale.r / RADIUS_STEP, scale.r, scale.r * 1.25, 1);
    *yield = (Yield){0};
    if (!find_with(survey->study, &survey->config, events, &survey->results, error))
        return false;
    for (size_t ring = 0; ring < results->count[RINGS]; ring++) {
        const double gain = clear_gain(results, ring);
        if (is_clear(results, ring))
            *yield = (Yield){yield->gain + gain, yield->squares + gain * gain, yield->rings + 1,
                             yield->hits + results->n_hits[ring]};
    }
    return true;
}

/* A scale that cannot have an excess of `least` is left with none. */
static bool weigh(Survey *survey, const Batch *events, double least, Scale *scale, Error *error) {
    Yield seen;
    Yield chance;
    scale->excess = scale->errors = 0;
    if (!search(survey, *scale, events, &seen, error))
        return false;
    if (seen.gain <= least)
        return true;
    if (!scramble_hits(events, scale->r, survey->study->random, &survey->scrambled, error) ||
        !search(survey, *scale, &survey->scrambled, &chance, error))
        return false;
    scale->excess = seen.gain - OVER_CHANCE * chance.gain;
    scale->errors = (seen.gain - chance.gain) / sqrt(seen.squares + chance.squares);
    scale->rings = seen.rings - chance.rings;
    scale->hits = seen.hits - chance.hits;
    return true;
}

/* Without pixels, nothing bounds the width from below but the radius. */
static bool scan(Survey *survey, Scale finalists[FINALISTS], Error *error) {
    const ToyKeys *camera = &survey->study->config.toy;
    const double pitch = survey->study->pitch;
    const double size = fmax(camera->camera_max_x - camera->camera_min_x,
                             camera->camera_max_y - camera->camera_min_y);
    const double smallest = pitch > 0 ? fmax(3 * pitch, size / 1000) : size / 300;
    for (int step = 0; smallest * pow(RADIUS_STEP, step) < 0.6 * size; step++) {
        const double r = smallest * pow(RADIUS_STEP, step);
        const double narrowest = fmax(0.42 * pitch, r / 200);
        for (int wider = 0; !survey->is_taken[step] &&
                            narrowest * pow(WIDTH_STEP, wider) <= (wider ? r / 10 : r / 6);
             wider++) {
            Scale scale = {.step = step, .r = r, .width = narrowest * pow(WIDTH_STEP, wider)};
            if (!weigh(survey, &survey->few, finalists[FINALISTS - 1].excess, &scale, error))
                return false;
            for (Scale *place = finalists; place < finalists + FINALISTS; place++) {
                const Scale held = *place;
                if (scale.excess > held.excess)
                    *place = scale, scale = held;
            }
        }
    }
    return true;
}

/* Its radius is 0 if no scale holds rings. */
static bool find_best_scale(Survey *survey, Scale *best, Error *error) {
    Scale finalists[FINALISTS] = {0};
    *best = (Scale){0};
    bool ok = batch_view(&survey->few, &survey->events, 0, survey->few.count[EVENTS], error) &&
              scan(survey, finalists, error);
    for (Scale *scale = finalists; ok && scale < finalists + FINALISTS && scale->r > 0; scale++) {
        ok = weigh(survey, &survey->events, best->excess, scale, error);
        if (scale->errors > SURE_ERRORS && scale->excess > best->excess &&
            scale->rings > LEAST_SHARE * survey->n_rings)
            *best = *scale;
    }
    return ok;
}

static bool take_out_rings(Survey *survey, Scale scale, Error *error) {
    const Batch *results = &survey->results;
    uint8_t *is_taken = memory_new(survey->events.count[HITS], 1, error);
    Yield yield;
    bool ok = is_taken && search(survey, scale, &survey->events, &yield, error);
    for (size_t event = 0; ok && event < results->count[EVENTS]; event++) {
        for (int64_t ring = results->ring_offsets[event];
             ok && ring < results->ring_offsets[event + 1]; ring++) {
            ok = !is_clear(results, (size_t)ring) || clear_gain(results, (size_t)ring) == 0 ||
                 (ARRAY_PUSH(survey->radii, results->ring_r[ring], error) &&
                  ARRAY_PUSH(survey->widths, scale.width, error));
            for (int64_t i = results->member_offsets[ring];
                 results->score[ring] > CLEAR_SCORE && i < results->member_offsets[ring + 1]; i++)
                is_taken[survey->events.hit_offsets[event] + results->member[i]] = true;
        }
    }
    Batch rest = {0};
    ok = ok && drop_hits(&survey->events, is_taken, &rest, error);
    batch_free(&survey->events);
    survey->events = rest;
    survey->is_taken[scale.step] = true;
    survey->n_rings += scale.rings;
    free(is_taken);
    return ok;
}

/* Scrambled hits may leave the live area, so both searches go without the map. */
static Survey *survey_open(Study *study, Error *error) {
    Survey *survey = memory_new(1, sizeof *survey, error);
    if (!survey)
        return NULL;
    survey->study = study;
    Config *config = &survey->config;
    if (!preset_from_text(config, "", 0, error))
        return free(survey), NULL;
    config_convert(config, study->config.length_unit);
    FinderKeys *keys = &config->finder;
    keys->rounds = keys->final_refits = 2;
    keys->first_seeds = keys->seeds = 10;
    keys->price_slope = keys->photon_pull = 0;
    keys->ellipticity = FIRST_ELLIPTICITY;
    keys->local_background = 0.6;
    keys->min_gain = 8;
    keys->min_score = EVEN_SCORE;
    return survey;
}

static void survey_close(Survey *survey) {
    if (!survey)
        return;
    Batch *const batches[] = {&survey->events, &survey->few, &survey->scrambled, &survey->results};
    for (size_t i = 0; i < LENGTH_OF(batches); i++)
        batch_free(batches[i]);
    free(survey->radii.items);
    free(survey->widths.items);
    free(survey);
}

static double scanned_events(const Study *study, double size) {
    enum { FEWEST = 8 };
    return size *
           fmax(SCANNED_HITS * CLAMPED(study->effort / FULL_EFFORT, 0.4, 1) / study->hits_an_event,
                FEWEST);
}

static bool take_sample_of(Survey *survey, const Batch *events, double size, Error *error) {
    const double count = scanned_events(survey->study, size);
    return take_events(events, 0, CONFIRMED_OVER_SCANNED * count, &survey->few, error) &&
           drop_hits(&survey->few, NULL, &survey->events, error) &&
           take_events(&survey->events, 0, count, &survey->few, error);
}

/* Rare rings get a second look, at more events. */
bool survey_rings(Study *study, const Batch *events, Error *error) {
    enum { SECOND_LOOK = 5 };
    Survey *survey = survey_open(study, error);
    Scale best = {0};
    bool ok =
        survey && take_sample_of(survey, events, 1, error) && find_best_scale(survey, &best, error);
    if (ok && best.r == 0 && survey->few.count[EVENTS] < events->count[EVENTS])
        ok = take_sample_of(survey, events, SECOND_LOOK, error) &&
             find_best_scale(survey, &best, error);
    if (ok && best.r == 0)
        ok = FAIL_FILE(error, "no rings were found: at no radius do the events hold clearly more "
                              "than copies of them with scrambled hits do");
    for (int turn = 1; ok && best.r > 0 && turn <= MOST_TURNS; turn++) {
        ok = take_out_rings(survey, best, error) &&
             (turn == MOST_TURNS || find_best_scale(survey, &best, error));
    }
    ok = ok && divide_into_classes(study, &survey->radii, &survey->widths, error);
    survey_close(survey);
    return ok;
}

/* Only rings that are at least as common as the found ones matter here. */
#define SIGHTING_SIZE 0.5

double sighted_events(const Study *study) {
    return CONFIRMED_OVER_SCANNED * scanned_events(study, SIGHTING_SIZE);
}

bool sight_rings(Study *study, const Batch *events, Sighting *sighting, Error *error) {
    Survey *survey = survey_open(study, error);
    Scale best = {0};
    const bool ok = survey && take_sample_of(survey, events, SIGHTING_SIZE, error) &&
                    find_best_scale(survey, &best, error) &&
                    (best.r == 0 || take_out_rings(survey, best, error));
    *sighting = ok && best.r > 0 ? (Sighting){quantile(&survey->radii, 0.5),
                                              best.hits / (double)survey->events.count[EVENTS]}
                                 : (Sighting){0};
    survey_close(survey);
    return ok;
}
