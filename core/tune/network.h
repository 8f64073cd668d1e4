/* Fits the network of the score. */
#ifndef ENNRING_TUNE_NETWORK_H
#define ENNRING_TUNE_NETWORK_H

#include "core/tune/study.h"

/* A found ring's features, and whether the truth has such a ring. */
typedef struct {
    float inputs[N_FEATURES];
    float is_real;
} Example;

typedef ARRAY(Example) Examples;

/* Gives a configuration a score, learned from `steps` draws. It uses up the examples. */
MUST_USE bool fit_network(Examples *examples, size_t steps, gsl_rng *random, Config *config,
                          Error *error);

#endif
