/* Fits the network of the score, by Adam on the cross-entropy, so that its probabilities are
 * calibrated. */
#include "core/tune/network.h"

#include "core/base/hot_loop.h"
#include "kernels/score.h"

#include <gsl/gsl_statistics_float.h>

enum { MINI_BATCH = 64 };

typedef union {
    Network network;
    float all[NETWORK_SIZE];
} Weights;

typedef struct {
    double mean[N_FEATURES], spread[N_FEATURES];
} Scaling;

/* Gives each input a mean of 0 and a spread of 1. One that does not vary gets no weight. */
static Scaling standardise(Examples *examples) {
    enum { STRIDE = sizeof(Example) / sizeof(float) };
    Scaling scaling;
    for (size_t input = 0; input < N_FEATURES; input++) {
        float *values = (float *)examples->items + input;
        const double spread = gsl_stats_float_sd(values, STRIDE, examples->count);
        scaling.mean[input] = gsl_stats_float_mean(values, STRIDE, examples->count);
        scaling.spread[input] = spread > 1e-3 ? spread : INFINITY;
        for (size_t i = 0; i < examples->count; i++)
            values[i * STRIDE] =
                (float)((values[i * STRIDE] - scaling.mean[input]) / scaling.spread[input]);
    }
    return scaling;
}

/* So that the network takes the features as they are. */
static void absorb_scaling(const Scaling *scaling, Network *network) {
    for (int unit = 0; unit < FIRST_UNITS; unit++) {
        for (int input = 0; input < N_FEATURES; input++) {
            network->first[input][unit] =
                (float)(network->first[input][unit] / scaling->spread[input]);
            network->first_biases[unit] -=
                (float)(network->first[input][unit] * scaling->mean[input]);
        }
    }
}

INLINE void add_scaled(float *restrict sum, const float *restrict values, float factor, int count) {
    for (int i = 0; i < count; i++)
        sum[i] = fmaf(values[i], factor, sum[i]);
}

/* `backward` is the second layer, transposed. */
INLINE void add_gradient(const Network *restrict network, const float *restrict backward,
                         const Example *restrict example, Network *restrict gradient) {
    float first[FIRST_UNITS];
    float second[SECOND_UNITS];
    memcpy(first, network->first_biases, sizeof first);
    memcpy(second, network->second_biases, sizeof second);
    for (int input = 0; input < N_FEATURES; input++)
        add_scaled(first, network->first[input], example->inputs[input], FIRST_UNITS);
    for (int unit = 0; unit < FIRST_UNITS; unit++)
        first[unit] = GREATER(first[unit], 0.0F);
    for (int unit = 0; unit < FIRST_UNITS; unit++)
        add_scaled(second, network->second[unit], first[unit], SECOND_UNITS);
    for (int unit = 0; unit < SECOND_UNITS; unit++)
        second[unit] = GREATER(second[unit], 0.0F);
    float log_odds = network->output_bias;
    for (int unit = 0; unit < SECOND_UNITS; unit++)
        log_odds += network->output[unit] * second[unit];

    const float miss =
        probability_of(EVEN_SCORE + SCORE_PER_LOG_ODDS * CLAMPED(log_odds, -15.0F, 15.0F)) -
        example->is_real;
    float second_slopes[SECOND_UNITS];
    float first_slopes[FIRST_UNITS] = {0};
    gradient->output_bias += miss;
    add_scaled(gradient->output, second, miss, SECOND_UNITS);
    for (int unit = 0; unit < SECOND_UNITS; unit++)
        second_slopes[unit] = (float)(second[unit] > 0) * miss * network->output[unit];
    add_scaled(gradient->second_biases, second_slopes, 1, SECOND_UNITS);
    for (int unit = 0; unit < FIRST_UNITS; unit++)
        add_scaled(gradient->second[unit], second_slopes, first[unit], SECOND_UNITS);
    for (size_t unit = 0; unit < SECOND_UNITS; unit++)
        add_scaled(first_slopes, backward + unit * FIRST_UNITS, second_slopes[unit], FIRST_UNITS);
    for (int unit = 0; unit < FIRST_UNITS; unit++)
        first_slopes[unit] *= (float)(first[unit] > 0);
    add_scaled(gradient->first_biases, first_slopes, 1, FIRST_UNITS);
    for (int input = 0; input < N_FEATURES; input++)
        add_scaled(gradient->first[input], first_slopes, example->inputs[input], FIRST_UNITS);
}

HOT_LOOP static void mini_batch_gradient(const Network *network, const Examples *examples,
                                         gsl_rng *random, Network *gradient) {
    float backward[SECOND_UNITS * FIRST_UNITS];
    Example drawn[MINI_BATCH];
    for (size_t i = 0; i < LENGTH_OF(backward); i++)
        backward[i] = network->second[i % FIRST_UNITS][i / FIRST_UNITS];
    for (int i = 0; i < MINI_BATCH; i++)
        drawn[i] = examples->items[gsl_rng_uniform_int(random, examples->count)];
    for (int i = 0; i < MINI_BATCH; i++)
        add_gradient(network, backward, &drawn[i], gradient);
}

/* The prior on the weights counts for more the fewer the examples are. */
static void learn(const Examples *examples, size_t steps, gsl_rng *random, Weights *weights) {
    Weights mean = {0};
    Weights squares = {0};
    const float decay = (float)(MINI_BATCH * (10.0 / (double)examples->count + 3e-5));
    for (size_t i = 0; i < NETWORK_SIZE; i++)
        weights->all[i] = (float)gsl_ran_flat(random, -0.3, 0.3);
    const size_t n_batches = 1 + steps / MINI_BATCH;
    for (size_t batch = 0; batch < n_batches; batch++) {
        Weights gradient = {0};
        mini_batch_gradient(&weights->network, examples, random, &gradient.network);
        const float rate =
            (float)(0.005 * fmin((double)batch / 200, 1 - (double)batch / (double)n_batches));
        for (size_t i = 0; i < NETWORK_SIZE; i++) {
            const float slope = gradient.all[i] + decay * weights->all[i];
            mean.all[i] += 0.1F * (slope - mean.all[i]);
            squares.all[i] += 0.01F * (slope * slope + 1e-12F - squares.all[i]);
            weights->all[i] -= rate * mean.all[i] / (sqrtf(squares.all[i]) + 1e-4F);
            /* Weights of a dead unit would decay into denormals, which are slow. */
            weights->all[i] *= (float)(fabsf(weights->all[i]) > 1e-7F);
            mean.all[i] *= (float)(fabsf(mean.all[i]) > 1e-15F);
        }
    }
}

bool fit_network(Examples *examples, size_t steps, gsl_rng *random, Config *config, Error *error) {
    if (examples->count < 20)
        return FAIL_FILE(error, "only %zu rings were found, too few to learn a score from",
                         examples->count);
    const Scaling scaling = standardise(examples);
    Weights weights;
    learn(examples, steps, random, &weights);
    absorb_scaling(&scaling, &weights.network);
    memcpy(config->weights, weights.all, sizeof weights.all);
    config->n_weights = NETWORK_SIZE;
    return true;
}
