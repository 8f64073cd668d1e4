/* Trains the learned score, by Adam on the cross-entropy, so that its probabilities are calibrated.
 */
#include "core/analysis/tune/tuner.h"

#include <gsl/gsl_statistics_float.h>
#include <stdlib.h>

enum { MINI_BATCH = 64, FIRST_FEATURE = COLUMN_COUNT - N_FEATURES };
_Static_assert((int)FIRST_FEATURE == COLUMN_feature_gain, "the features are the last columns");

typedef struct {
    float inputs[N_FEATURES];
    float is_real;
} Example;

typedef struct {
    ARRAY(Example) examples; /* with inputs of mean 0 and spread 1 */
    double mean[N_FEATURES], spread[N_FEATURES];
} Lesson;

typedef union {
    Network network;
    float all[NETWORK_SIZE];
} Weights;

/* The rings past those of the evaluation are all ghosts. */
static bool prepare(Lesson *lesson, const Batch *results, const Evaluation *evaluation,
                    Error *error) {
    const size_t count = results->count[RINGS];
    if (count < 20)
        return FAIL_FILE(error, "only %zu rings were found, too few to learn a score from", count);
    if (!ARRAY_RESERVE(lesson->examples, count, error))
        return false;
    lesson->examples.count = count;
    for (size_t input = 0; input < N_FEATURES; input++) {
        const float *values = batch_values(results, FIRST_FEATURE + input, 0);
        lesson->mean[input] = gsl_stats_float_mean(values, 1, count);
        const double spread = gsl_stats_float_sd(values, 1, count);
        /* A feature that does not vary gets no weight. */
        lesson->spread[input] = spread > 1e-3 ? spread : INFINITY;
        for (size_t ring = 0; ring < count; ring++)
            lesson->examples.items[ring].inputs[input] =
                (float)((values[ring] - lesson->mean[input]) / lesson->spread[input]);
    }
    for (size_t ring = 0; ring < count; ring++)
        lesson->examples.items[ring].is_real =
            (float)(ring < evaluation->found.count &&
                    evaluation->found.items[ring].verdict != RING_GHOST);
    return true;
}

static void add_gradient(const Network *restrict network, const Example *restrict example,
                         Network *restrict gradient) {
    float hidden[HIDDEN_UNITS];
    memcpy(hidden, network->biases, sizeof hidden);
    for (int input = 0; input < N_FEATURES; input++)
        for (int unit = 0; unit < HIDDEN_UNITS; unit++)
            hidden[unit] += network->weights[input][unit] * example->inputs[input];
    float log_odds = network->output_bias;
    for (int unit = 0; unit < HIDDEN_UNITS; unit++)
        log_odds += network->outputs[unit] * GREATER(hidden[unit], 0.0F);
    const float miss =
        probability_of(EVEN_SCORE + SCORE_PER_LOG_ODDS * log_odds) - example->is_real;
    gradient->output_bias += miss;
    for (int unit = 0; unit < HIDDEN_UNITS; unit++) {
        gradient->outputs[unit] += miss * GREATER(hidden[unit], 0.0F);
        hidden[unit] = hidden[unit] > 0 ? miss * network->outputs[unit] : 0;
        gradient->biases[unit] += hidden[unit];
    }
    for (int input = 0; input < N_FEATURES; input++)
        for (int unit = 0; unit < HIDDEN_UNITS; unit++)
            gradient->weights[input][unit] += hidden[unit] * example->inputs[input];
}

/* The prior on the weights counts for more the fewer the examples are. */
static void learn(const Lesson *lesson, size_t steps, gsl_rng *random, Weights *weights) {
    Weights mean = {0};
    Weights squares = {0};
    const float decay = (float)(MINI_BATCH * (8.0 / (double)lesson->examples.count + 5e-5));
    for (size_t i = 0; i < NETWORK_SIZE; i++)
        weights->all[i] = (float)gsl_ran_flat(random, -0.3, 0.3);
    const size_t n_batches = 1 + steps / MINI_BATCH;
    for (size_t batch = 0; batch < n_batches; batch++) {
        Weights gradient = {0};
        for (int i = 0; i < MINI_BATCH; i++)
            add_gradient(
                &weights->network,
                &lesson->examples.items[gsl_rng_uniform_int(random, lesson->examples.count)],
                &gradient.network);
        const float rate =
            (float)(0.006 * fmin((double)batch / 200, 1 - (double)batch / (double)n_batches));
        for (size_t i = 0; i < NETWORK_SIZE; i++) {
            const float slope = gradient.all[i] + decay * weights->all[i];
            mean.all[i] += 0.1F * (slope - mean.all[i]);
            squares.all[i] += 0.01F * (slope * slope + 1e-12F - squares.all[i]);
            weights->all[i] -= rate * mean.all[i] / (sqrtf(squares.all[i]) + 1e-4F);
            /* Weights of a dead unit would decay into denormals, which are slow. */
            weights->all[i] = fabsf(weights->all[i]) < 1e-9F ? 0 : weights->all[i];
            mean.all[i] = fabsf(mean.all[i]) < 1e-15F ? 0 : mean.all[i];
        }
    }
}

