/* Starting values that depend on the detector. Those that do not are in keys.h. */
#ifndef ENNRING_CONFIG_STARTS_H
#define ENNRING_CONFIG_STARTS_H

#include "core/config/config.h"

/* Sets the rounds, seeds, refits and least gain that suit its rings until they are tuned. */
void config_start_effort(Config *config, bool is_fast);

/* Leaves a toy that makes nothing but what will be measured. */
void config_start_imitation(Config *config);

#endif
