/* What the steps of `tune` share. docs/configuration.md describes them. */
#ifndef ENNRING_ANALYSIS_TUNE_TUNER_H
#define ENNRING_ANALYSIS_TUNE_TUNER_H

#include "core/analysis/evaluate.h"
#include "core/analysis/figures.h"
#include "core/run/pipeline.h"

#include <gsl/gsl_randist.h>

typedef ARRAY(double) Numbers;

/* Sorts the numbers. With none it gives NaN. */
double quantile(Numbers *numbers, double share);

typedef struct {
    Finder *finder;
    ennring_tuning wish;
    Config config, lent_config;
    ennring_options lent_options;
    gsl_rng *random;
    double pitch;         /* 0 if the hits lie on no pixels */
    const Config *judged; /* if not NULL, what finds the rings while `config` is measured */
    bool has_times, has_truth;
    double hits_an_event;
    Numbers neighbours; /* a hit's mean number of others within 2^(i / 2) times `nearest` */
    double nearest;
    double effort;                    /* 1 by default */
    double work_done, search_seconds; /* work is in seconds of a usual core, by estimated_cost */
    double start;
    int64_t n_searched;
    Batch tracked; /* some events as they came, if they have tracks */
    FigureList figures;
} Tuner;

/* Borrows a finder, and takes its configuration in the unit of the events. tuner_close gives the
 * finder back as it was, and leaves the figures to the caller. */
MUST_USE Tuner *tuner_open(Finder *finder, const Source *events, ennring_tuning wish, Error *error);
void tuner_close(Tuner *tuner);

/* work.c: runs of the finder, and what they cost. */

/* Seconds of a usual core for each event. It is a formula, so that no clock enters a result. */
double estimated_cost(const Tuner *tuner, const Config *config);
double work_left(const Tuner *tuner);
MUST_USE bool count_neighbours(Tuner *tuner, const Batch *events, Error *error);

/* The results have PART_FEATURES. */
MUST_USE bool find_with(Tuner *tuner, const Config *config, const Batch *events, Batch *results,
                        Error *error);

/* A view of about `count` events from `first` on, or of the last such. */
MUST_USE bool take_events(const Batch *events, size_t first, double count, Batch *view,
                          Error *error);

MUST_USE bool simulate_events(Tuner *tuner, const Config *config, size_t count, Batch *events,
                              Error *error);

/* Leaves a simulation that makes nothing but what will be measured. */
void clear_simulation(Config *config);

/* Puts back what the user has fixed, and checks the keys. */
MUST_USE bool keep_settings(const Tuner *tuner, Config *config, Error *error);
bool is_fixed(const Tuner *tuner, const char *key);

/* sample.c: the events, in the form that the other steps take. */

/* Reads enough good events, and cuts those with times into bursts. */
MUST_USE bool load_sample(Tuner *tuner, Source *source, Batch *events, Error *error);

/* An empty batch for events like those, and a true ring of one batch appended to another. */
MUST_USE bool start_like(Batch *batch, const Batch *model, Error *error);
MUST_USE bool copy_true_ring(const Batch *from, size_t ring, Batch *to, Error *error);

/* Copies the hits for which `is_dropped` is 0, with their truth. */
MUST_USE bool drop_hits(const Batch *events, const uint8_t *is_dropped, Batch *kept, Error *error);

/* Events of as many hits, each drawn from any event: the occupancy stays, and the rings go. */
MUST_USE bool mix_hits(const Batch *events, gsl_rng *random, Batch *mixed, Error *error);

/* Draws for each hit one of the true circles that may have made it, or noise. */
MUST_USE bool label_by_circles(const Tuner *tuner, Batch *events, Error *error);

/* The true rings, as results with the highest score. */
MUST_USE bool rings_of_truth(const Batch *events, Batch *results, Error *error);

/* camera.c: pitch, hot pixels and live area. It takes the hot pixels out of the events. */
MUST_USE bool measure_camera(Tuner *tuner, Batch *events, Error *error);

