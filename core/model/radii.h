/* What the search knows of each radius, from the classes of a configuration. */
#ifndef ENNRING_MODEL_RADII_H
#define ENNRING_MODEL_RADII_H

#include "core/config/config.h"

/* Fills the model's classes and tables of radii, and what its Method says of them. */
void radii_fill(Model *model, const Config *config);

#endif
