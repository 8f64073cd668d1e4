/* Trains the score, on the events and on varied copies of them. A network says anything of rings
 * unlike all that it has seen, so the copies are more crowded, brighter, or off the map. */
#include "core/tune/training.h"

#include "core/tune/judge.h"
#include "core/tune/sample.h"
#include "kernels/score.h"

#include <stdlib.h>

enum { FIRST_FEATURE = COLUMN_COUNT - N_FEATURES };
_Static_assert((int)FIRST_FEATURE == COLUMN_feature_gain, "the features are the last columns");

typedef struct {
    const Config *config;
    gsl_rng *random;
    const Batch *events;
    Batch made;
} Variation;

static bool add_hit(Batch *batch, double x, double y, int32_t label, Error *error) {
    const size_t row = batch->count[HITS];
    if (!batch_resize(batch, HITS, row + 1, error))
        return false;
    batch->x[row] = (float)x;
    batch->y[row] = (float)y;
    batch->label[row] = label;
    return true;
}

/* Lays an event, moved by (dx, dy), over the one that is being made. */
static bool lay_over(Variation *variation, size_t event, double dx, double dy, Error *error) {
    const Batch *events = variation->events;
    Batch *made = &variation->made;
    const int32_t earlier =
        (int32_t)((int64_t)made->count[TRUE_RINGS] - made->truth_offsets[made->count[EVENTS]]);
    bool ok = true;
    for (int64_t hit = events->hit_offsets[event]; ok && hit < events->hit_offsets[event + 1];
         hit++)
        ok = add_hit(made, events->x[hit] + dx, events->y[hit] + dy,
                     events->label[hit] + (events->label[hit] < 0 ? 0 : earlier), error);
    for (int64_t ring = events->truth_offsets[event]; ok && ring < events->truth_offsets[event + 1];
         ring++) {
        ok = copy_true_ring(events, (size_t)ring, made, error);
        if (ok) {
            made->true_x[made->count[TRUE_RINGS] - 1] += (float)dx;
            made->true_y[made->count[TRUE_RINGS] - 1] += (float)dy;
        }
    }
    return ok;
}

static size_t any_event(const Variation *variation) {
    return gsl_rng_uniform_int(variation->random, variation->events->count[EVENTS]);
}

static bool pile_up(Variation *variation, int count, Error *error) {
    bool ok = true;
    for (int i = 0; ok && i < count; i++)
        ok = lay_over(variation, any_event(variation), 0, 0, error);
    return ok;
}

static bool make_double(Variation *variation, Error *error) {
    return pile_up(variation, 2, error);
}

static bool make_triple(Variation *variation, Error *error) {
    return pile_up(variation, 3, error);
}

/* Moved against the map, but mostly so little that the map still applies. */
static bool make_shifted(Variation *variation, Error *error) {
    const ToyKeys *camera = &variation->config->toy;
    const double spread = 0.1 * fmin(camera->camera_max_x - camera->camera_min_x,
                                     camera->camera_max_y - camera->camera_min_y);
    const double dx = gsl_ran_gaussian(variation->random, spread);
    const double dy = gsl_ran_gaussian(variation->random, spread);
    return lay_over(variation, any_event(variation), dx, dy, error);
}

/* One ring in ten gets up to three times its hits anew, each turned about its centre. */
static bool make_brighter(Variation *variation, Error *error) {
    const Batch *events = variation->events;
    const size_t event = any_event(variation);
    const int64_t first = events->truth_offsets[event];
    bool ok = lay_over(variation, event, 0, 0, error);
    for (int64_t ring = first; ok && ring < events->truth_offsets[event + 1]; ring++) {
        if (gsl_rng_uniform_int(variation->random, 10) > 0)
            continue;
        const double more = gsl_ran_flat(variation->random, 0, 3);
        const Disc disc = true_disc(events, (size_t)ring);
        const Shape shape = warp_shape(config_warp(variation->config), disc);
        for (int64_t hit = events->hit_offsets[event]; ok && hit < events->hit_offsets[event + 1];
             hit++) {
            if (events->label[hit] != ring - first)
                continue;
            const Point own =
                stretched(unstretch_of(shape),
                          (Point){events->x[hit] - disc.centre.x, events->y[hit] - disc.centre.y});
            const double r = hypot(own.x, own.y);
            for (unsigned left = gsl_ran_poisson(variation->random, more); ok && left > 0; left--) {
                const double angle = gsl_ran_flat(variation->random, 0, 2 * M_PI);
                const Point offset =
                    stretched(stretch_of(shape), (Point){r * cos(angle), r * sin(angle)});
                ok = add_hit(&variation->made, disc.centre.x + offset.x, disc.centre.y + offset.y,
                             events->label[hit], error);
            }
        }
    }
    return ok;
}

