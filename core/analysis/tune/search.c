/* Improves the keys of the search, on events with truth. */
#include "core/analysis/tune/tuner.h"

#include <stdlib.h>

#define KEY(name) #name, offsetof(FinderKeys, name)

static double *value_of(Config *config, size_t offset) {
    return (double *)((char *)&config->finder + offset);
}

/* A usual change multiplies value + shift by exp(step). */
static const struct {
    const char *name;
    size_t offset;
    double step, shift, low, high;
} SMOOTH[] = {{KEY(min_gain), 0.3, 1.5, 0, 20},          {KEY(keep_gain), 0.2, 0.1, 0, 3},
              {KEY(noise_density), 0.35, 0, 1e-8, 1},    {KEY(light_width), 0.07, 0, 0.8, 4},
              {KEY(light_narrowing), 0.15, 0.1, 0, 0.8}, {KEY(local_background), 0.3, 0.05, 0, 1.5},
              {KEY(price_slope), 0.3, 0.2, 0, 4},        {KEY(ellipticity), 0.25, 0.002, 0, 0.15},
              {KEY(photon_pull), 0.2, 0.2, 0, 0.9},      {KEY(list_floor), 0.35, 0.01, 0, 1},
              {KEY(sure_share), 0.05, 0, 0.55, 0.95},    {KEY(list_share), 0.1, 0, 0.2, 0.9},
              {KEY(vote_tolerance), 0.15, 0, 2, 6}};

enum { N_SMOOTH = LENGTH_OF(SMOOTH), N_DIRECTIONS = 6, N_TRIALS = 2 * N_DIRECTIONS };

static void move_keys(const Tuner *tuner, Config *config, const double *direction, double length) {
    for (size_t key = 0; key < N_SMOOTH; key++) {
        double *value = value_of(config, SMOOTH[key].offset);
        const double moved =
            (*value + SMOOTH[key].shift) * exp(length * direction[key] * SMOOTH[key].step) -
            SMOOTH[key].shift;
        if (!is_fixed(tuner, SMOOTH[key].name))
            *value = CLAMPED(moved, SMOOTH[key].low, SMOOTH[key].high);
    }
}

/* The merit that twice the time must bring. */
#define PRICE_OF_TIME 0.008
#define PRICE_OF_TIME_IF_FAST 0.06

static bool worth_of(Tuner *tuner, const Config *config, const Batch *events, double *worth,
                     Error *error) {
    Merit merit = {0};
    const bool ok = judge_config(tuner, config, events, &merit, error);
    *worth = merit.value - (tuner->wish.fast ? PRICE_OF_TIME_IF_FAST : PRICE_OF_TIME) *
                               log2(estimated_cost(tuner, config));
    return ok;
}

/* One generation of an evolution strategy: each random direction is tried both ways on the same
 * events, and the keys move along the slopes that this shows. */
static bool take_step(Tuner *tuner, Config *trial, const Batch *events, double step, Error *error) {
    double directions[N_DIRECTIONS][N_SMOOTH];
    double slopes[N_DIRECTIONS];
    double squares = 1e-18;
    for (size_t i = 0; i < N_DIRECTIONS; i++) {
        double worths[2];
        for (size_t key = 0; key < N_SMOOTH; key++)
            directions[i][key] = gsl_rng_uniform_int(tuner->random, 2) ? 1 : -1;
        for (int way = 0; way < 2; way++) {
            *trial = tuner->config;
            move_keys(tuner, trial, directions[i], way ? -step : step);
            if (!worth_of(tuner, trial, events, &worths[way], error))
                return false;
        }
        slopes[i] = worths[0] - worths[1];
        squares += slopes[i] * slopes[i];
    }
    double sum[N_SMOOTH] = {0};
    for (size_t i = 0; i < N_DIRECTIONS; i++)
        for (size_t key = 0; key < N_SMOOTH; key++)
            sum[key] += slopes[i] / sqrt(squares) * directions[i][key];
    move_keys(tuner, &tuner->config, sum, 0.4 * step);
    return true;
}

