/* Simulation, and the judging of results. */
#ifndef ENNRING_PUBLIC_ANALYSIS_H
#define ENNRING_PUBLIC_ANALYSIS_H

#include <ennring/finder.h>

ENNRING_BEGIN

typedef struct ennring_beam {
    size_t size;
    int64_t n_events;
    uint32_t seed;  /* below 2^32 - 1; it gives the same collisions with and without slices */
    uint32_t slice; /* the collisions of a time slice; 0: one an event, without times */
    double start_time, spacing; /* of the collisions, in ns */
} ennring_beam;

/* A reader of toy events with truth. Neither argument is kept. */
ENNRING_API ENNRING_MUST_USE int ennring_simulate(const ennring_config *config,
                                                  const ennring_beam *beam, ennring_reader **events,
                                                  ennring_error *error);

/* Found rings, matched with true ones. docs/physics.md defines the terms. */
typedef struct ennring_evaluation ennring_evaluation;

/* Reads both to the end. Findable rings are larger than `min_radius`; a negative one stands for 3
 * cm. */
ENNRING_API ENNRING_MUST_USE int ennring_evaluate(ennring_reader *sample, ennring_reader *results,
                                                  double min_radius,
                                                  ennring_evaluation **evaluation,
                                                  ennring_error *error);

/* The index-th figure's name, which is its JSON field, or NULL past the last. */
ENNRING_API const char *ennring_figure_name(size_t index);

/* A figure, if only rings with a score of `min_score` or more are kept; also "events". It is NaN if
 * the sample cannot give it, or there is none of that name. */
ENNRING_API double ennring_evaluation_figure(const ennring_evaluation *evaluation, const char *name,
                                             double min_score);

ENNRING_API const char *ennring_evaluation_unit(const ennring_evaluation *evaluation);

ENNRING_API void ennring_evaluation_free(ennring_evaluation *evaluation);

/* What a piece of work has measured, as named numbers. docs/commands.md lists them. */
typedef struct ennring_figures ennring_figures;

/* The index-th name, or NULL past the last. *value gets its number. */
ENNRING_API const char *ennring_figures_at(const ennring_figures *figures, size_t index,
                                           double *value);

ENNRING_API void ennring_figures_free(ennring_figures *figures);

/* How well the tracks were identified. It is empty unless the sample has their true species. */
ENNRING_API ENNRING_MUST_USE int ennring_evaluation_particles(const ennring_evaluation *evaluation,
                                                              ennring_figures **figures,
                                                              ennring_error *error);

typedef struct ennring_tuning {
    size_t size;
    const char *const
        *settings; /* "key=value", which stay as given; lengths are in the events' unit */
    size_t n_settings;
    double max_ghosts; /* their share of the rings; default 0.07 */
    double seconds;    /* default: a fixed effort, with which a seed gives the same result on any
                          device */
    double effort;     /* without `seconds`: a factor on that effort */
    uint64_t seed;
    uint64_t fast; /* not 0: give up some rings for a faster search */
    /* Not 0: keep the finder's configuration, and measure only what changes from run to run. */
    uint64_t update;
} ennring_tuning;

/* Makes a configuration for a detector from its events, with or without truth. Of the finder's own
 * configuration it takes the radiators and the mask, and leaves it as it was. *text is an INI file,
 * for ennring_config_parse and ennring_text_free. `figures` may be NULL. Too few events, or no
 * rings in them, give ENNRING_ERROR_FILE. */
ENNRING_API ENNRING_MUST_USE int ennring_tune(ennring_finder *finder, ennring_reader *events,
                                              const ennring_tuning *tuning, char **text,
                                              ennring_figures **figures, ennring_error *error);

typedef struct ennring_difference {
    int64_t event, source, entry;
    char text[256];
} ennring_difference;

/* Set `size`; the library fills the rest. */
typedef struct ennring_comparison {
    size_t size;
    int64_t events, rings, different_events;
    size_t n_differences;
    ennring_difference differences[10]; /* the first few */
} ennring_comparison;

/* Compares the rings and hit lists of two results. With a tolerance of 0 every bit must agree.
 * Otherwise hit lists must still be equal, but rings may change places, lengths and times may
 * differ by the tolerance, and other numbers by that share. A difference is no error. */
ENNRING_API ENNRING_MUST_USE int ennring_compare(ennring_reader *one, ennring_reader *other,
                                                 double tolerance, ennring_comparison *comparison,
                                                 ennring_error *error);

/* The same for what a finder and the reference finder make of some events. */
ENNRING_API ENNRING_MUST_USE int
ennring_compare_with_reference(ennring_finder *finder, ennring_reader *events, double tolerance,
                               ennring_comparison *comparison, ennring_error *error);

ENNRING_END

#endif