/* So that the network takes the features as they are. */
static void absorb_scaling(const Lesson *lesson, Network *network) {
    for (int unit = 0; unit < HIDDEN_UNITS; unit++) {
        for (int input = 0; input < N_FEATURES; input++) {
            network->weights[input][unit] =
                (float)(network->weights[input][unit] / lesson->spread[input]);
            network->biases[unit] -= (float)(network->weights[input][unit] * lesson->mean[input]);
        }
    }
}

/* A few events of mixed hits teach the network that a crowd alone is no sign of rings. */
static bool add_ringless(Tuner *tuner, const Batch *events, Batch *results, Error *error) {
    enum { ONE_IN = 32 };
    Batch view = {0};
    Batch mixed = {0};
    Batch found = {0};
    const bool ok = mix_hits(events, tuner->random, &mixed, error) &&
                    batch_view(&view, &mixed, 0, events->count[EVENTS] / ONE_IN, error) &&
                    find_with(tuner, &tuner->config, &view, &found, error) &&
                    batch_append(results, &found, 0, found.count[EVENTS], error);
    batch_free(&found);
    batch_free(&mixed);
    batch_free(&view);
    return ok;
}

static void note_limits(Tuner *tuner, const Batch *results) {
    Config *config = &tuner->config;
    FinderKeys *keys = &config->finder;
    keys->learned_event_hits = round(tuner->hits_an_event);
    keys->learned_min_radius = keys->min_radius;
    keys->learned_max_radius = keys->max_radius;
    for (size_t i = 0; i < config->n_classes; i++) {
        keys->learned_min_radius =
            fmin(keys->learned_min_radius, config_class(config, i).min_radius);
        keys->learned_max_radius =
            fmax(keys->learned_max_radius, config_class(config, i).max_radius);
    }
    keys->learned_max_hits = 0;
    for (size_t ring = 0; ring < results->count[RINGS]; ring++)
        keys->learned_max_hits = fmax(keys->learned_max_hits, round(1.2 * results->n_hits[ring]));
}

bool train_score(Tuner *tuner, const Batch *events, double work, size_t steps, Error *error) {
    Config *config = &tuner->config;
    const double cut = config->finder.min_score;
    Batch view = {0};
    Batch results = {0};
    Evaluation evaluation = {0};
    Lesson lesson = {0};
    config->finder.min_score = -1e6;
    bool ok = take_events(events, 0, work / estimated_cost(tuner, config), &view, error) &&
              find_with(tuner, config, &view, &results, error) &&
              judge_results(&view, &results, &evaluation, error) &&
              add_ringless(tuner, &view, &results, error);
    /* A simulation lacks the rings that were too faint to measure, so it is clearer than the
     * events. A network that learned its clarity would take those for crowds of strays. */
    for (size_t ring = 0; ok && !tuner->has_truth && ring < results.count[RINGS]; ring++)
        results.feature_clarity[ring] = 0;
    ok = ok && prepare(&lesson, &results, &evaluation, error);
    config->finder.min_score = cut;
    if (ok) {
        Weights weights;
        learn(&lesson, (size_t)fmax(fmin(tuner->effort, 3) * (double)steps, 1e5), tuner->random,
              &weights);
        absorb_scaling(&lesson, &weights.network);
        memcpy(config->weights, weights.all, sizeof weights.all);
        config->n_weights = NETWORK_SIZE;
        note_limits(tuner, &results);
    }
    free(lesson.examples.items);
    evaluation_free(&evaluation);
    batch_free(&results);
    batch_free(&view);
    return ok;
}
