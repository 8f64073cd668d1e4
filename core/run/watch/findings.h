/* The checks of a run against its configuration, and what they have found. */
#ifndef ENNRING_RUN_WATCH_FINDINGS_H
#define ENNRING_RUN_WATCH_FINDINGS_H

#include "core/data/batch.h"
#include "core/model/detector.h"

/* Its name, and what it asks. */
#define CHECKS(X)                                                                                  \
    X(units, "Are lengths, times and momenta in the units that they are taken to be in?")          \
    X(map, "Do the hits lie on the camera's map?")                                                 \
    X(rings, "Are rings found, at an occupancy that the configuration knows?")                     \
    X(hot_pixels, "Are all hot pixels masked?")                                                    \
    X(dead_areas, "Are all dead areas known?")                                                     \
    X(tracks, "Do the tracks belong to the hits?")                                                 \
    X(offsets, "Are the rings centred where the tracks point?")                                    \
    X(index, "Do the radii fit the refractive index?")                                             \
    X(steadiness, "Do the rings' radius and photons stay the same along the run?")

#define CHECK_INDEX(name, question) CHECK_##name,
typedef enum { CHECKS(CHECK_INDEX) N_CHECKS } Check;

/* With a bad one, results would be wrong. */
typedef enum { VERDICT_NONE, VERDICT_GOOD, VERDICT_DOUBTFUL, VERDICT_BAD } CheckVerdict;

/* Some events of one input, by their entries in it. */
typedef struct {
    int64_t first, last;
} Span;

typedef struct {
    const Config *config;
    const Detector *detector;
    bool is_lenient;
    const char *input; /* the present one's name */
    bool is_file;
    CheckVerdict verdicts[N_CHECKS]; /* the worst so far, and its first message */
    char messages[N_CHECKS][sizeof(Error)];
    CheckVerdict told[N_CHECKS]; /* the worst that was warned of in the present input */
} Findings;

void note_good(Findings *findings, Check check);

/* The command that a message ends with. */
#define MENDING_START ". To mend it: "
typedef enum { MEND_NOTHING, MEND_BY_UPDATE, MEND_BY_TUNING } Mending;

/* A bad verdict is an error unless the watch is lenient. Anything else is a warning, once for each
 * input. */
MUST_USE bool note_finding(Findings *findings, Check check, CheckVerdict verdict, Span span,
                           Mending mending, Error *error, const char *format, ...)
    PRINTF_LIKE(7, 8);

/* Results that are read from a file may say anything. */
static inline bool is_identified(const Batch *batch, size_t track) {
    return batch->track_status[track] == ENNRING_TRACK_GOOD &&
           species_of(batch->best[track]) < N_SPECIES;
}

/* Consecutive events of a batch that are of one input. The batch has their hits and their results.
 */
typedef struct {
    const Batch *batch;
    size_t first, end;
} Run;

#endif
