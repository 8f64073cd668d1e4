/* One event as identification sees it: sources of light, and the hits around each. */
#ifndef ENNRING_HOST_IDENTIFY_EVENT_H
#define ENNRING_HOST_IDENTIFY_EVENT_H

#include "core/base/memory.h"
#include "core/data/batch.h"
#include "core/model/detector.h"
#include "core/model/light.h"
#include "core/model/ring_form.h"

/* A hit, or a ring's centre. They are sorted by `key`: the time if times count, and otherwise x. */
typedef struct {
    double key;
    float x, y;
    uint32_t index; /* in the event */
} Place;
typedef ARRAY(Place) Places;

/* A ring of light that a source may have made, in that source's frame. */
typedef struct {
    double x, y, r;
    double expected_r;
    double photons, visible; /* the first on a whole camera */
    double width;
} Circle;

/* A track in one radiator, or a found ring that no track has claimed. Its frame has it in the
 * middle, and is stretched so that its rings are circles. That changes no area, and so no density.
 */
typedef struct {
    const Radiator *radiator; /* NULL without a track */
    double x, y, t;
    double width, centre_variance;
    Shape shape;
    Circle circles[N_SPECIES];
    /* The found ring that may be the track's, or else one that has no track. */
    int32_t claimed; /* its number in the event, or -1 */
    Circle ring;
    double ring_log_prior;
    int32_t nearest;             /* the ring whose centre fits best, whatever its radius, or -1 */
    double reach, area;          /* of the disc that holds its light; the second is the live one */
    double noise;                /* the background that the configuration expects there */
    size_t first, count, n_hits; /* among the Nearby; the last without the spare ones */
} Emitter;

/* The hits around each emitter, in its frame. Each list is filled up to a multiple of
 * LANES with a spare hit, out of the light. */
enum { LANES = 8 };
typedef struct {
    ARRAY(uint32_t) hit;
    ARRAY(float) x, y;
    ARRAY(float) own; /* the light that the emitter is now taken to put there */
} Nearby;

/* A ring that an emitter might claim, and how badly it fits. */
typedef struct {
    double chi2;
    uint32_t emitter, ring;
} Claim;

typedef struct {
    const Detector *detector;
    Batch *batch;
    size_t index, first_ring, first_track;
    bool has_times;
    Places hits, rings, unsorted;
    ARRAY(uint32_t) buckets;
    uint32_t spare_hit;
    ARRAY(uint32_t) tracks;  /* the good ones */
    ARRAY(Emitter) emitters; /* for each of those, one for each radiator; then the rings */
    Nearby nearby;
    ARRAY(float) light, unowned; /* by hit: of all emitters, and the share of it that is none's */
    ARRAY(float) scratch;
    ARRAY(uint8_t) is_claimed; /* by ring */
    ARRAY(Claim) claims;
} Event;

/* places.c: fills the hits and the rings. A hit that is masked or given twice is left out. */
MUST_USE bool sort_places(Event *event, size_t index, Error *error);

/* The first place that may lie within `reach` of an emitter. *last gets the highest such key. */
const Place *first_near(const Event *event, const Places *places, const Emitter *emitter,
                        double reach, double *last);

/* emitters.c: gives each track its status, and lays out the emitters with their hits. */
MUST_USE bool event_lay_out(Event *event, size_t index, Error *error);
void event_free(Event *event);

/* The share of a circle that falls on live cells of the map. */
double visible_share(const Detector *detector, double x, double y, double r);

/* A found ring, in an emitter's frame. */
Circle found_circle(const Event *event, const Emitter *emitter, int32_t ring);

/* circles.c: the light of one circle. */

/* Nearly all of the core lies within so many widths of a circle, and of the tail TAIL_WIDTHS times
 * as far. */
#define CORE_WIDTHS 3.0

/* An emitter's hits, and the light that all else puts on them. */
typedef struct {
    size_t count;
    const float *x, *y, *others;
    double tail_share;
    double evidence; /* of a hit: less than 1 with crosstalk */
} Scene;

/* The variances of a circle's centre and radius: before the hits are seen, or after. */
typedef struct {
    double centre, radius;
} Freedom;

typedef struct {
    double photons; /* the circle's shares of the hits */
    double cost;    /* of its freedom, in log-likelihood */
    Freedom left;
} CircleFit;

/* Fills `light`, with `blur` added to the variance of the width. */
void circle_light(const Scene *around, const Circle *circle, double blur, float *light);

/* What that light adds to the log-likelihood, over `others` and perhaps `more`. */
double circle_gain(const Scene *around, const Circle *circle, const float *light,
                   const float *more);

/* Describes the circle as it is, and moves it by a step toward its shares of the hits. */
CircleFit circle_step(const Scene *around, Circle *circle, Freedom freedom, const float *light);

/* What its shares of the hits say of the optics. `fit` is what circle_step gave of it. */
RingForm circle_form(const Scene *around, const Circle *circle, Freedom freedom, CircleFit fit,
                     const float *light);

#endif
