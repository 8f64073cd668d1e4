/* From a configuration to the constants that the steps work with. */
#ifndef ENNRING_METHOD_CONSTANTS_H
#define ENNRING_METHOD_CONSTANTS_H

#include "core/method/config.h"
#include "kernels/model.h"

/* For hits in `unit`. */
void model_fill(Model *model, const Config *config, Unit unit);

#endif
