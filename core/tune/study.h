/* A study of some events, as `tune` and `qa` make: a borrowed finder, the configuration that is
 * being measured, and the work done. */
#ifndef ENNRING_TUNE_STUDY_H
#define ENNRING_TUNE_STUDY_H

#include "core/model/warp.h"
#include "core/run/pipeline.h"
#include "core/tune/noise_map.h"
#include "core/tune/numbers.h"

#include <ennring/analysis.h>
#include <gsl/gsl_randist.h>

/* The effort that the user's factor multiplies. */
#define DEFAULT_EFFORT 0.625

/* From this effort on, the survey is whole, and the care is at least LEAST_CARE. */
#define FULL_EFFORT (0.1 * DEFAULT_EFFORT)

/* A min_score that keeps every candidate. */
#define NO_CUT (-1e6)

/* Until they are measured, rings are taken to be nearly circles. */
#define FIRST_ELLIPTICITY 0.01

typedef struct {
    Finder *finder;
    ennring_tuning options;
    Config config, lent_config;
    ennring_options lent_options;
    gsl_rng *random;
    double pitch, widest_pitch; /* of the finest and the coarsest pixels; 0 if there are none */
    double nearby_share;        /* of the pixels nearby, that the gaps between tubes leave */
    double hits_an_event;
    Numbers neighbours; /* a hit's mean number of others within 2^(i / 2) times `nearest` */
    double nearest;
    NoiseMap noise;
    bool has_exact_truth; /* it learns from its own toy, whose circles cannot be wrong */
    double effort;        /* in units of UNIT_WORK */
    double care; /* the effort of the steps that the result depends on most: the toy, the score and
                    the cut */
    double work_done, search_seconds; /* work is in seconds of a usual core, by estimated_cost */
    double start;
    int64_t n_searched;
} Study;

/* Borrows a finder, and takes its configuration in the unit of the events. study_close gives the
 * finder back as it was. */
MUST_USE Study *study_open(Finder *finder, const Source *events, ennring_tuning options,
                           Error *error);
void study_close(Study *study);

/* Seconds of a usual core for each event. It is a formula, so that no clock enters a result. */
double estimated_cost(const Study *study, const Config *config);
double work_left(const Study *study);
MUST_USE bool count_neighbours(Study *study, const Batch *events, Error *error);

/* Gives the finder a copy of it. */
void use_config(Study *study, const Config *config);

/* The results have PART_FEATURES. */
MUST_USE bool find_with(Study *study, const Config *config, const Batch *events, Batch *results,
                        Error *error);

/* The same, with another min_score. */
MUST_USE bool find_above(Study *study, const Config *config, double cut, const Batch *events,
                         Batch *results, Error *error);

/* A view of about `count` events from `first` on, or of the last such. */
MUST_USE bool take_events(const Batch *events, size_t first, double count, Batch *view,
                          Error *error);

MUST_USE bool simulate_events(Study *study, const Config *config, size_t count, Batch *events,
                              Error *error);

/* Puts back what the user has fixed, and checks the keys. */
MUST_USE bool keep_settings(const Study *study, Config *config, Error *error);
bool is_fixed(const Study *study, const char *key);
bool is_radiator_key_fixed(const Study *study, const Radiator *radiator, const char *key);

#endif
