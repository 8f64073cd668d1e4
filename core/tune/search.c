#include "core/tune/search.h"

#include "core/tune/judge.h"

#include <stdlib.h>

enum {
    N_DIRECTIONS = 6,
    N_TRIALS = 2 * N_DIRECTIONS,
    MOST_KEYS = sizeof(FinderKeys) / sizeof(double)
};

typedef struct {
    const Key *items[MOST_KEYS];
    size_t count;
} KeyList;

/* The keys of [search] with that kind of step. */
static KeyList keys_stepped(unsigned kind) {
    KeyList list = {0};
    for (const Key *key = SECTION_KEYS[SECTION_SEARCH]; key->name; key++)
        if (key->step.kind == kind)
            list.items[list.count++] = key;
    return list;
}

static void move_keys(const Study *study, const KeyList *keys, Config *config,
                      const double *direction, double length) {
    for (size_t i = 0; i < keys->count; i++) {
        const KeyStep step = keys->items[i]->step;
        double *value = key_values(config, keys->items[i]);
        const double moved =
            (*value + step.shift) * exp(length * direction[i] * step.size) - step.shift;
        if (!is_fixed(study, keys->items[i]->name))
            *value = CLAMPED(moved, step.low, step.high);
    }
}

/* The merit that twice the time must bring. */
#define PRICE_OF_TIME 0.008
#define PRICE_OF_TIME_IF_FAST 0.06

static bool worth_of(Study *study, const Config *config, const Batch *events, double *worth,
                     Error *error) {
    Merit merit = {0};
    const bool ok = judge_config(study, config, events, &merit, error);
    *worth = merit.value - (study->options.fast ? PRICE_OF_TIME_IF_FAST : PRICE_OF_TIME) *
                               log2(estimated_cost(study, config));
    return ok;
}

/* One generation of an evolution strategy: each random direction is tried both ways on the same
 * events, and the keys move along the slopes that this shows. */
static bool take_step(Study *study, const KeyList *keys, Config *trial, const Batch *events,
                      double step, Error *error) {
    double directions[N_DIRECTIONS][MOST_KEYS];
    double slopes[N_DIRECTIONS];
    double squares = 1e-18;
    for (size_t i = 0; i < N_DIRECTIONS; i++) {
        double worths[2];
        for (size_t key = 0; key < keys->count; key++)
            directions[i][key] = gsl_rng_uniform_int(study->random, 2) ? 1 : -1;
        for (int way = 0; way < 2; way++) {
            *trial = study->config;
            move_keys(study, keys, trial, directions[i], way ? -step : step);
            if (!worth_of(study, trial, events, &worths[way], error))
                return false;
        }
        slopes[i] = worths[0] - worths[1];
        squares += slopes[i] * slopes[i];
    }
    double sum[MOST_KEYS] = {0};
    for (size_t i = 0; i < N_DIRECTIONS; i++)
        for (size_t key = 0; key < keys->count; key++)
            sum[key] += slopes[i] / sqrt(squares) * directions[i][key];
    move_keys(study, keys, &study->config, sum, 0.4 * step);
    return true;
}

/* Moves each `mean` by a share of the way to its key's value. */
static void blend_keys(double *mean, const KeyList *keys, const Config *config, double share) {
    for (size_t key = 0; key < keys->count; key++)
        mean[key] += share * (*key_values(config, keys->items[key]) - mean[key]);
}

/* Each generation has other events, so that the keys are not fitted to a few. The steps are noisy,
 * so the result is their mean, with more weight on the later ones. */
bool improve_keys(Study *study, const Batch *events, double work, double step, Error *error) {
    const KeyList keys = keys_stepped(STEP_SMOOTH);
    size_t n_free = 0;
    for (size_t key = 0; key < keys.count; key++)
        n_free += !is_fixed(study, keys.items[key]->name);
    if (n_free == 0)
        return true;
    const double most = fmin(0.35 * sqrt(study->effort),
                             estimated_cost(study, &study->config) * (double)events->count[EVENTS]);
    const double end = study->work_done + fmin(work, 20 * fmax(study->effort, 1) * N_TRIALS * most);
    Config *trial = memory_new(1, sizeof *trial, error);
    Batch view = {0};
    bool ok = trial;
    double mean[MOST_KEYS] = {0};
    blend_keys(mean, &keys, &study->config, 1);
    for (int turn = 1; ok && study->work_done + 0.5 * N_TRIALS * most < end && work_left(study) > 0;
         turn++) {
        ok = take_events(events, gsl_rng_uniform_int(study->random, events->count[EVENTS]),
                         most / estimated_cost(study, &study->config), &view, error) &&
             take_step(study, &keys, trial, &view, step, error);
        blend_keys(mean, &keys, &study->config, 4.0 / (turn + 3));
    }
    for (size_t key = 0; key < keys.count; key++)
        *key_values(&study->config, keys.items[key]) = mean[key];
    batch_free(&view);
    free(trial);
    return ok;
}

static double changed_effort(KeyStep step, double value, bool is_dearer) {
    const double changed =
        is_dearer ? value * step.size + step.shift : (value - step.shift) / step.size;
    return CLAMPED(changed, step.low, step.high);
}

/* The keys that mostly cost time are each tried with a dearer and a cheaper value. */
bool choose_effort(Study *study, const Batch *events, double work, Error *error) {
    const KeyList keys = keys_stepped(STEP_EFFORT);
    const size_t n_changes = 2 * keys.count;
    Config *trial = memory_new(1, sizeof *trial, error);
    Batch view = {0};
    double best = 0;
    bool ok =
        trial &&
        take_events(events, 0, work / ((double)n_changes * estimated_cost(study, &study->config)),
                    &view, error) &&
        worth_of(study, &study->config, &view, &best, error);
    for (size_t turn = 0; ok && turn < n_changes; turn++) {
        const Key *key = keys.items[turn / 2];
        *trial = study->config;
        double *value = key_values(trial, key);
        const double changed = changed_effort(key->step, *value, turn % 2 == 0);
        double worth;
        if (changed == *value || is_fixed(study, key->name))
            continue;
        *value = changed;
        ok = worth_of(study, trial, &view, &worth, error);
        if (ok && worth > best) {
            best = worth;
            study->config = *trial;
            turn |= 1U; /* the other way would lead back */
        }
    }
    batch_free(&view);
    free(trial);
    return ok;
}