/* Fills a layer of the map with the smoothed density of some points. */
MUST_USE bool map_points(Map *map, Layer layer, const Numbers *x, const Numbers *y, Error *error);

double live_area(const Map *map);

/* survey.c: finds the rings' sizes without truth, and gives the classes of `config`. */
MUST_USE bool survey_rings(Tuner *tuner, const Batch *events, Error *error);

/* classes.c */
MUST_USE bool divide_into_classes(Tuner *tuner, Numbers *radii, Numbers *widths, Error *error);

void set_radii(Config *config, size_t index, double low, double nominal, double high,
               double spread);

/* The class whose range holds a radius, or MOST_CLASSES. */
size_t class_of_radius(const Config *config, double r);

/* measure.c: what the rings of some events, found or true, and the hits that they leave, are like.
 */
typedef struct {
    double rings; /* an event */
    double radii[N_QUANTILES],
        brightness[N_QUANTILES]; /* the second in hits at the nominal radius */
    double low_radius, high_radius, slope, width;
} ClassMeasures;

typedef struct {
    ClassMeasures classes[MOST_CLASSES];
    double tail_share, ellipticity;
    double loose_hits, doubles, clusters,
        cluster_hits;         /* hits in no ring, and their groups, an event */
    double at_centre, around; /* those hits, for each ring */
    size_t n_rings;
} Measures;

/* With `map`, its layers of background and centres are filled too. */
MUST_USE bool measure_rings(Tuner *tuner, const Batch *events, const Batch *results,
                            Measures *measures, Map *map, Error *error);

/* widths.c: the width, tails and ellipticity of the brighter rings. `is_listed` is by hit. */
void measure_widths(const Config *config, const Batch *events, const Batch *results,
                    const uint8_t *is_listed, Measures *measures);

/* The class of a ring that is taken to be real, or MOST_CLASSES. */
size_t class_of_ring(const Config *config, const Batch *results, size_t ring);

/* model.c: from the measures to the keys. */
MUST_USE bool adopt_measures(Tuner *tuner, const Batch *events, const Batch *results, Error *error);

/* Corrects the keys of the simulation until the finder sees in it what it sees in the events. */
MUST_USE bool match_simulation(Tuner *tuner, const Batch *events, int turns, Error *error);

/* judge.c: how well a configuration does on events with truth. */
typedef struct {
    double value, cut; /* at the best cut on the score that keeps to the ghosts allowed */
} Merit;

MUST_USE bool judge_results(const Batch *events, const Batch *results, Evaluation *evaluation,
                            Error *error);
MUST_USE bool judge_config(Tuner *tuner, const Config *config, const Batch *events, Merit *merit,
                           Error *error);

/* A found ring's features, and whether the truth has such a ring. */
typedef struct {
    float inputs[N_FEATURES];
    float is_real;
} Example;

typedef ARRAY(Example) Examples;

/* network.c: gives a configuration a score, learned from `steps` draws. It uses up the examples. */
MUST_USE bool fit_network(Examples *examples, size_t steps, gsl_rng *random, Config *config,
                          Error *error);

/* training.c: the rings of some events with truth, and of varied copies of those. */
MUST_USE bool add_examples(Tuner *tuner, const Batch *events, Examples *examples, Error *error);

/* Trains the score on as many of the events as that work allows. */
MUST_USE bool train_score(Tuner *tuner, const Batch *events, double work, size_t steps,
                          Error *error);

/* search.c: these improve the keys of the search, for so much work. */
MUST_USE bool choose_effort(Tuner *tuner, const Batch *events, double work, Error *error);
MUST_USE bool improve_keys(Tuner *tuner, const Batch *events, double work, double step,
                           Error *error);

/* radiators.c: measures each radiator with the tracks, and reports what contradicts its keys. */
MUST_USE bool measure_radiators(Tuner *tuner, Error *error);

/* tune.c */
MUST_USE bool tune(Tuner *tuner, Source *source, Error *error);

#endif