/* Hits from any events: a crowd alone is no sign of rings. */
static bool make_crowd(Variation *variation, Error *error) {
    const Batch *events = variation->events;
    bool ok = true;
    for (size_t left = batch_event_hits(events, any_event(variation)).n_hits; ok && left > 0;
         left--) {
        const size_t hit = gsl_rng_uniform_int(variation->random, events->count[HITS]);
        ok = add_hit(&variation->made, events->x[hit], events->y[hit], LABEL_NOISE, error);
    }
    return ok;
}

/* A filled disc, from a point to more than a ring's size, with up to twenty rings' hits. */
static bool make_blob(Variation *variation, Error *error) {
    const Batch *events = variation->events;
    gsl_rng *random = variation->random;
    const RingClass own = config_class(
        variation->config, gsl_rng_uniform_int(random, GREATER(variation->config->n_classes, 1)));
    const size_t centre = gsl_rng_uniform_int(random, events->count[HITS]);
    const double size = own.nominal_radius * gsl_ran_flat(random, 0, 1.6);
    bool ok = true;
    for (int left = (int)(fmax(own.photons, 10) * gsl_ran_flat(random, 2, 20)); ok && left > 0;
         left--) {
        const double r = size * sqrt(gsl_rng_uniform(random));
        const double angle = gsl_ran_flat(random, 0, 2 * M_PI);
        ok = add_hit(&variation->made, events->x[centre] + r * cos(angle),
                     events->y[centre] + r * sin(angle), LABEL_NOISE, error);
    }
    return ok;
}

static bool vary(Variation *variation, Error *error) {
    /* Each kind gets this share of the events' hits. */
    static const struct {
        bool (*make)(Variation *, Error *);
        double share;
    } KINDS[] = {{make_double, 0.12},   {make_triple, 0.1},  {make_shifted, 0.12},
                 {make_brighter, 0.18}, {make_crowd, 0.035}, {make_blob, 0.04}};
    Batch *made = &variation->made;
    bool ok = start_like(made, variation->events, error);
    double wanted = 0;
    for (size_t kind = 0; kind < LENGTH_OF(KINDS); kind++) {
        wanted += KINDS[kind].share * (double)variation->events->count[HITS];
        while (ok && (double)made->count[HITS] < wanted)
            ok = KINDS[kind].make(variation, error) &&
                 batch_close_event(made, (int64_t)made->count[EVENTS], error);
    }
    return ok;
}

static bool add_found(Study *study, const Batch *events, Examples *examples, Error *error) {
    Batch results = {0};
    Evaluation evaluation = {0};
    const bool ok = find_with(study, &study->config, events, &results, error) &&
                    judge_results(events, &results, &evaluation, error) &&
                    ARRAY_RESERVE(*examples, examples->count + evaluation.found.count, error);
    for (size_t ring = 0; ok && ring < evaluation.found.count; ring++) {
        Example *example = &examples->items[examples->count++];
        for (size_t input = 0; input < N_FEATURES; input++)
            example->inputs[input] =
                *(const float *)batch_values(&results, FIRST_FEATURE + input, ring);
        example->is_real = (float)(evaluation.found.items[ring].verdict != RING_GHOST &&
                                   !is_misplaced(study, evaluation.found.items[ring].offset));
    }
    evaluation_free(&evaluation);
    batch_free(&results);
    return ok;
}

bool add_examples(Study *study, const Batch *events, Examples *examples, Error *error) {
    Variation variation = {&study->config, study->random, events, {0}};
    const FinderKeys kept = study->config.finder;
    study->config.finder.min_score = NO_CUT;
    study->config.finder.learned_score = 0;
    const bool ok =
        add_found(study, events, examples, error) &&
        (events->count[HITS] == 0 ||
         (vary(&variation, error) && add_found(study, &variation.made, examples, error)));
    study->config.finder = kept;
    batch_free(&variation.made);
    return ok;
}

bool train_score(Study *study, const Batch *events, double work, size_t steps, Error *error) {
    /* The work on the events and their copies, over that on the events. */
    const double with_copies = 1.8;
    Config *config = &study->config;
    Batch view = {0};
    Examples examples = {0};
    const bool ok = take_events(events, 0, work / (with_copies * estimated_cost(study, config)),
                                &view, error) &&
                    add_examples(study, &view, &examples, error) &&
                    fit_network(&examples, (size_t)fmax(fmin(study->care, 3) * (double)steps, 1e5),
                                study->random, config, error);
    config->finder.learned_event_hits = round(study->hits_an_event);
    free(examples.items);
    batch_free(&view);
    return ok;
}