/* Moves the keys of `mean` by a share of the way to those of `keys`. */
static void blend_keys(FinderKeys *mean, const FinderKeys *keys, double share) {
    for (size_t key = 0; key < N_SMOOTH; key++) {
        double *value = (double *)((char *)mean + SMOOTH[key].offset);
        *value += share * (*(const double *)((const char *)keys + SMOOTH[key].offset) - *value);
    }
}

/* Each generation has other events, so that the keys are not fitted to a few. The steps are noisy,
 * so the result is their mean, with more weight on the later ones. */
bool improve_keys(Tuner *tuner, const Batch *events, double work, double step, Error *error) {
    size_t n_free = 0;
    for (size_t key = 0; key < N_SMOOTH; key++)
        n_free += !is_fixed(tuner, SMOOTH[key].name);
    if (n_free == 0)
        return true;
    const double most = fmin(0.35 * sqrt(tuner->effort),
                             estimated_cost(tuner, &tuner->config) * (double)events->count[EVENTS]);
    const double end = tuner->work_done + fmin(work, 20 * fmax(tuner->effort, 1) * N_TRIALS * most);
    Config *trial = memory_new(1, sizeof *trial, error);
    Batch view = {0};
    bool ok = trial;
    FinderKeys mean = tuner->config.finder;
    for (int turn = 1; ok && tuner->work_done + 0.5 * N_TRIALS * most < end && work_left(tuner) > 0;
         turn++) {
        ok = take_events(events, gsl_rng_uniform_int(tuner->random, events->count[EVENTS]),
                         most / estimated_cost(tuner, &tuner->config), &view, error) &&
             take_step(tuner, trial, &view, step, error);
        blend_keys(&mean, &tuner->config.finder, 4.0 / (turn + 3));
    }
    tuner->config.finder = mean;
    batch_free(&view);
    free(trial);
    return ok;
}

/* The keys that mostly cost time, each with a cheaper and a dearer value. */
static const struct {
    const char *name;
    size_t offset;
    double factor, term, low, high;
} EFFORTS[] = {{KEY(seeds), 1.5, 0, 2, 100},
               {KEY(first_seeds), 1.5, 0, 1, 30},
               {KEY(rounds), 1, 1, 1, 6},
               {KEY(refits), 1, 1, 1, 3},
               {KEY(final_refits), 1, 1, 0, 4}};

enum { N_CHANGES = 2 * LENGTH_OF(EFFORTS) };

static double changed_effort(size_t key, double value, bool is_dearer) {
    const double factor = EFFORTS[key].factor;
    const double changed =
        is_dearer ? value * factor + EFFORTS[key].term : (value - EFFORTS[key].term) / factor;
    return CLAMPED(changed, EFFORTS[key].low, EFFORTS[key].high);
}

bool choose_effort(Tuner *tuner, const Batch *events, double work, Error *error) {
    Config *trial = memory_new(1, sizeof *trial, error);
    Batch view = {0};
    double best;
    bool ok =
        trial &&
        take_events(events, 0, work / ((double)N_CHANGES * estimated_cost(tuner, &tuner->config)),
                    &view, error) &&
        worth_of(tuner, &tuner->config, &view, &best, error);
    for (size_t turn = 0; ok && turn < N_CHANGES; turn++) {
        const size_t key = turn / 2;
        *trial = tuner->config;
        double *value = value_of(trial, EFFORTS[key].offset);
        const double changed = changed_effort(key, *value, turn % 2 == 0);
        double worth;
        if (changed == *value || is_fixed(tuner, EFFORTS[key].name))
            continue;
        *value = changed;
        ok = worth_of(tuner, trial, &view, &worth, error);
        if (ok && worth > best) {
            best = worth;
            tuner->config = *trial;
            turn |= 1U; /* the other way would lead back */
        }
    }
    batch_free(&view);
    free(trial);
    return ok;
}
